use crate::marks::{MarkAt, Sign};
use crate::placeholders::{Placeholder, Values};

/// How one harness reads a body. No field has a default, so none can be forgotten.
pub(crate) struct BodySyntax {
    /// The placeholder that the text starts with. It is asked at each sign of ASCII punctuation.
    pub(crate) placeholder: for<'a> fn(&'a str, &Values<'a>) -> Option<Placeholder<'a>>,
    /// Whether `\$1` is the text `$1`. Then `\\$1` is an argument again.
    pub(crate) backslash_escapes: bool,
    /// The line that tells the model of the arguments that no placeholder took, if there are any.
    pub(crate) leftovers: fn(&[&str], &Values<'_>) -> Option<String>,
    /// The snippet or attachment that the text starts with.
    pub(crate) mark: MarkAt,
    /// What opens a snippet. A review passes over a body that has none of these.
    pub(crate) snippet_openings: &'static [&'static str],
    /// Whether the harness may run, attach or replace something at a sign in a prompt that it is
    /// sent. [`crate::inert`] disarms each such sign, so in doubt the answer is yes.
    pub(crate) acts_on: fn(Sign<'_>) -> bool,
    /// Whether a snippet gets each argument as a word of its own, and not all of them as one.
    pub(crate) splits_arguments: bool,
    pub(crate) attachments: Attachments,
}

/// How the path of an attachment is read.
#[derive(Clone, Copy)]
pub(crate) enum Attachments {
    /// It starts at the project, and has no placeholders.
    AsWritten,
    /// It starts at the project.
    FromProject,
    /// It starts at the folder of the file that names it.
    FromFile,
}
