//! A TOML file as a header.

use chimera_fs::is_too_dense;
use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::entry::Entry;
use super::parse::Header;
use super::review::review;
use super::schema::{Schema, same_key};
use super::whole;
use crate::parsed::Report;

/// The top-level keys of a TOML file, whose instructions are under the key `prompt`.
pub(crate) fn toml_header(
    schema: Schema,
    prompt: &str,
    report: &mut Report<'_>,
) -> Result<Header, Diagnostic> {
    let table = toml_table(report, prompt)?;
    let entries = table.iter().map(|(name, value)| Entry {
        written: name.get_ref().to_string(),
        key: schema.find(name.get_ref()),
        value: toml_value(value),
        span: name.span().start..value.span().end.max(name.span().end),
        recovered: false,
        repaired: None,
    });
    let mut header = Header {
        entries: entries.collect(),
        doubts: Vec::new(),
        whole: whole::of_toml(report.text()),
    };
    header.entries.sort_by_key(|entry| entry.span.start);
    review(&header.entries, report);
    Ok(header)
}

/// Parses a TOML file, in which all but the key `prompt` must fit in a header.
pub(crate) fn toml_table<'a>(report: &Report<'a>, prompt: &str) -> Result<DeTable<'a>, Diagnostic> {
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
        report.refusal(&error.span().unwrap_or_default(), Code::TomlInvalid, problem)
    })?;
    let prompts = table
        .iter()
        .filter(|(key, value)| same_key(key.get_ref(), prompt) && value.get_ref().is_str());
    if text.len() - prompts.map(|(_, value)| value.span().len()).sum::<usize>() > HEADER_BYTES {
        return Err(too_large());
    }
    Ok(table)
}

pub(crate) fn toml_value(value: &Spanned<DeValue<'_>>) -> Value {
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
