use chimera_config::{InvalidSetting, UnknownKey, WriteError, WriteErrorKind};
use chimera_discovery::{LookupError, LookupErrorKind};
use serde::Serialize;

use crate::{Error, ErrorKind};

/// Why something was not done: what a command prints in place of its result.
///
/// The errors of a lookup, a session and a change of settings convert to it.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// What a program can match on.
    pub cause: Cause,
    /// What a person can read.
    #[serde(rename = "error")]
    pub message: String,
}

/// The kinds of [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// The name, file or setting is not there.
    NotFound,
    /// Several plugins have the bare name.
    Ambiguous,
    /// The owner switched it off.
    Disabled,
    /// The file that has the name was rejected.
    Rejected,
    /// Only the owner may change the setting.
    OwnerOnly,
    /// The setting cannot take the value.
    InvalidValue,
    /// Something is over its size limit.
    TooLarge,
    /// A file could not be read or written.
    File,
    /// The policy does not allow it.
    Denied,
    /// The owner has not approved it as it is now.
    Unapproved,
    /// The content is not the one whose digest was given.
    Changed,
}

impl Refusal {
    /// A refusal of the host's own.
    pub fn new(cause: Cause, message: impl ToString) -> Refusal {
        Refusal { cause, message: message.to_string() }
    }
}

impl From<LookupError> for Refusal {
    fn from(error: LookupError) -> Refusal {
        let cause = match error.kind() {
            LookupErrorKind::Ambiguous => Cause::Ambiguous,
            LookupErrorKind::Disabled => Cause::Disabled,
            LookupErrorKind::Rejected => Cause::Rejected,
            LookupErrorKind::Unapproved => Cause::Unapproved,
            _ => Cause::NotFound,
        };
        Refusal::new(cause, error)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        let cause = match error.kind() {
            ErrorKind::NotFound => Cause::NotFound,
            ErrorKind::Denied => Cause::Denied,
            ErrorKind::NotApproved => Cause::Unapproved,
            ErrorKind::TooLarge => Cause::TooLarge,
            _ => Cause::File,
        };
        Refusal::new(cause, error)
    }
}

impl From<WriteError> for Refusal {
    fn from(error: WriteError) -> Refusal {
        let cause = match error.kind() {
            WriteErrorKind::OwnerOnly => Cause::OwnerOnly,
            WriteErrorKind::InvalidValue => Cause::InvalidValue,
            _ => Cause::File,
        };
        Refusal::new(cause, error)
    }
}

impl From<InvalidSetting> for Refusal {
    fn from(error: InvalidSetting) -> Refusal {
        Refusal::new(Cause::InvalidValue, error)
    }
}

impl From<UnknownKey> for Refusal {
    fn from(error: UnknownKey) -> Refusal {
        Refusal::new(Cause::NotFound, error)
    }
}
