use chimera_discovery::{LookupError, LookupErrorKind};
use chimera_fs::FileSystem;
use chimera_model::{Code, Diagnostic};

/// Why a session refused or failed to do something. Its message is one line, fit for a model or an owner.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The policy does not allow it.
    Denied,
    /// It needed the owner's approval, and did not get it.
    NotApproved,
    /// The file or name is not there.
    NotFound,
    /// Something is over its size limit.
    TooLarge,
    /// The text to replace is not in the file exactly once.
    NoUniqueMatch,
    /// A file could not be read or written.
    File,
}

/// Lets `session.start(catalog.agent(name)?)?` have one error type.
impl From<LookupError> for Error {
    fn from(error: LookupError) -> Error {
        let kind = match error.kind() {
            LookupErrorKind::Disabled => ErrorKind::Denied,
            LookupErrorKind::Rejected => ErrorKind::File,
            LookupErrorKind::Unapproved => ErrorKind::NotApproved,
            _ => ErrorKind::NotFound,
        };
        Error::new(kind, error.to_string())
    }
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl AsRef<str>) -> Error {
        Error { kind, message: chimera_prompt::defused(message.as_ref()) }
    }

    pub(crate) fn from_diagnostic(diagnostic: Diagnostic, fs: &dyn FileSystem) -> Error {
        let kind = match diagnostic.code() {
            Code::FileTooLarge => ErrorKind::TooLarge,
            Code::Unapproved => ErrorKind::NotApproved,
            Code::LinkRefused | Code::SwitchedOff => ErrorKind::Denied,
            _ if diagnostic.path().is_some_and(|path| fs.kind(path).is_none()) => {
                ErrorKind::NotFound
            }
            _ => ErrorKind::File,
        };
        Error::new(kind, diagnostic.to_string())
    }

    /// What kind of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
