//! Withholding the third-party definitions that the owner has not approved.

use std::sync::Arc;

use chimera_config::ApprovedSet;
use chimera_fs::FileSystem;
use chimera_model::{Code, Diagnostic};

use crate::catalog::candidate::{Candidate, Outcome, how_to_approve};
use crate::pin;

/// Takes each such candidate out of the contest for its name. One that is rejected is among them.
pub(super) fn withhold(fs: &dyn FileSystem, candidates: &mut [Candidate], record: &ApprovedSet) {
    for candidate in candidates.iter_mut().filter(|it| it.origin().is_third_party()) {
        if candidate.found.is_definition() && candidate.found.pin.is_none() {
            // It was in memory or in a manifest, so the walk read no file for it.
            pin::attach(fs, Arc::make_mut(&mut candidate.found), None);
        }
        let (kind, name, origin) = (candidate.kind(), candidate.name(), candidate.origin());
        let mut approved = record.of(kind, origin.source(), name).iter();
        let reason = match candidate.fingerprint() {
            Some(Ok(now)) if approved.any(|it| it.fingerprint().digest() == now.digest()) => {
                continue;
            }
            Some(Ok(_)) => {
                let problem = "it is new, or has changed since it was approved";
                let reason = Diagnostic::new(Code::Unapproved, problem).with_path(origin.path());
                Some(reason.with_remedy(how_to_approve(name.as_str())))
            }
            Some(Err(cause)) => {
                let problem = format!("it cannot be approved: {}", cause.problem());
                let reason = Diagnostic::new(cause.code(), problem).with_path(cause.path());
                Some(cause.remedy().into_iter().fold(reason, Diagnostic::with_remedy))
            }
            None => None,
        };
        candidate.unapproved = true;
        if let Some(reason) = reason.filter(|_| candidate.outcome == Outcome::Loaded) {
            candidate.outcome = Outcome::Unapproved(reason);
        }
    }
}
