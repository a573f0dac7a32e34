//! What the walk hands to the ranking.

use std::collections::HashSet;
use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_model::{Diagnostic, Name};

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
    /// The plugins that a repository may have switched off. Its commands cannot take their names.
    pub(crate) reserved_prefixes: Vec<Name>,
    pub(crate) stats: ScanStats,
}

impl Findings {
    /// Adds a place and its files, below all that came before.
    pub(crate) fn add(&mut self, place: Place, files: Vec<Arc<Found>>) {
        let index = self.places.len();
        self.places.push(place);
        self.candidates.extend(files.into_iter().map(|found| Candidate::new(found, index)));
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

/// Keeps the first of equal diagnostics, which two ways to one folder give.
pub(crate) fn drop_repeats(diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = HashSet::new();
    let is_first: Vec<bool> =
        diagnostics.iter().map(|diagnostic| seen.insert(diagnostic)).collect();
    let mut is_first = is_first.into_iter();
    diagnostics.retain(|_| is_first.next() == Some(true));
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
