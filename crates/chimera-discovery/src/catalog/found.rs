//! A scan as a plain loader would report it: each file, with its definition or its error.

use std::collections::HashMap;
use std::path::PathBuf;

use chimera_model::{Agent, Code, Diagnostic, Kind, Skill};

use super::Catalog;
use super::candidate::{Candidate, Outcome};
use super::record::WrittenAgent;
use crate::format::is_readme;

/// A file in one of the plan's roots, with its skill or agent, or the reason that there is none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found<T> {
    /// The index of its root in the plan, which finds whatever the host keeps about that root.
    pub root: usize,
    /// The file, or else the folder or settings that kept files from being read.
    pub path: PathBuf,
    /// Its definition, even if that is shadowed.
    pub result: Result<T, Diagnostic>,
    /// If a higher-ranked file has taken its name, the index of that file's root.
    pub shadowed_by: Option<usize>,
}

impl Catalog {
    /// Each skill's or command's file, and whatever kept others from being read, root by root.
    ///
    /// Each error is worth showing to the owner. So the list leaves out a file that is switched off or
    /// waits for a touched file, a second link to a file, and what was never meant to load, such as a
    /// README; [`candidates`](Self::candidates) has those. A definition in memory has no file, and is
    /// left out too.
    pub fn skill_files(&self) -> Vec<Found<Skill>> {
        self.files(Kind::Skill, Candidate::skill)
    }

    /// Like [`skill_files`](Self::skill_files), for agents.
    pub fn agent_files(&self) -> Vec<Found<Agent>> {
        self.files(Kind::Agent, Candidate::agent)
    }

    fn files<T: Clone>(&self, kind: Kind, pick: fn(&Candidate) -> Option<&T>) -> Vec<Found<T>> {
        let mut holders = HashMap::new();
        let mut files = Vec::new();
        for candidate in self.candidates().iter().filter(|candidate| candidate.kind() == kind) {
            if candidate.holds_name() {
                holders.entry(candidate.name()).or_insert(candidate);
            }
            let is_shadowed = matches!(candidate.outcome, Outcome::Shadowed(_));
            let holder = holders.get(candidate.name()).filter(|_| is_shadowed);
            // A host that ranks the files itself must not promote the namesake of one that is off.
            if candidate.disabled || holder.is_some_and(|holder| holder.disabled) {
                continue;
            }
            let result = match &candidate.outcome {
                Outcome::Loaded | Outcome::Shadowed(_) => pick(candidate).cloned().map(Ok),
                Outcome::Rejected(why) | Outcome::Unapproved(why) => Some(Err(why.clone())),
                Outcome::Skipped(why) if may_be_meant(candidate, why) => Some(Err(why.clone())),
                _ => None,
            };
            if let Some((result, path)) = result.zip(candidate.origin().path()) {
                let shadowed_by = holder.map(|holder| holder.root);
                files.push(Found { root: candidate.root, path: path.into(), result, shadowed_by });
            }
        }
        files.extend(self.obstacles(kind).map(|(root, why)| Found {
            root,
            path: why.path().map(PathBuf::from).unwrap_or_default(),
            result: Err(why.clone()),
            shadowed_by: None,
        }));
        files.sort_by_key(|file| file.root);
        files
    }

    /// The problems that cost a root some of its files of `kind`, each with that root.
    fn obstacles(&self, kind: Kind) -> impl Iterator<Item = (usize, &Diagnostic)> {
        let in_roots = self.0.findings.obstacles.iter().filter(move |found| found.kind == kind);
        // Settings that cannot be read switch off all that they might, which nobody chose.
        let is_off = |file: &&Candidate| file.kind() == kind && file.switched_off_by().is_some();
        let first_off = self.candidates().iter().find(is_off).map(|file| file.root);
        let unreadable =
            self.diagnostics().iter().filter(|why| why.code() == Code::SwitchUnreadable);
        let in_settings = unreadable.filter_map(move |why| Some((first_off?, why)));
        in_roots.map(|found| (found.root, &found.reason)).chain(in_settings)
    }
}

/// Whether a file that was skipped for `why` could be an agent whose author forgot its header or name.
fn may_be_meant(candidate: &Candidate, why: &Diagnostic) -> bool {
    let written = candidate.record.written.as_deref();
    let is_described = matches!(written, Some(WrittenAgent::Refused(header)) if header.get("description").is_some());
    let is_for_people = candidate.origin().stem(candidate.kind()).is_none_or(is_readme);
    why.code() == Code::Documentation && (is_described || !is_for_people)
}
