//! The skills and agents of a machine against the harnesses.

use std::collections::BTreeMap;

use camino::Utf8Path;
use chimera_discovery::steps::Layout;
use chimera_model::{Diagnostic, Harness, Name, Row, drop_repeats};

use super::listing::{Rate, SkillListing};
use super::row::ComparedFile;
use super::table::Table;

/// Which harness loads which skill and agent, and why the others do not.
///
/// It holds no file's text, so nothing in it can be activated or put in a prompt.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    skills: Vec<ComparedFile>,
    agents: Vec<ComparedFile>,
    near: Vec<Name>,
    pub(crate) listings: BTreeMap<Harness, SkillListing>,
    pub(crate) rates: BTreeMap<Harness, Rate>,
    pub(crate) set_up: Vec<Harness>,
    pub(crate) stopped: Vec<Harness>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Comparison {
    /// Has the rows of both tables that `keep` picks. Any row that stops a harness is reported.
    pub(super) fn new(
        skills: Table,
        agents: Table,
        listings: BTreeMap<Harness, SkillListing>,
        rates: BTreeMap<Harness, Rate>,
        layout: &Layout<'_>,
        keep: impl Fn(&ComparedFile) -> bool,
    ) -> Comparison {
        let mut diagnostics = [skills.diagnostics, agents.diagnostics].concat();
        // A nested folder stops only the sessions that start there.
        let here = agents.rows.iter().filter(|agent| agent.origin().nested_in().is_none());
        let (mut stopped, breakages): (Vec<_>, Vec<_>) =
            here.flat_map(ComparedFile::breakages).unzip();
        stopped.sort();
        stopped.dedup();
        diagnostics.extend(breakages);
        let mut set_up = Vec::from(Harness::ALL);
        set_up
            .retain(|&harness| is_set_up(harness, layout, skills.rows.iter().chain(&agents.rows)));
        drop_repeats(&mut diagnostics);
        let near = [skills.near, agents.near].concat();
        let [skills, agents] = [skills.rows, agents.rows].map(|mut rows| {
            rows.retain(|row| row.is_worth_a_row() && keep(row));
            rows
        });
        Comparison { skills, agents, near, listings, rates, set_up, stopped, diagnostics }
    }

    /// Every skill, also those that no harness loads and those that this library rejects.
    pub fn skills(&self) -> &[ComparedFile] {
        &self.skills
    }

    /// Every agent, as [`skills`](Self::skills) gives every skill.
    pub fn agents(&self) -> &[ComparedFile] {
        &self.agents
    }

    /// For a comparison of one name that no file has, the similar names that may have been meant.
    pub fn near_names(&self) -> &[Name] {
        &self.near
    }

    /// What kept folders or settings from being read, and what keeps a harness from starting.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// Each harness makes its folder in the home when it first runs. A project's folder counts only
/// if it has a skill or an agent, since nearly every repository has a `.github`.
fn is_set_up<'a>(
    harness: Harness,
    layout: &Layout<'_>,
    mut files: impl Iterator<Item = &'a ComparedFile>,
) -> bool {
    let Row { user_folder, project_folder, .. } = Row::of(harness);
    let is_own = |file: &ComparedFile| {
        let mut source = Utf8Path::new(file.origin().source().as_str()).iter();
        source.find(|part| *part != "..") == Some(project_folder)
    };
    layout.environment.expand(user_folder).is_some_and(|dir| layout.fs.metadata(&dir).is_ok())
        || files.any(is_own)
}
