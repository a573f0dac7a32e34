//! What an owner does to change a harness's list, in that harness's own terms.

use camino::{Utf8Path, Utf8PathBuf};

/// One thing for the owner to paste. A name in it is quoted as its shell or file needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A line for a POSIX shell.
    Run(String),
    /// A setting to merge into a file.
    Set {
        /// The owner's settings for that harness.
        file: Utf8PathBuf,
        /// A key and its value in JSON, or a table in TOML on several lines.
        text: String,
    },
}

impl Step {
    /// `command` and then `name`, unless no shell can pass that name as a plain argument.
    pub(super) fn run(command: &str, name: &str) -> Option<Step> {
        let name = shlex::try_quote(name).ok().filter(|_| !name.starts_with('-'))?;
        Some(Step::Run(format!("{command} {name}")))
    }

    pub(super) fn set(file: &Utf8Path, text: String) -> Step {
        Step::Set { file: file.to_owned(), text }
    }
}

/// `text` as a string of JSON, which TOML reads alike.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
