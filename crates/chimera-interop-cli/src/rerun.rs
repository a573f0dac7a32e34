//! The commands that a screen suggests. They repeat the options of this run, or they would find other files.

use std::borrow::Cow;

use chimera_interop::Vocabulary;

use crate::args::{Cli, Command};

/// The options that decide what this run finds, each safe to paste into a shell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rerun {
    /// Those that say whose folders and settings are meant.
    place: Vec<String>,
    /// Those that change the scan.
    scan: Vec<String>,
    /// Those of `agents` that describe the session.
    session: Vec<String>,
}

impl Rerun {
    pub(crate) fn new(Cli { global, command }: &Cli) -> Rerun {
        let mut session = Vec::new();
        if let Some(Command::Agents { session: own, .. }) = command {
            session.extend(options("--tools", own.tools.as_ref().map(|tools| tools.join(","))));
            let vocabulary = Some(own.vocabulary).filter(|&own| own != Vocabulary::Claude);
            session.extend(options("--vocabulary", vocabulary.map(Vocabulary::as_str)));
        }
        let switches = [
            ("--all", global.all),
            ("--foreign", global.foreign),
            ("--no-foreign", global.no_foreign),
        ];
        let switches =
            switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.into());
        Rerun {
            session,
            place: options("--host", global.host.as_ref().map(|host| host.source().to_string()))
                .chain(options("--project", &global.project))
                .chain(options("--home", &global.home))
                .collect(),
            scan: switches
                .chain(options("--foreign-dir", &global.foreign_dir))
                .chain(options("--plugin-dir", &global.plugin_dir))
                .chain(options("--touched", &global.touched))
                .collect(),
        }
    }

    /// The command `words`, such as `check`, for the files that this run found.
    pub(crate) fn command(&self, words: &str) -> String {
        spell(self.place.iter().chain(&self.scan).map(String::as_str), words)
    }

    /// The command `agents`, for those files and for the same session.
    pub(crate) fn agents(&self) -> String {
        self.command(&format!("agents {}", self.session.join(" ")))
    }

    /// Like [`command`](Self::command), with a `flag` that switches the foreign scan on.
    pub(crate) fn adding(&self, flag: &str, words: &str) -> String {
        let own = self.place.iter().chain(&self.scan).map(String::as_str);
        spell(own.filter(|own| ![flag, "--no-foreign"].contains(own)).chain([flag]), words)
    }

    /// The command `words`, which changes a setting and scans nothing.
    pub(crate) fn setting(&self, words: &str) -> String {
        spell(self.place.iter().map(String::as_str), words)
    }
}

/// The options come first, so that `words` may hold a `--`.
fn spell<'a>(options: impl Iterator<Item = &'a str>, words: &'a str) -> String {
    let all = ["chimera-interop"].into_iter().chain(options).chain([words]);
    Vec::from_iter(all).join(" ").trim_end().to_owned()
}

/// The `=` lets a value start with a dash, and keeps a screen from shortening it as a path.
fn options(
    flag: &str,
    values: impl IntoIterator<Item: AsRef<str>>,
) -> impl Iterator<Item = String> {
    values.into_iter().map(move |value| format!("{flag}={}", quote(value.as_ref())))
}

/// A name as the last word of a command.
pub(crate) fn operand(name: &str) -> String {
    format!("{}{}", if name.starts_with('-') { "-- " } else { "" }, quote(name))
}

fn quote(word: &str) -> Cow<'_, str> {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_.:/".contains(c));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or_default() }
}
