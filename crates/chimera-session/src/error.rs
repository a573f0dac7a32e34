use chimera_model::{Diagnostic, text};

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
    /// The file is not there.
    NotFound,
    /// Something is over its size limit.
    TooLarge,
    /// The text to replace is not in the file exactly once.
    NoUniqueMatch,
    /// A file could not be read or written.
    File,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl AsRef<str>) -> Error {
        Error { kind, message: text::one_line(message.as_ref()) }
    }

    pub(crate) fn from_diagnostic(diagnostic: Diagnostic) -> Error {
        use chimera_model::Code;
        let kind = match diagnostic.code() {
            Code::FileTooLarge => ErrorKind::TooLarge,
            Code::LinkRefused => ErrorKind::Denied,
            _ if diagnostic.path().is_some_and(|path| !path.exists()) => ErrorKind::NotFound,
            _ => ErrorKind::File,
        };
        Error::new(kind, diagnostic.to_string())
    }

    /// What kind of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
