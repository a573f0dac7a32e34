//! A TOML file as a header.

use chimera_fs::is_too_dense;
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Value};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::entry::Entry;
use super::parse::ParsedHeader;
use super::schema::{Schema, same_key};
use super::whole;
use crate::parsed::Report;

/// The top-level keys of a TOML file, whose instructions are under the key `prompt`.
pub(crate) fn read(
    schema: Schema,
    prompt: &str,
    report: &mut Report<'_>,
) -> Result<ParsedHeader, Diagnostic> {
    let table = parse(report, prompt)?;
    Ok(header(table.iter().map(|(name, value)| entry(schema, name, value)).collect(), report))
}

/// The header of the report's file, which has these `entries` in any order.
pub(crate) fn header(mut entries: Vec<Entry>, report: &mut Report<'_>) -> ParsedHeader {
    entries.sort_by_key(|entry| entry.span.start);
    ParsedHeader::new(entries, whole::of_toml(report.text()), report)
}

pub(crate) fn entry(
    schema: Schema,
    name: &Spanned<DeString<'_>>,
    value: &Spanned<DeValue<'_>>,
) -> Entry {
    let span = name.span().start..value.span().end.max(name.span().end);
    Entry::new(schema, name.get_ref().to_string(), toml_value(value), span)
}

/// Parses a TOML file, in which all but the key `prompt` must fit in a header.
pub(crate) fn parse<'a>(report: &Report<'a>, prompt: &str) -> Result<DeTable<'a>, Diagnostic> {
    let text = report.text();
    let too_large = || {
        Diagnostic::new(Code::HeaderTooLarge, "its keys besides the instructions are over 64 KiB")
            .with_remedy("remove some that restrict nothing")
    };
    if is_too_dense(text) {
        return Err(too_large());
    }
    let table = DeTable::parse(text).map(Spanned::into_inner).map_err(|error| {
        let problem = format!("it is not valid TOML: {}", error.message());
        report.locate(&error.span().unwrap_or_default(), Code::TomlInvalid, problem)
    })?;
    let prompts = table
        .iter()
        .filter(|(key, value)| same_key(key.get_ref(), prompt) && value.get_ref().is_str());
    if text.len() - prompts.map(|(_, value)| value.span().len()).sum::<usize>() > HEADER_BYTES {
        return Err(too_large());
    }
    Ok(table)
}

fn toml_value(value: &Spanned<DeValue<'_>>) -> Value {
    Value::Text(match value.get_ref() {
        DeValue::Array(items) => return Value::List(items.iter().map(toml_value).collect()),
        DeValue::Table(table) => {
            let fields = table.iter().map(|(key, it)| (key.get_ref().to_string(), toml_value(it)));
            return Value::Map(fields.collect());
        }
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(on) => on.to_string(),
        DeValue::Datetime(when) => when.to_string(),
    })
}
