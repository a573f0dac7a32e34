//! Reading manifests, marketplaces and install records, which harnesses take only as strict JSON.

use std::collections::HashMap;
use std::ops::Range;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::{DocumentError, DocumentSyntax, parse_document};
use chimera_fs::{FileKind, FileSystem, is_clutter, links, list};
use chimera_model::{Code, Diagnostic, Location, Node, Origin, Scope, Source};

use super::install::Install;
use crate::catalog::idle::{IdleCause, IdlePlugin};
use crate::files::document;

pub(super) const LEFT_OUT: &str = "the plugin is left out";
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
                problem = problem
                    .with_location(Location::new(&self.text, span).with_credentials_masked());
            }
            placed.push(problem);
        }
        placed
    }
}

/// The entries of `marketplace`, of which the first keeps a name.
pub(super) fn entries_by_name(marketplace: &Node) -> HashMap<String, Node> {
    let entries = marketplace["plugins"].as_list().unwrap_or_default().iter().rev();
    entries.filter_map(|entry| Some((entry["name"].as_text()?.to_owned(), entry.clone()))).collect()
}

/// The origin of a harness's files in the home, whose links may lead anywhere.
pub(super) fn owners() -> Origin {
    Origin::new(Scope::User, Source::native("plugins"))
}

/// Reads the files that describe plugins, and keeps what it has to report.
#[derive(Debug)]
pub struct PluginFiles<'a> {
    pub(super) fs: &'a dyn FileSystem,
    /// The problems so far.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was looked for.
    pub(super) consulted: Vec<Utf8PathBuf>,
    /// The plugins that are known of, but not loaded.
    pub(super) idle: Vec<IdlePlugin>,
}

impl<'a> PluginFiles<'a> {
    /// Has read nothing yet.
    pub fn new(fs: &'a dyn FileSystem) -> PluginFiles<'a> {
        PluginFiles { fs, diagnostics: Vec::new(), consulted: Vec::new(), idle: Vec::new() }
    }

    pub(super) fn keep_off(&mut self, name: &str, cause: IdleCause, why: impl Into<String>) {
        self.idle.push(IdlePlugin { name: Some(name.to_owned()), cause, why: why.into() });
    }

    /// Notes that the harness may have plugins that nothing here tells of.
    pub(super) fn others_unknown(&mut self, why: impl Into<String>) {
        self.idle.push(IdlePlugin { name: None, cause: IdleCause::Unknown, why: why.into() });
    }

    /// What is installed if the harness's `record` cannot be read.
    pub(super) fn all_unknown(&mut self, record: &Utf8Path) -> Vec<Install> {
        self.others_unknown(format!("{record} cannot be read"));
        Vec::new()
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
            // A harness's own records may hold a token in any form, so their lines are not shown.
            Err(DocumentError::Invalid { span, cause, .. }) if !origin.scope().is_trusted() => {
                let diagnostic = problem(path, &format!("it is not valid JSON ({cause})"), outcome);
                let start = Location::new(&text, span.start..span.start + 1);
                self.diagnostics.push(diagnostic.with_location(start.with_credentials_masked()));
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

/// The folders, and the links that may lead to one, in the owner's folder `dir`.
pub(super) fn folders_in(dir: &Utf8Path, files: &mut PluginFiles<'_>) -> Vec<Utf8PathBuf> {
    files.consulted.push(dir.to_owned());
    if files.fs.is_missing(dir) {
        return Vec::new();
    }
    let found = list(files.fs, dir, 1, |_, name, kind| kind != FileKind::File && !is_clutter(name));
    files.diagnostics.extend(found.diagnostics);
    found.entries.into_iter().map(|(name, _)| dir.join(name)).collect()
}
