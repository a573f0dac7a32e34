//! The errors of a check that is made for some harnesses.

use chimera_discovery::Candidate;
use chimera_model::{Code, Diagnostic, Harness};

use super::comparison::ComparedSkill;
use super::hindrance::{Hindrance, HindranceKind};
use super::verdicts::Verdicts;

impl ComparedSkill {
    /// Whether any folder of `harness` leads to it.
    pub(crate) fn is_met_by(&self, harness: Harness) -> bool {
        self.met_by.contains(&harness)
    }

    /// The error, if `harness` would drop it.
    pub(crate) fn drop_by(&self, harness: Harness, verdicts: &Verdicts<'_>) -> Option<Diagnostic> {
        let hindrance = self.loads_in(harness).err()?;
        if self.is_met_by(harness) {
            error(hindrance, harness, &self.candidate)
        } else if self.met_by.is_empty() || self.origin().plugin().is_some() {
            drop_if_installed(&self.candidate, harness, verdicts)
        } else {
            // A namesake in the harness's own folder is the author's version for that harness.
            error(hindrance, harness, &self.candidate)
                .filter(|_| hindrance.kind() == HindranceKind::Elsewhere)
        }
    }
}

/// The error, if `harness` would drop the file even from one of its own folders.
pub(crate) fn drop_if_installed(
    candidate: &Candidate,
    harness: Harness,
    verdicts: &Verdicts<'_>,
) -> Option<Diagnostic> {
    if !candidate.record().was_read() {
        return None;
    }
    let hindrance = verdicts.of(candidate).name_in(harness).err()?.clone();
    error(&hindrance.advised_for(candidate, harness), harness, candidate)
}

fn error(hindrance: &Hindrance, harness: Harness, candidate: &Candidate) -> Option<Diagnostic> {
    if matches!(hindrance.kind(), HindranceKind::Copy | HindranceKind::Unknown) {
        return None;
    }
    let problem = format!("{} will not load this: {}", harness.display_name(), hindrance.reason());
    let mut error =
        Diagnostic::new(Code::HarnessRejects, problem).with_path(candidate.origin().path());
    if let Some(remedy) = hindrance.remedy() {
        error = error.with_remedy(remedy);
    }
    if let Some(location) = hindrance.cause.location() {
        error = error.with_location(location.clone());
    }
    Some(error)
}
