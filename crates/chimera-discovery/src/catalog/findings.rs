//! What the walk hands to the ranking.

use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_model::Diagnostic;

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
    /// Files besides definitions that decided the result.
    pub consulted: Vec<Utf8PathBuf>,
    /// The plugins that are installed and not loaded.
    pub idle_plugins: Vec<IdlePlugin>,
    /// How many files were read, or found in the cache.
    pub stats: ScanStats,
}

impl Findings {
    /// Adds a place and its files, below all that came before.
    pub(crate) fn add(&mut self, place: Place, files: Vec<Arc<Record>>) {
        let index = self.places.len();
        self.places.push(place);
        self.candidates.extend(files.into_iter().map(|record| Candidate::new(record, index)));
    }

    /// Adds all that a walk found, below all that came before.
    pub(crate) fn append(&mut self, mut walked: Findings) {
        for candidate in &mut walked.candidates {
            candidate.place += self.places.len();
        }
        self.places.append(&mut walked.places);
        self.candidates.append(&mut walked.candidates);
        self.diagnostics.append(&mut walked.diagnostics);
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
