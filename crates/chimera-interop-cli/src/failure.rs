//! Why a command did not succeed.

use std::io;

use chimera_interop::config::{InvalidSetting, UnknownKey};
use chimera_interop::view::Refusal;
use chimera_interop::{Error, LookupError};

use crate::hints;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// A name was not found, or something was refused.
    #[error(transparent)]
    Refused(#[from] Refusal),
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

impl From<LookupError> for Failure {
    fn from(error: LookupError) -> Failure {
        Failure::Refused(hints::lookup(error))
    }
}
