//! TOML.

use chimera_model::{Node, ScalarKind};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{Fault, SyntaxError};

/// Parses a document, which is always a map.
pub(crate) fn parse(text: &str) -> Result<Node, SyntaxError> {
    if chimera_fs::is_too_deep_toml(text) {
        return Err(SyntaxError::too_complex());
    }
    match DeTable::parse(text) {
        Ok(table) => Ok(Node::map(pairs(table.get_ref()), 0..text.len())),
        Err(error) => {
            let span = error.span().unwrap_or_default();
            Err(SyntaxError::new(Fault::Malformed, span, error.message()))
        }
    }
}

fn pairs(table: &DeTable<'_>) -> Vec<(Node, Node)> {
    let mut pairs = Vec::with_capacity(table.len());
    for (key, value) in table {
        pairs.push((Node::scalar(ScalarKind::Text, key.get_ref(), key.span()), node(value)));
    }
    // The parser sorts the keys by name.
    pairs.sort_by_key(|(key, _)| key.span().start);
    pairs
}

/// A number loses its `_`, and a date is in its usual form. Stored approvals hash these texts.
fn node(value: &Spanned<DeValue<'_>>) -> Node {
    let span = value.span();
    match value.get_ref() {
        DeValue::Table(table) => Node::map(pairs(table), span),
        DeValue::Array(items) => Node::list(items.iter().map(node).collect(), span),
        DeValue::String(text) => Node::scalar(ScalarKind::Text, text, span),
        DeValue::Boolean(is_on) => Node::scalar(ScalarKind::Bool, &is_on.to_string(), span),
        DeValue::Integer(number) => Node::scalar(ScalarKind::Integer, &number.to_string(), span),
        DeValue::Float(number) => Node::scalar(ScalarKind::Float, &number.to_string(), span),
        DeValue::Datetime(when) => Node::scalar(ScalarKind::Text, &when.to_string(), span),
    }
}
