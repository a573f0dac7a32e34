//! Withholding the third-party definitions that the owner has not approved.

use chimera_config::{ApprovedSet, Label};
use chimera_model::{Code, Diagnostic};

use crate::catalog::candidate::{Candidate, Outcome};

/// Takes each such candidate out of the contest for its name. One that is rejected is among them.
pub(super) fn withhold(candidates: &mut [Candidate], record: &ApprovedSet) {
    for candidate in candidates.iter_mut().filter(|candidate| candidate.origin().is_third_party()) {
        let origin = candidate.origin();
        let label = Label::of_definition(candidate.kind(), candidate.name(), origin);
        let reason = match candidate.fingerprint() {
            Some(Ok(now)) if record.approves(&label, now.digest(), origin.path()) => continue,
            Some(Ok(_)) => {
                let problem = "it is new, or has changed since it was approved";
                Some(Diagnostic::new(Code::Unapproved, problem).with_path(origin.path()))
            }
            Some(Err(cause)) => {
                let problem = format!("it cannot be approved: {}", cause.problem());
                Some(cause.clone().with_problem(problem))
            }
            None => None,
        };
        candidate.unapproved = true;
        if let Some(reason) = reason.filter(|_| candidate.outcome == Outcome::Loaded) {
            candidate.outcome = Outcome::Unapproved(reason);
        }
    }
}
