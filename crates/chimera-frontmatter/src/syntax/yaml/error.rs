//! The one place that reads `serde_yaml`'s messages.

use crate::syntax::error::{Fault, SyntaxError};

/// Its errors have no kind to ask for, and no way to show their cause without its position.
pub(super) fn describe(error: &serde_yaml::Error) -> SyntaxError {
    let message = error.to_string();
    // The positions in the message count from the header, not from the file.
    let cause = message.split(" at line ").next().unwrap_or_default();
    let fault = if cause == "repetition limit exceeded" {
        return SyntaxError::too_complex();
    } else if cause.contains("duplicate ") {
        Fault::RepeatedKey
    } else if cause.contains("invalid type") {
        Fault::WrongType
    } else {
        Fault::Malformed
    };
    let at = error.location().map_or(0, |location| location.index());
    SyntaxError::new(fault, at..at, cause)
}
