//! How a host's files may be written, and reading those that are all YAML or JSON.

use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Header, Node};

use crate::header::{Entry, ParsedHeader, Schema};
use crate::parsed::Report;
use crate::syntax::json::{self, Leniency};
use crate::syntax::{Fault, SyntaxError, yaml};

/// How a dialect's files are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// A YAML header between two `---`, and then the instructions.
    Markdown,
    /// One YAML mapping of up to 64 KiB. A broken one is recovered key by key.
    Yaml,
    /// One TOML table.
    Toml,
    /// One JSON object of up to 64 KiB. It may have comments and trailing commas.
    Json,
}

impl Syntax {
    pub(super) fn extension(self) -> &'static str {
        match self {
            Syntax::Markdown => "md",
            Syntax::Yaml => "yaml",
            Syntax::Toml => "toml",
            Syntax::Json => "json",
        }
    }
}

/// Reads a whole file of YAML as its header.
pub(super) fn yaml(schema: Schema, report: &mut Report<'_>) -> Result<ParsedHeader, Diagnostic> {
    let text = whole_text(report)?;
    if text.trim_start().starts_with('{') {
        let object = json::parse(text, Leniency::Strict).or_else(|_| yaml::parse(text));
        return of_object(object, schema, report);
    }
    let start = if text.starts_with("---\n") { "---\n".len() } else { 0 };
    ParsedHeader::parse(start..text.len(), schema, report)
}

/// Reads a JSON object as the file's header.
pub(super) fn json(schema: Schema, report: &mut Report<'_>) -> Result<ParsedHeader, Diagnostic> {
    of_object(json::parse(whole_text(report)?, Leniency::Loose), schema, report)
}

/// Recovery goes by lines, so it cannot mend a `{…}`.
fn of_object(
    object: Result<Node, SyntaxError>,
    schema: Schema,
    report: &mut Report<'_>,
) -> Result<ParsedHeader, Diagnostic> {
    let text = report.text();
    let object = object.and_then(check_object).map_err(|error| {
        if error.is_too_complex() {
            return Diagnostic::new(Code::HeaderTooComplex, "it nests too deeply");
        }
        let problem = format!("it cannot be read as a JSON object: {}", error.cause);
        report.locate(&(error.span.start..text.len()), Code::JsonInvalid, problem)
    })?;
    let whole = Header::new(text.into(), object);
    let entry =
        |(key, value): &(Node, Node)| Entry::new(schema, key.written(), value.clone(), key.span());
    Ok(ParsedHeader::new(whole.entries().iter().map(entry).collect(), whole, report))
}

fn check_object(root: Node) -> Result<Node, SyntaxError> {
    if depth(&root) > yaml::MAX_DEPTH {
        Err(SyntaxError::too_complex())
    } else if root.as_map().is_none() && !root.is_null() {
        Err(SyntaxError::new(Fault::WrongType, root.span(), "it is a list or a single value"))
    } else {
        Ok(root)
    }
}

fn depth(node: &Node) -> usize {
    let items = node.as_list().unwrap_or_default().iter();
    let inside = items.chain(node.fields().map(|(_, value)| value));
    inside.map(|child| 1 + depth(child)).max().unwrap_or(0)
}

fn whole_text<'a>(report: &Report<'a>) -> Result<&'a str, Diagnostic> {
    match report.text() {
        text if text.len() > HEADER_BYTES => {
            let problem = "the file is over the limit of 64 KiB";
            Err(Diagnostic::new(Code::FileTooLarge, problem))
        }
        text if text.contains('\0') => {
            Err(Diagnostic::new(Code::NotText, "the file holds binary data"))
        }
        text => Ok(text),
    }
}
