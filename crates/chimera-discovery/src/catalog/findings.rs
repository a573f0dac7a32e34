//! What the walk hands to the ranking.

use std::collections::HashSet;
use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_model::Diagnostic;

use crate::catalog::candidate::Candidate;
use crate::catalog::found::Found;
use crate::catalog::place::Place;

/// All that the roots of a plan held, in the plan's order.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub(crate) places: Vec<Place>,
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Files besides definitions that decided the result.
    pub(crate) consulted: Vec<Utf8PathBuf>,
    pub(crate) stats: ScanStats,
}

impl Findings {
    /// Adds a place and its files, below all that came before.
    pub(crate) fn add(&mut self, place: Place, files: Vec<Arc<Found>>) {
        let index = self.places.len();
        self.places.push(place);
        self.candidates.extend(files.into_iter().map(|found| Candidate::new(found, index)));
    }
}

/// Keeps the first of equal diagnostics, which two ways to one folder give.
pub(crate) fn drop_repeats(diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = HashSet::new();
    diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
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
