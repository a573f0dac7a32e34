//! Reading manifests, marketplaces and install records, which Claude Code takes only as strict JSON.

use std::ops::Range;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::{DocumentError, DocumentSyntax, parse_document};
use chimera_fs::{FileSystem, links};
use chimera_model::{Code, Diagnostic, Location, Name, Node, Origin, Scope, Source};

use crate::files::document;

/// Locating a problem counts the lines above it, so those after this many get no line.
const MOST_LOCATED: usize = 200;

/// A JSON object, with the text that it was read from.
#[derive(Debug)]
pub struct JsonFile {
    /// Where it is.
    pub path: Utf8PathBuf,
    /// What it holds, with its keys [sorted](Node::sort_keys). This is null if the file is blank.
    pub object: Node,
    text: String,
}

impl JsonFile {
    /// Puts each problem at its span of this file.
    pub fn place(
        &self,
        problems: impl IntoIterator<Item = (Range<usize>, Diagnostic)>,
    ) -> Vec<Diagnostic> {
        let mut placed = Vec::new();
        for (span, problem) in problems {
            let mut problem = problem.with_path(&*self.path);
            if placed.len() < MOST_LOCATED && !self.object.is_null() {
                problem = problem.with_location(Location::new(&self.text, span));
            }
            placed.push(problem);
        }
        placed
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

    /// Reads a JSON object; a missing file is null. A bad file is
    /// reported with `outcome`, which says what that leads to, and gives `None`.
    pub fn object(&mut self, path: &Utf8Path, origin: &Origin, outcome: &str) -> Option<Node> {
        self.consulted.push(path.to_owned());
        if links::is_missing(self.fs, path, origin) {
            return Some(Node::default());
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
        match parse_document(&text, DocumentSyntax::Json) {
            Ok(mut object) => {
                object.sort_keys();
                Some(JsonFile { path: path.to_owned(), object, text })
            }
            Err(DocumentError::Invalid { span, cause, .. }) => {
                let diagnostic = problem(path, &format!("it is not valid JSON ({cause})"), outcome);
                let start = Location::new(&text, span.start..span.start + 1);
                self.diagnostics.push(diagnostic.with_location(start));
                None
            }
            Err(error) => self.invalid(path, &error.to_string(), outcome),
        }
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
