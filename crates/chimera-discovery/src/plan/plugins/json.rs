//! Reading Claude Code's JSON files.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, FileSystem, is_too_dense};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Code, Diagnostic, Location, Origin, Scope, Source};
use serde_json::{Map, Value};

use crate::links;

pub(super) type Object = Map<String, Value>;

/// The origin of files in the owner's Claude folder, whose links may lead anywhere.
pub(crate) fn owners() -> Origin {
    Origin::new(Scope::User, Source::native("~/.claude"))
}

/// Reads the files that describe plugins, and keeps what it has to report.
pub(crate) struct Reader<'a> {
    pub(super) fs: &'a dyn FileSystem,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Every file that was looked for.
    pub(super) consulted: Vec<Utf8PathBuf>,
    /// The name of each plugin that is known but not active, and why it is not.
    pub(super) inactive: Vec<(String, String)>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(fs: &'a dyn FileSystem) -> Reader<'a> {
        Reader { fs, diagnostics: Vec::new(), consulted: Vec::new(), inactive: Vec::new() }
    }

    pub(super) fn keep_off(&mut self, name: &str, why: impl Into<String>) {
        self.inactive.push((name.to_owned(), why.into()));
    }

    /// Reads a JSON object; a missing file is an empty one. A bad file is
    /// reported with `outcome`, which says what that leads to, and gives `None`.
    pub(crate) fn object(
        &mut self,
        path: &Utf8Path,
        origin: &Origin,
        outcome: &str,
    ) -> Option<Object> {
        self.consulted.push(path.to_owned());
        if links::is_missing(self.fs, path, origin) {
            return Some(Object::new());
        }
        let bytes = match links::read(self.fs, path, origin, SETTINGS_BYTES) {
            Ok(bytes) => bytes,
            Err(cause) => return self.invalid(path, cause.problem(), outcome),
        };
        let decoded = Decoded::new(&bytes);
        let text = decoded.as_str();
        if is_too_dense(text) {
            return self.invalid(path, "it holds too many values to parse safely", outcome);
        }
        match serde_json::from_str(text) {
            Ok(Value::Object(object)) => Some(object),
            Ok(_) => self.invalid(path, "it is not a JSON object", outcome),
            Err(_) if text.trim().is_empty() => Some(Object::new()),
            Err(error) => {
                let message = error.to_string();
                let cause = message.split(" at line ").next().unwrap_or_default();
                let line_start: usize = text
                    .split_inclusive('\n')
                    .take(error.line().saturating_sub(1))
                    .map(str::len)
                    .sum();
                let at = line_start + error.column().saturating_sub(1);
                let diagnostic = problem(path, &format!("it is not valid JSON ({cause})"), outcome);
                self.diagnostics.push(diagnostic.with_location(Location::new(text, at..at + 1)));
                None
            }
        }
    }

    /// Reports a bad file, and gives `None`.
    pub(super) fn invalid<T>(&mut self, path: &Utf8Path, cause: &str, outcome: &str) -> Option<T> {
        self.diagnostics.push(problem(path, cause, outcome));
        None
    }
}

fn problem(path: &Utf8Path, cause: &str, outcome: &str) -> Diagnostic {
    Diagnostic::new(Code::PluginFileInvalid, format!("{cause}, so {outcome}")).with_path(path)
}
