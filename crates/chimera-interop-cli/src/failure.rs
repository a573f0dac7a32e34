//! Why a command did not succeed.

use std::io;

use chimera_interop::config::{InvalidSetting, UnknownKey};
use chimera_interop::view::Refusal;
use chimera_interop::{Error, LookupError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// A name was not found, or something was refused.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// A name gave no skill or agent. This becomes a refusal that says what to run.
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// The command's own output has said what is wrong.
    #[error("already reported")]
    Reported,
    #[error("{0}")]
    Usage(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

/// Lets `?` take the library's errors, each by way of its [`Refusal`].
macro_rules! refusals {
    ($($error:ty),+) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Failure {
                Failure::Refused(error.into())
            }
        }
    )+};
}

refusals!(Error, InvalidSetting, UnknownKey);
