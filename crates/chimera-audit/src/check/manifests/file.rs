//! A JSON file that is read once, however many harnesses judge it.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use camino::Utf8Path;
use chimera_discovery::steps::document::Readings;
use chimera_frontmatter::{DocumentError, DocumentSyntax, parse_document};
use chimera_fs::{ByteOrderMark, Decoded, FileSystem, links};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Code, Diagnostic, Location, Node, Origin};

use super::judge::Fault;
use super::rules::Rules;
use super::shape::Outcome;

/// Locating a fault counts the lines above it, so those after this many get no line.
const MOST_LOCATED: usize = 200;

pub(super) struct JudgedFile {
    text: String,
    mark: Option<ByteOrderMark>,
    /// What it holds, or why that cannot be told.
    object: Result<Rc<Node>, (Range<usize>, String)>,
    pub(super) faults: Vec<Fault>,
}

impl JudgedFile {
    pub(super) fn read(fs: &dyn FileSystem, path: &Utf8Path, origin: &Origin) -> JudgedFile {
        let bytes = links::read(fs, path, origin, SETTINGS_BYTES);
        let bytes = bytes.map_err(|cause| cause.problem().to_owned());
        let mark = bytes.as_ref().ok().and_then(|bytes| Decoded::new(bytes).mark());
        let (object, text) = match bytes.and_then(|bytes| Readings::of(&bytes, path)) {
            Ok(Readings { text, .. }) => (parse(&text), text),
            Err(cause) => (Err((0..0, cause)), String::new()),
        };
        JudgedFile { text, mark, object, faults: Vec::new() }
    }

    /// What it holds. If the harness cannot read that, it has this `outcome`.
    pub(super) fn open(&mut self, rules: &Rules, outcome: Outcome) -> Option<Rc<Node>> {
        let mut fault = |span, cause: &str, remedy| {
            let codes = (Code::PluginFileInvalid, Code::ManifestIgnored);
            let diagnostic = rules.verdict(outcome, codes, cause).with_remedy(remedy);
            self.faults.push(Fault { span, cause: cause.to_owned(), diagnostic });
        };
        match self.mark {
            None => {}
            Some(ByteOrderMark::Utf8) if rules.skips_utf8_mark => {}
            Some(ByteOrderMark::Utf8) => {
                fault(0..1, "it starts with a byte-order mark", "save it as UTF-8 without one");
            }
            Some(_) => fault(0..1, "it is saved as UTF-16", "save it as UTF-8"),
        }
        let object = self.object.as_ref();
        object
            .inspect_err(|(span, cause)| fault(span.clone(), cause, "mend the file"))
            .ok()
            .cloned()
    }

    /// Its faults. Of those that several harnesses share, the gravest is given.
    pub(super) fn diagnostics(mut self, path: &Utf8Path) -> Vec<Diagnostic> {
        self.faults.sort_by_key(|fault| std::cmp::Reverse(fault.diagnostic.severity()));
        let (mut seen, mut found) = (HashSet::new(), Vec::new());
        for Fault { span, cause, diagnostic } in self.faults {
            if !seen.insert((span.clone(), cause)) {
                continue;
            }
            let mut diagnostic = diagnostic.with_path(path);
            if found.len() < MOST_LOCATED && !self.text.trim_start().is_empty() {
                let location = Location::new(&self.text, span).with_credentials_masked();
                diagnostic = diagnostic.with_location(location);
            }
            found.push(diagnostic);
        }
        found
    }
}

fn parse(text: &str) -> Result<Rc<Node>, (Range<usize>, String)> {
    match parse_document(text, DocumentSyntax::Json) {
        Ok(object) if object.is_null() => {
            Err((0..0, "it is empty, which is not valid JSON".into()))
        }
        Ok(mut object) => {
            object.sort_keys();
            Ok(Rc::new(object))
        }
        Err(DocumentError::Invalid { span, cause, .. }) => {
            Err((span.start..span.start + 1, format!("it is not valid JSON ({cause})")))
        }
        Err(error) => Err((0..1, error.to_string())),
    }
}
