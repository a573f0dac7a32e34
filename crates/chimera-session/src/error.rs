use chimera_discovery::LookupError;
use chimera_fs::FileSystem;
use chimera_model::{Cause, Code, Diagnostic, Refusal};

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
        let cause = match diagnostic.code() {
            Code::FileTooLarge => Cause::TooLarge,
            Code::Unapproved => Cause::Unapproved,
            Code::LinkRefused => Cause::Denied,
            Code::SwitchedOff => Cause::Disabled,
            _ if diagnostic.path().is_some_and(|path| fs.kind(path).is_none()) => Cause::NotFound,
            _ => Cause::File,
        };
        Error::new(cause, diagnostic.to_string())
    }

    /// What a program can match on.
    pub fn cause(&self) -> Cause {
        self.cause
    }
}
