//! Reading manifests, marketplaces and install records, which Claude Code takes only as strict JSON.

use std::cell::LazyCell;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileSystem, links};
use chimera_model::{Code, Diagnostic, Location, Name, Origin, Scope, Source};
use jsonc_parser::common::Ranged;
use jsonc_parser::parse_to_ast;
use serde_json::{Map, Value};

use crate::files::document;

pub(super) type Object = Map<String, Value>;

/// Locating a problem searches the file, so those after this many get no line.
const MOST_LOCATED: usize = 200;

/// A JSON object, with the text that it was read from.
#[derive(Debug)]
pub struct JsonFile {
    /// Where it is.
    pub path: Utf8PathBuf,
    /// What it holds.
    pub object: Object,
    text: String,
}

impl JsonFile {
    /// Whether it has no text at all.
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Puts each problem at its JSON pointer or, if nothing is there, at the nearest value above.
    pub fn place(
        &self,
        problems: impl IntoIterator<Item = (String, Diagnostic)>,
    ) -> Vec<Diagnostic> {
        let tree = LazyCell::new(|| {
            let parsed = parse_to_ast(&self.text, &Default::default(), &Default::default());
            parsed.ok().and_then(|parsed| parsed.value)
        });
        let place = |(count, (pointer, problem)): (usize, (String, Diagnostic))| {
            let problem = problem.with_path(&*self.path);
            let Some(mut node) = tree.as_ref().filter(|_| count < MOST_LOCATED) else {
                return problem;
            };
            for step in pointer.split('/').skip(1) {
                let field = || Some(&node.as_object()?.get(step)?.value);
                let item = || node.as_array()?.elements.get(step.parse::<usize>().ok()?);
                let Some(child) = field().or_else(item) else { break };
                node = child;
            }
            problem.with_location(Location::new(&self.text, node.start()..node.end()))
        };
        problems.into_iter().enumerate().map(place).collect()
    }
}

/// The origin of files in the owner's Claude folder, whose links may lead anywhere.
pub(super) fn owners() -> Origin {
    Origin::new(Scope::User, Source::native("~/.claude"))
}

/// Reads the files that describe plugins, and keeps what it has to report.
#[derive(Debug)]
pub struct PluginFiles<'a> {
    pub(super) fs: &'a dyn FileSystem,
    /// The problems so far.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was looked for.
    pub(super) consulted: Vec<Utf8PathBuf>,
    /// The name of each plugin that is known but not active, and why it is not.
    pub(super) inactive: Vec<(String, String)>,
    /// The name of each installed plugin that a repository may have switched off.
    pub(super) reserved_prefixes: Vec<Name>,
}

impl<'a> PluginFiles<'a> {
    /// Has read nothing yet.
    pub fn new(fs: &'a dyn FileSystem) -> PluginFiles<'a> {
        let (diagnostics, consulted, inactive, reserved_prefixes) = Default::default();
        PluginFiles { fs, diagnostics, consulted, inactive, reserved_prefixes }
    }

    pub(super) fn keep_off(&mut self, name: &str, why: impl Into<String>) {
        self.inactive.push((name.to_owned(), why.into()));
    }

    /// Reads a JSON object; a missing file is an empty one. A bad file is
    /// reported with `outcome`, which says what that leads to, and gives `None`.
    pub fn object(&mut self, path: &Utf8Path, origin: &Origin, outcome: &str) -> Option<Object> {
        self.consulted.push(path.to_owned());
        if links::is_missing(self.fs, path, origin) {
            return Some(Object::new());
        }
        self.read(path, origin, outcome).map(|file| file.object)
    }

    /// As [`object`](Self::object), but it keeps the text, and a missing file gives `None`.
    pub fn file(&mut self, path: &Utf8Path, origin: &Origin, outcome: &str) -> Option<JsonFile> {
        if links::is_missing(self.fs, path, origin) {
            None
        } else {
            self.read(path, origin, outcome)
        }
    }

    fn read(&mut self, path: &Utf8Path, origin: &Origin, outcome: &str) -> Option<JsonFile> {
        let text = match document::text(self.fs, path, origin) {
            Ok(text) => text,
            Err(cause) => return self.invalid(path, &cause, outcome),
        };
        let object = match serde_json::from_str(&text) {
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
                self.diagnostics.push(diagnostic.with_location(Location::new(&text, at..at + 1)));
                None
            }
        }?;
        Some(JsonFile { path: path.to_owned(), object, text })
    }

    /// Reports a bad file, and gives `None`.
    pub fn invalid<T>(&mut self, path: &Utf8Path, cause: &str, outcome: &str) -> Option<T> {
        self.diagnostics.push(problem(path, cause, outcome));
        None
    }
}

fn problem(path: &Utf8Path, cause: &str, outcome: &str) -> Diagnostic {
    Diagnostic::new(Code::PluginFileInvalid, format!("{cause}, so {outcome}")).with_path(path)
}
