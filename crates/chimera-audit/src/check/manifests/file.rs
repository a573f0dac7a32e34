//! A JSON file as one harness reads it.

use std::cmp::Reverse;
use std::ops::Range;

use camino::Utf8Path;
use chimera_discovery::steps::document::Readings;
use chimera_frontmatter::{DocumentError, DocumentSyntax, parse_document};
use chimera_fs::{ByteOrderMark, Decoded, FileSystem, links};
use chimera_model::limits::SETTINGS_BYTES;
use chimera_model::{Code, Location, Node, Origin};

use super::judge::Fault;
use super::rules::{Parser, Rules};
use super::shape::Outcome;

/// Locating a fault counts the lines above it, so those after this many get no line.
const MOST_LOCATED: usize = 200;

pub(super) struct Reading {
    text: String,
    /// What it holds, unless that cannot be told.
    pub(super) object: Option<Node>,
    faults: Vec<Fault>,
}

impl Reading {
    /// Reads the file at `path`. What keeps the harness from doing so has this `outcome`.
    pub(super) fn of(
        fs: &dyn FileSystem,
        path: &Utf8Path,
        origin: &Origin,
        rules: &Rules,
        outcome: Outcome,
    ) -> Reading {
        let mut faults = Vec::new();
        let mut fault = |span, cause: &str, remedy| {
            let codes = (Code::PluginFileInvalid, Code::ManifestIgnored);
            let diagnostic = rules.verdict(outcome, codes, cause).with_remedy(remedy);
            faults.push(Fault { span, cause: cause.to_owned(), diagnostic });
        };
        let bytes = links::read(fs, path, origin, SETTINGS_BYTES);
        let bytes = bytes.map_err(|cause| cause.problem().to_owned());
        match bytes.as_ref().ok().and_then(|bytes| Decoded::new(bytes).mark()) {
            None => {}
            Some(ByteOrderMark::Utf8) if rules.parser == Parser::SkipsMark => {}
            Some(ByteOrderMark::Utf8) => {
                fault(0..1, "it starts with a byte-order mark", "save it as UTF-8 without one");
            }
            Some(_) => fault(0..1, "it is saved as UTF-16", "save it as UTF-8"),
        }
        let (object, text) = match bytes.and_then(|bytes| Readings::of(&bytes, path)) {
            Ok(Readings { text, .. }) => (parse(&text), text),
            Err(cause) => (Err((0..0, cause)), String::new()),
        };
        let mut object = object.map_err(|(span, cause)| fault(span, &cause, "mend the file")).ok();
        if rules.parser != Parser::RefusesRepeats {
            object.iter_mut().for_each(Node::sort_keys);
        }
        Reading { text, object, faults }
    }

    /// Its own faults and `more`, each at its line.
    pub(super) fn locate(&mut self, more: Vec<Fault>) -> Vec<Fault> {
        let mut faults = Vec::from_iter(self.faults.drain(..).chain(more));
        faults.sort_by_key(|fault| Reverse(fault.diagnostic.severity()));
        let located = if self.text.trim_start().is_empty() { 0 } else { MOST_LOCATED };
        for Fault { span, diagnostic, .. } in faults.iter_mut().take(located) {
            let location = Location::new(&self.text, span.clone()).with_credentials_masked();
            *diagnostic = diagnostic.clone().with_location(location);
        }
        faults
    }
}

fn parse(text: &str) -> Result<Node, (Range<usize>, String)> {
    match parse_document(text, DocumentSyntax::Json) {
        Ok(object) if object.is_null() => {
            Err((0..0, "it is empty, which is not valid JSON".into()))
        }
        Ok(object) => Ok(object),
        Err(DocumentError::Invalid { span, cause, .. }) => {
            Err((span.start..span.start + 1, format!("it is not valid JSON ({cause})")))
        }
        Err(error) => Err((0..1, error.to_string())),
    }
}
