//! What an owner does to change a harness's list, in that harness's own terms.

use camino::Utf8PathBuf;

/// A command or a setting that the owner can paste, to change a harness's list of skills.
///
/// Names in it are already quoted as the shell or the file needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A line for a POSIX shell.
    Run(String),
    /// A setting to put into a file, as that file is now.
    Set {
        /// The owner's settings for that harness.
        file: Utf8PathBuf,
        /// Where it goes there.
        spot: Spot,
        /// A key and its value, or in TOML a whole table on several lines.
        text: String,
    },
}

/// Where in a file a setting goes. A key is given with dots, as in `permission.skill`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spot {
    /// Last at the top level.
    End,
    /// Last in the table that has this key.
    EndOf(String),
    /// In place of this key and its value.
    InPlaceOf(String),
}

impl Step {
    /// `command` and then `name`, unless no shell can pass that name as a plain argument.
    pub(super) fn run(command: &str, name: &str) -> Option<Step> {
        let name = shlex::try_quote(name).ok().filter(|_| !name.starts_with('-'))?;
        Some(Step::Run(format!("{command} {name}")))
    }
}

/// `text` as a string of JSON, which TOML reads alike.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
