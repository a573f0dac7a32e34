//! How a host's files may be written, and reading those that are all YAML or JSON.

use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic};

use crate::header::{Entry, ParsedHeader, Schema, whole, yaml};
use crate::parsed::Report;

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
    /// One JSON object of up to 64 KiB.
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
        return json(schema, report);
    }
    let start = if text.starts_with("---\n") { "---\n".len() } else { 0 };
    ParsedHeader::parse(start..text.len(), schema, report)
}

/// Reads a JSON object as the file's header. Recovery goes by lines, so it cannot mend JSON.
pub(super) fn json(schema: Schema, report: &mut Report<'_>) -> Result<ParsedHeader, Diagnostic> {
    let text = whole_text(report)?;
    let mapping = yaml::parse(text).map_err(|error| match error {
        yaml::Error::TooComplex => Diagnostic::new(Code::HeaderTooComplex, "it nests too deeply"),
        yaml::Error::Invalid { at, cause } => {
            let problem = format!("it cannot be read as a JSON object: {cause}");
            report.locate(&(at..text.len()), Code::JsonInvalid, problem)
        }
    })?;
    let mut start = 0;
    let entries = mapping.into_iter().map(|(written, value)| {
        let quoted = format!("\"{written}\"");
        // A miss ends the search, which would otherwise take quadratic time.
        start = text[start..].find(&quoted).map_or(text.len(), |at| start + at);
        Entry::new(schema, written, value, start..text.len().min(start + quoted.len()))
    });
    Ok(ParsedHeader::new(entries.collect(), whole::of_yaml(text), report))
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
