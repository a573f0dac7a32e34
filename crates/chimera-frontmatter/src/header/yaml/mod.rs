//! YAML as a list of keys and values, with every scalar kept as text.

mod full;
mod plain;
mod strict;
mod typed;

pub(crate) use full::{Error, Mapping};
pub(crate) use strict::{Fields, Yaml, parse_strict};
pub(crate) use typed::parse_typed;

/// `text` as a scalar that YAML reads back unchanged, and that no guard takes for nesting.
pub(crate) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '['
            | '{'
            | ..' '
            | '\u{7F}'..='\u{9F}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{FEFF}'
            | '\u{FFFE}'
            | '\u{FFFF}' => {
                quoted.push_str(&format!("\\u{:04X}", u32::from(c)));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// Parses a mapping. Duplicate keys and `<<` are kept as written.
pub(crate) fn parse(text: &str) -> Result<Mapping, Error> {
    plain::parse(text).map_or_else(|| full::parse(text), Ok)
}
