//! What the walk hands to the ranking.

use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_model::{Code, Diagnostic, Kind, Severity};

use crate::catalog::candidate::Candidate;
use crate::catalog::idle::IdlePlugin;
use crate::catalog::place::Place;
use crate::catalog::record::Record;

/// All that the roots of a plan held, in the plan's order.
#[derive(Debug, Default)]
pub struct Findings {
    /// Each place, searched or not.
    pub places: Vec<Place>,
    /// Each file, highest-ranked first.
    pub candidates: Vec<Candidate>,
    /// The problems that belong to no one candidate.
    pub diagnostics: Vec<Diagnostic>,
    /// Those of the `diagnostics` that cost a root some of its files.
    pub obstacles: Vec<Obstacle>,
    /// Files besides definitions that decided the result.
    pub consulted: Vec<Utf8PathBuf>,
    /// The plugins that are installed and not loaded.
    pub idle_plugins: Vec<IdlePlugin>,
    /// How many files were read, or found in the cache.
    pub stats: ScanStats,
}

/// Why files of one kind, in the root with this index in the plan, were not read.
#[derive(Debug)]
pub struct Obstacle {
    pub(crate) root: usize,
    pub(crate) kind: Kind,
    pub(crate) reason: Diagnostic,
}

impl Findings {
    /// Charges the diagnostics from `start` on to the search of `root` for `kind`.
    pub(crate) fn note_obstacles(&mut self, start: usize, root: usize, kind: Kind) {
        let costs_files = |reason: &&Diagnostic| {
            reason.severity() == Severity::Error
                || matches!(
                    reason.code(),
                    Code::FileLimit
                        | Code::FileMisnamed
                        | Code::FolderLinkSkipped
                        | Code::PathNotUtf8
                )
        };
        let reasons = self.diagnostics[start..].iter().filter(costs_files).cloned();
        self.obstacles.extend(reasons.map(|reason| Obstacle { root, kind, reason }));
    }

    /// Adds a place and its files, below all that came before.
    pub(crate) fn add(&mut self, place: Place, files: Vec<Arc<Record>>) {
        let index = self.places.len();
        self.places.push(place);
        self.candidates.extend(files.into_iter().map(|record| Candidate::new(record, index)));
    }

    /// Adds all that a walk of `root` found, below all that came before.
    pub(crate) fn append(&mut self, mut walked: Findings, root: usize) {
        let start = self.diagnostics.len();
        let kind = walked.places.first().map(Place::kind);
        for candidate in &mut walked.candidates {
            candidate.root = root;
            candidate.place += self.places.len();
        }
        self.places.append(&mut walked.places);
        self.candidates.append(&mut walked.candidates);
        self.diagnostics.append(&mut walked.diagnostics);
        if let Some(kind) = kind {
            self.note_obstacles(start, root, kind);
        }
        self.consulted.append(&mut walked.consulted);
        self.stats.parsed += walked.stats.parsed;
        self.stats.cached += walked.stats.cached;
    }
}

/// How much work a scan did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScanStats {
    pub(crate) parsed: usize,
    pub(crate) cached: usize,
}

impl ScanStats {
    /// Definition files that were opened and parsed.
    pub fn parsed(&self) -> usize {
        self.parsed
    }

    /// Definition files that were unchanged, and so not opened.
    pub fn cached(&self) -> usize {
        self.cached
    }
}
