//! The table of skills against harnesses.

use std::collections::HashSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::Candidate;
use chimera_model::{Diagnostic, Form, Harness, Name, Origin, Row, Skill};
use foldhash::HashMap;

use super::hindrance::{Hindrance, HindranceKind};

/// Which harness loads which skill, and why the others do not.
///
/// It holds no skill's text, so nothing in it can be activated or put in a prompt.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub(super) skills: Vec<ComparedSkill>,
    /// The index of each skill, by its real path.
    by_file: HashMap<Box<str>, usize>,
    /// The folders of the plugins that Claude Code has switched on.
    pub(super) plugins: HashSet<Utf8PathBuf>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// One `SKILL.md`, however many links lead to it.
#[derive(Clone, Debug)]
pub struct ComparedSkill {
    /// The way to it that is most like its real path.
    pub(super) candidate: Candidate,
    paths: Vec<Utf8PathBuf>,
    /// The harnesses whose folders lead to it.
    pub(super) met_by: Vec<Harness>,
    pub(super) verdicts: Vec<(Harness, Result<Arc<str>, Hindrance>)>,
}

impl Comparison {
    /// Every skill, also those that no harness loads and those that this library rejects.
    pub fn skills(&self) -> &[ComparedSkill] {
        &self.skills
    }

    /// Whether `harness` loads the file of `skill`, or a copy of it, by itself.
    ///
    /// A command is judged by its folder alone.
    pub(super) fn loads(&self, harness: Harness, skill: &Skill) -> bool {
        let origin = skill.origin();
        if skill.form() == Form::Command {
            return match origin.plugin() {
                Some(plugin) => harness == Harness::Claude && self.plugins.contains(plugin.dir()),
                None => Row::of(harness).command_dirs().any(|dir| dir == origin.source().as_str()),
            };
        }
        self.find(origin)
            .is_some_and(|compared| compared.loads_in(harness).err().is_none_or(Hindrance::is_copy))
    }

    /// The names of the skills that the settings of `harness` switch off.
    pub(super) fn switched_off_in(&self, harness: Harness) -> HashSet<&Name> {
        let is_off = |why: &Hindrance| why.kind() == HindranceKind::SwitchedOff;
        let off = self.skills.iter().filter(|skill| skill.loads_in(harness).is_err_and(is_off));
        off.map(ComparedSkill::name).collect()
    }

    /// What kept folders or settings from being read.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Leaves only the skills that [bear](ComparedSkill::bears) `name`.
    pub(super) fn keep_bearers(&mut self, name: &Name) {
        self.skills.retain(|skill| skill.bears(name));
        self.by_file.clear();
    }

    pub(crate) fn find(&self, origin: &Origin) -> Option<&ComparedSkill> {
        Some(&self.skills[*self.by_file.get(origin.real_path()?.as_str())?])
    }

    /// Records one way to a file, and gives that file's index.
    pub(super) fn add(&mut self, candidate: &Candidate) -> Option<usize> {
        let (path, real) = candidate.origin().path().zip(candidate.origin().real_path())?;
        let index = *self.by_file.entry(real.as_str().into()).or_insert_with(|| {
            let (paths, met_by, verdicts) = Default::default();
            self.skills.push(ComparedSkill {
                candidate: candidate.clone(),
                paths,
                met_by,
                verdicts,
            });
            self.skills.len() - 1
        });
        let skill = &mut self.skills[index];
        if !skill.has_way(candidate.origin()) {
            skill.paths.push(path.to_owned());
            // The home itself may be spelled with a link, so only the ends of the paths can agree.
            let likeness = |way: &Utf8Path| {
                way.iter().rev().zip(real.iter().rev()).take_while(|(a, b)| a == b).count()
            };
            if skill.paths.len() > 1 && Some(likeness(path)) > skill.origin().path().map(likeness) {
                skill.candidate = candidate.clone();
            }
        }
        Some(index)
    }
}

impl ComparedSkill {
    /// The name that this library gives it, or would have given it.
    pub fn name(&self) -> &Name {
        self.candidate.name()
    }

    /// Whether it has `name` as its own, as its folder's, or in some harness.
    pub(super) fn bears(&self, name: &Name) -> bool {
        let folders = self.paths.iter().filter_map(|path| path.parent()?.file_name());
        let names = self.verdicts.iter().filter_map(|(_, verdict)| verdict.as_deref().ok());
        let mut others = names.chain(folders);
        self.candidate.bears(name) || others.any(|other| name == other)
    }

    /// Where it is.
    pub fn origin(&self) -> &Origin {
        self.candidate.origin()
    }

    /// Each path at which it was found.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Utf8Path> {
        self.paths.iter().map(AsRef::as_ref)
    }

    /// The name under which `harness` loads it, or why it does not.
    pub fn loads_in(&self, harness: Harness) -> Result<&str, &Hindrance> {
        let judged = self.verdicts.iter().find(|(judge, _)| *judge == harness);
        judged.expect("a comparison is asked only about its own harnesses").1.as_deref()
    }

    pub(super) fn has_way(&self, origin: &Origin) -> bool {
        let path = origin.path().map(Utf8Path::as_str);
        self.paths.iter().any(|known| Some(known.as_str()) == path)
    }
}
