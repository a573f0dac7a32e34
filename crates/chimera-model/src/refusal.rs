use serde::Serialize;

use crate::{Code, Diagnostic};

/// Why something was not done: what a command prints in place of its result.
///
/// The errors of a lookup and of a session convert to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// What a program can match on.
    pub cause: Cause,
    /// What a person can read.
    #[serde(rename = "error")]
    pub message: String,
    #[serde(skip)]
    parts: Option<(String, String)>,
}

/// What went wrong, in any layer. It stays the same when one error converts to another.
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
    /// The owner has not approved it as it is now, or did not agree when asked.
    Unapproved,
    /// The content is not the one whose digest was given.
    Changed,
    /// The text to replace is not in the file exactly once.
    NoUniqueMatch,
}

/// What stands for the file and key of a switch, where naming them would quote a repository to a model.
pub const WITHHELD_SWITCH: &str = "its harness's own settings say so";

/// The remedy for an agent that is not in a form or a place that a harness reads.
pub const EXPORT_REMEDY: &str = "export it to that harness";

/// A part of each remedy that is to link or copy a skill, and so to lengthen a harness's list.
pub const PLACING_REMEDY: &str = "the skill's folder into";

impl Refusal {
    /// A refusal that says `message`.
    pub fn new(cause: Cause, message: impl ToString) -> Refusal {
        Refusal { cause, message: message.to_string(), parts: None }
    }

    /// Ends the message with what to do, in words that hold for any host.
    #[must_use]
    pub fn with_remedy(self, remedy: &str) -> Refusal {
        let message = format!("{}; {remedy}", self.message);
        Refusal { cause: self.cause, message, parts: Some((self.message, remedy.to_owned())) }
    }

    /// The two halves of the message, if it ends in a remedy that a front end can make more exact.
    pub fn problem_and_remedy(&self) -> Option<(&str, &str)> {
        self.parts.as_ref().map(|(problem, remedy)| (problem.as_str(), remedy.as_str()))
    }
}

/// For the diagnostic that kept a file from being read.
impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Refusal {
        let cause = match diagnostic.code() {
            Code::FileTooLarge => Cause::TooLarge,
            Code::Unapproved => Cause::Unapproved,
            Code::LinkRefused => Cause::Denied,
            Code::SwitchedOff => Cause::Disabled,
            _ => Cause::File,
        };
        Refusal::new(cause, diagnostic)
    }
}
