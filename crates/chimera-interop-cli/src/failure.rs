//! Why a command did not succeed.

use std::io;

use chimera_interop::config::{InvalidSetting, UnknownKey, WriteError, WriteErrorKind};
use chimera_interop::{Error, ErrorKind, LookupError, LookupErrorKind};
use serde::Serialize;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// A name was not found, or something was refused.
    #[error("{1}")]
    Refused(Cause, String),
    /// The command's own output has said what is wrong.
    #[error("already reported")]
    Reported,
    #[error("{0}")]
    Usage(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

/// What a script can match a refusal on.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cause {
    NotFound,
    Ambiguous,
    Disabled,
    Rejected,
    OwnerOnly,
    InvalidValue,
    TooLarge,
    File,
}

impl From<LookupError> for Failure {
    fn from(error: LookupError) -> Failure {
        let cause = match error.kind() {
            LookupErrorKind::Ambiguous => Cause::Ambiguous,
            LookupErrorKind::Disabled => Cause::Disabled,
            LookupErrorKind::Rejected => Cause::Rejected,
            _ => Cause::NotFound,
        };
        Failure::Refused(cause, error.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let cause = match error.kind() {
            ErrorKind::NotFound => Cause::NotFound,
            ErrorKind::TooLarge => Cause::TooLarge,
            _ => Cause::File,
        };
        Failure::Refused(cause, error.to_string())
    }
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Failure {
        let cause = match error.kind() {
            WriteErrorKind::OwnerOnly => Cause::OwnerOnly,
            WriteErrorKind::InvalidValue => Cause::InvalidValue,
            _ => Cause::File,
        };
        Failure::Refused(cause, error.to_string())
    }
}

impl From<InvalidSetting> for Failure {
    fn from(error: InvalidSetting) -> Failure {
        Failure::Refused(Cause::InvalidValue, error.to_string())
    }
}

impl From<UnknownKey> for Failure {
    fn from(error: UnknownKey) -> Failure {
        Failure::Refused(Cause::NotFound, error.to_string())
    }
}
