//! What a check found, and how that is gathered.

use std::collections::{HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::FileKind;
use chimera_model::{Code, Diagnostic, Kind, Origin};

use super::file;
use super::options::CheckOptions;
use crate::catalog::Catalog;
use crate::catalog::candidate::Outcome;
use crate::discovery::Discovery;
use crate::files::layout::Layout;
use crate::site::Part;
use crate::survey::Excluded;
use crate::walk::parallel;

/// What a check found.
#[derive(Clone, Debug)]
pub struct CheckReport {
    pub(super) diagnostics: Vec<Diagnostic>,
    /// By real path, what each file is, unless it turned out to be no definition.
    checked: HashMap<Utf8PathBuf, Option<Part>>,
    pub(super) options: CheckOptions,
}

impl CheckReport {
    /// Every problem, by path and then by line.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many files of this kind were checked. [Commands](Self::checked_commands) count apart.
    pub fn checked(&self, kind: Kind) -> usize {
        self.count(if kind == Kind::Agent { Part::Agents } else { Part::Skills })
    }

    /// How many commands were checked.
    pub fn checked_commands(&self) -> usize {
        self.count(Part::Commands)
    }

    /// Whether there is no error, and no warning either if the check is strict or denies them.
    pub fn passes(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity() < self.options.failing())
    }

    fn count(&self, part: Part) -> usize {
        self.checked.values().filter(|own| **own == Some(part)).count()
    }

    pub(super) fn new(options: &CheckOptions) -> CheckReport {
        CheckReport { diagnostics: Vec::new(), checked: HashMap::new(), options: options.clone() }
    }

    /// Adds the problems of `catalog`, and those of each of its files that is not checked yet.
    pub(super) fn add(&mut self, catalog: &Catalog, discovery: &Discovery, excluded: &Excluded) {
        self.diagnostics.extend_from_slice(catalog.diagnostics());
        let mut read = Vec::new();
        for candidate in catalog.candidates() {
            let Some(real) = candidate.origin().real_path() else { continue };
            let part = match candidate.kind() {
                _ if matches!(candidate.outcome(), Outcome::Skipped(_)) => None,
                Kind::Agent => Some(Part::Agents),
                _ if candidate.is_command() => Some(Part::Commands),
                _ => Some(Part::Skills),
            };
            if matches!(candidate.outcome(), Outcome::SameFile(_))
                || candidate.origin().path().is_some_and(|path| excluded.covers(path, false))
                || self.checked.insert(real.to_owned(), part).is_some()
            {
                continue;
            }
            // Without a version it was never read, and the scan has said why.
            read.extend(candidate.found.version.map(|_| candidate));
            if let Some(agent) = candidate.found.as_agent() {
                self.diagnostics.extend(
                    agent.notes().iter().map(|note| note.clone().with_path(agent.origin().path())),
                );
            }
        }
        let found = parallel::map(&read, |candidate| {
            file::lint(candidate, catalog, discovery, self.options.strictness)
        });
        self.diagnostics.extend(found.into_iter().flatten().flatten());
    }

    /// Counts a skill that only another harness has.
    pub(super) fn count_skill(&mut self, origin: &Origin, excluded: &Excluded) {
        let is_kept = origin.path().is_some_and(|path| !excluded.covers(path, false));
        let real = origin.real_path().filter(|_| is_kept);
        self.checked.extend(real.map(|real| (real.to_owned(), Some(Part::Skills))));
    }

    /// Leaves out what is allowed, excluded or said twice, and puts the rest in order.
    pub(super) fn finish(mut self, layout: &Layout<'_>, excluded: &Excluded) -> CheckReport {
        let is_excluded = |path: &Utf8Path| {
            // Only a pattern that ends in `/` needs the disk.
            excluded.covers(path, true)
                && (excluded.covers(path, false) || layout.fs.kind(path) == Some(FileKind::Folder))
        };
        self.diagnostics.retain(|found| {
            !self.options.allowed.contains(&found.code()) && !found.path().is_some_and(is_excluded)
        });
        let mut seen = HashSet::new();
        self.diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
        // The scan only warns of a large body; reading it has given the error.
        let too_large = |diagnostic: &Diagnostic| {
            (diagnostic.code() == Code::FileTooLarge)
                .then(|| diagnostic.path().map(Utf8Path::to_owned))
        };
        let too_large: HashSet<_> = self.diagnostics.iter().filter_map(too_large).collect();
        self.diagnostics.retain(|found| {
            found.code() != Code::BodyTooLarge
                || !too_large.contains(&found.path().map(Utf8Path::to_owned))
        });
        self.diagnostics.sort_by_cached_key(|diagnostic| {
            (
                diagnostic.path().map(Utf8Path::to_owned),
                diagnostic.location().map(|at| (at.line(), at.column())),
            )
        });
        self
    }
}
