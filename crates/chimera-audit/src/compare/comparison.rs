//! The table of skills against harnesses.

use std::collections::HashSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::Candidate;
use chimera_model::{Diagnostic, Handle, Harness, Name, Origin, Plugin, Skill};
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
    /// The index of each skill of an installed plugin, by its name.
    installed: HashMap<Name, usize>,
    /// The name of each plugin that a harness's settings switch off.
    pub(super) plugins_off: HashSet<(Harness, Handle)>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// One `SKILL.md`, however many links lead to it and however many harnesses have installed its plugin.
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
    pub(super) fn loads(&self, harness: Harness, skill: &Skill) -> bool {
        self.find(skill.origin())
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
        let known = self.by_file.get(real.as_str()).copied();
        let index = known.or_else(|| self.in_another_copy(candidate)).unwrap_or_else(|| {
            let (paths, met_by, verdicts) = Default::default();
            self.skills.push(ComparedSkill {
                candidate: candidate.clone(),
                paths,
                met_by,
                verdicts,
            });
            self.skills.len() - 1
        });
        if known.is_none() {
            self.by_file.insert(real.as_str().into(), index);
        }
        if candidate.origin().plugin().and_then(Plugin::installer).is_some() {
            self.installed.entry(candidate.name().clone()).or_insert(index);
        }
        let skill = &mut self.skills[index];
        if !skill.has_way(candidate.origin()) {
            skill.paths.push(path.to_owned());
            // The home itself may be spelled with a link, so only the ends of the paths can agree.
            let likeness = |way: &Utf8Path| {
                way.iter().rev().zip(real.iter().rev()).take_while(|(a, b)| a == b).count()
            };
            let is_its_file = skill.origin().real_path() == Some(real);
            if skill.paths.len() > 1
                && is_its_file
                && Some(likeness(path)) > skill.origin().path().map(likeness)
            {
                skill.candidate = candidate.clone();
            }
        }
        Some(index)
    }

    /// The index of the same skill in another harness's copy of its plugin.
    fn in_another_copy(&self, candidate: &Candidate) -> Option<usize> {
        let &index = self.installed.get(candidate.name())?;
        let (own, first) = (candidate.origin().plugin()?, self.skills[index].origin().plugin()?);
        own.is_copy_of(first).then_some(index)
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
