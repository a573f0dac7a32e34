//! What a check found.

use std::collections::HashSet;

use chimera_discovery::steps::Part;
use chimera_model::{Code, Diagnostic, Kind, Severity, drop_repeats};

/// What a check found.
#[derive(Clone, Debug)]
pub struct CheckReport {
    diagnostics: Vec<Diagnostic>,
    /// What each checked file is.
    checked: Vec<Part>,
    /// The least severity that fails.
    failing: Severity,
}

impl CheckReport {
    /// Every problem, by path and then by line.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many files of this kind were checked. Commands count apart.
    pub fn checked(&self, kind: Kind) -> usize {
        self.count(if kind == Kind::Agent { Part::Agents } else { Part::Skills })
    }

    /// How many commands were checked.
    pub(crate) fn checked_commands(&self) -> usize {
        self.count(Part::Commands)
    }

    /// Whether there is no error, and no warning either if the check is strict or denies them.
    pub fn passes(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity() < self.failing)
    }

    fn count(&self, part: Part) -> usize {
        self.checked.iter().filter(|own| **own == part).count()
    }

    /// Leaves out what is said twice, and puts the rest in order.
    pub(super) fn new(mut found: Vec<Diagnostic>, checked: Vec<Part>, failing: Severity) -> Self {
        drop_repeats(&mut found);
        // Each way to a file finds its name taken, and words that differently.
        let path = |problem: &Diagnostic| problem.path().map(ToOwned::to_owned);
        let mut clashing = HashSet::new();
        found.retain(|problem| problem.code() != Code::NameClash || clashing.insert(path(problem)));
        found.retain(|problem| {
            problem.code() != Code::Shadowed || !clashing.contains(&path(problem))
        });
        // The scan only warns of a large body; reading it has given the error.
        let too_large: HashSet<_> =
            found.iter().filter(|problem| problem.code() == Code::FileTooLarge).map(path).collect();
        found.retain(|problem| {
            problem.code() != Code::BodyTooLarge || !too_large.contains(&path(problem))
        });
        found.sort_by_cached_key(|problem| {
            (path(problem), problem.location().map(|at| (at.line(), at.column())))
        });
        CheckReport { diagnostics: found, checked, failing }
    }
}
