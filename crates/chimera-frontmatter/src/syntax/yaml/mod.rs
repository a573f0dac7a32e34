//! YAML. `serde_yaml` is the authority on it, and no other folder uses that.
//!
//! [`plain`] is a shortcut for most headers, and [`full`] reads the rest within bounds.
//! [`strict`] reads as other programs do.

mod error;
mod full;
mod plain;
pub(crate) mod strict;

use std::ops::Range;
use std::sync::Arc;

use chimera_model::Node;

use super::error::SyntaxError;
pub(crate) use full::MAX_DEPTH;

/// Parses the mapping at `span` of `file`. Duplicate keys and `<<` are kept as written.
pub(crate) fn parse_at(file: &Arc<str>, span: Range<usize>) -> Result<Node, SyntaxError> {
    match plain::parse(file, span.clone()) {
        Some(map) => Ok(map),
        None => full::parse(file, span),
    }
}

/// Parses a text that is one mapping.
pub(crate) fn parse(text: &str) -> Result<Node, SyntaxError> {
    parse_at(&text.into(), 0..text.len())
}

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
