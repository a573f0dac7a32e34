//! Passing over the files that an export wrote, since each is a copy of another.

use chimera_model::{Code, Diagnostic};

use crate::catalog::candidate::{Candidate, Outcome};

/// Takes each such candidate out of the contest for its name, as if its file were not there.
pub(super) fn skip(candidates: &mut [Candidate]) {
    for candidate in candidates {
        let Some(stamp) = candidate.record.stamp() else { continue };
        let problem = format!("it is a copy that was exported for {}", stamp.target.display_name());
        let reason = Diagnostic::new(Code::Exported, problem);
        candidate.outcome = Outcome::Skipped(reason.with_path(candidate.origin().path()));
    }
}
