//! A TOML file as a header.

use chimera_fs::is_too_dense;
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Header, Node};

use super::entry::Entry;
use super::parse::ParsedHeader;
use super::schema::{Schema, same_key};
use crate::parsed::Report;
use crate::syntax::toml;

/// The top-level keys of a TOML file, whose instructions are under the key `prompt`.
pub(crate) fn read(
    schema: Schema,
    prompt: &str,
    report: &mut Report<'_>,
) -> Result<ParsedHeader, Diagnostic> {
    let whole = parse(report, prompt)?;
    let entries = whole.entries().iter().map(|(key, value)| entry(schema, key, value)).collect();
    Ok(ParsedHeader::new(entries, whole, report))
}

pub(crate) fn entry(schema: Schema, key: &Node, value: &Node) -> Entry {
    let span = key.span().start..value.span().end.max(key.span().end);
    Entry::new(schema, key.written(), value.clone(), span)
}

/// Parses a TOML file, in which all but the key `prompt` must fit in a header.
pub(crate) fn parse(report: &Report<'_>, prompt: &str) -> Result<Header, Diagnostic> {
    let text = report.text();
    let too_large = || {
        Diagnostic::new(Code::HeaderTooLarge, "its keys besides the instructions are over 64 KiB")
            .with_remedy("remove some that restrict nothing")
    };
    if is_too_dense(text) {
        return Err(too_large());
    }
    let table = toml::parse(text).map_err(|error| {
        let problem = format!("it is not valid TOML: {}", error.cause);
        report.locate(&error.span, Code::TomlInvalid, problem)
    })?;
    let prompts =
        table.fields().filter(|(key, value)| same_key(key, prompt) && value.as_text().is_some());
    if text.len() - prompts.map(|(_, value)| value.span().len()).sum::<usize>() > HEADER_BYTES {
        return Err(too_large());
    }
    Ok(Header::new(text.into(), table))
}
