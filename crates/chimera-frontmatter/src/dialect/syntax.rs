//! Agent files that are all header: YAML, JSON and TOML.

use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic};

use super::file::AgentFile;
use crate::header::{Entry, Header, review, toml_header, whole, yaml};
use crate::parsed::Report;

/// How a dialect's files are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// A YAML header between two `---`, and then the instructions.
    #[default]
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
pub(super) fn yaml(file: &mut AgentFile<'_, '_>) -> Result<(), Diagnostic> {
    let text = whole_text(file.report)?;
    if text.trim_start().starts_with('{') {
        return json(file);
    }
    let start = if text.starts_with("---\n") { "---\n".len() } else { 0 };
    let header = Header::parse(start..text.len(), file.schema, file.report)?;
    set_entries(file, header)
}

/// Reads a JSON object as the file's header. Recovery goes by lines, so it cannot mend JSON.
pub(super) fn json(file: &mut AgentFile<'_, '_>) -> Result<(), Diagnostic> {
    let text = whole_text(file.report)?;
    let mapping = yaml::parse(text).map_err(|error| match error {
        yaml::Error::TooComplex => Diagnostic::new(Code::HeaderTooComplex, "it nests too deeply"),
        yaml::Error::Invalid { at, cause } => {
            let problem = format!("it cannot be read as a JSON object: {cause}");
            file.report.refusal(&(at..text.len()), Code::JsonInvalid, problem)
        }
    })?;
    let mut start = 0;
    let entries = mapping.into_iter().map(|(written, value)| {
        let quoted = format!("\"{written}\"");
        // A miss ends the search, which would otherwise take quadratic time.
        start = text[start..].find(&quoted).map_or(text.len(), |at| start + at);
        let span = start..text.len().min(start + quoted.len());
        Entry {
            key: file.schema.find(&written),
            written,
            value,
            span,
            recovered: false,
            repaired: None,
        }
    });
    let header =
        Header { entries: entries.collect(), doubts: Vec::new(), whole: whole::of_yaml(text) };
    review(&header.entries, file.report);
    set_entries(file, header)
}

/// Reads a TOML file's top-level keys as its header.
pub(super) fn toml(file: &mut AgentFile<'_, '_>, prompt: &str) -> Result<(), Diagnostic> {
    let header = toml_header(file.schema, prompt, file.report)?;
    set_entries(file, header)
}

/// A file with no keys would otherwise be an agent with every tool.
fn set_entries(file: &mut AgentFile<'_, '_>, header: Header) -> Result<(), Diagnostic> {
    if header.entries.is_empty() {
        let empty = Diagnostic::new(Code::FieldMissing, "it has no keys");
        return Err(empty.with_remedy("write it or remove it"));
    }
    file.set_header(header);
    Ok(())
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
