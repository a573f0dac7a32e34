use chimera_discovery::LookupError;
use chimera_fs::FileSystem;
use chimera_model::{Cause, Diagnostic, Refusal};

/// Why a session refused or failed to do something. Its message is one line, fit for a model or an owner.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    cause: Cause,
    message: String,
}

/// Lets `session.start(catalog.agent(name)?)?` have one error type.
impl From<LookupError> for Error {
    fn from(error: LookupError) -> Error {
        Error::new(error.cause(), error.to_string())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::new(error.cause, error.message)
    }
}

impl Error {
    pub(crate) fn new(cause: Cause, message: impl AsRef<str>) -> Error {
        Error { cause, message: chimera_prompt::defused(message.as_ref()) }
    }

    pub(crate) fn from_diagnostic(diagnostic: Diagnostic, fs: &dyn FileSystem) -> Error {
        let is_absent = || diagnostic.path().is_some_and(|path| fs.kind(path).is_none());
        match Refusal::from(diagnostic.clone()) {
            Refusal { cause: Cause::File, message, .. } if is_absent() => {
                Error::new(Cause::NotFound, message)
            }
            Refusal { cause, message, .. } => Error::new(cause, message),
        }
    }

    /// What a program can match on.
    pub fn cause(&self) -> Cause {
        self.cause
    }
}
