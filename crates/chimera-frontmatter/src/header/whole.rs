//! The whole header that a host gets: the text to keep, and how to read it when asked.

use chimera_model::{Header, Node};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::entry::Entry;
use super::yaml;

/// Separates mappings that were recovered one by one. No valid YAML holds it.
const SEPARATOR: &str = "\0";

/// A header that is valid YAML.
pub(crate) fn of_yaml(text: &str) -> Header {
    Header::new(text, |text| text.split(SEPARATOR).flat_map(yaml::parse_typed).collect())
}

/// A header that is not, as its `entries` were recovered.
pub(super) fn of_recovered(entries: &[Entry]) -> Header {
    let mappings: Vec<&str> =
        entries.iter().filter_map(|entry| entry.repaired.as_deref()).collect();
    of_yaml(&mappings.join(SEPARATOR))
}

/// A TOML file that has passed the guards of its dialect.
pub(crate) fn of_toml(text: &str) -> Header {
    Header::new(text, |text| {
        DeTable::parse(text).map(|table| fields(table.get_ref(), text)).unwrap_or_default()
    })
}

fn fields(table: &DeTable<'_>, file: &str) -> Vec<(Node, Node)> {
    let mut fields: Vec<_> = table.iter().collect();
    fields.sort_by_key(|(key, _)| key.span().start);
    let fields = fields.into_iter();
    fields.map(|(key, value)| (Node::Text(key.get_ref().to_string()), node(value, file))).collect()
}

fn node(value: &Spanned<DeValue<'_>>, file: &str) -> Node {
    let written = || file[value.span()].to_owned();
    match value.get_ref() {
        DeValue::Table(table) => Node::Map(fields(table, file)),
        DeValue::Array(items) => Node::List(items.iter().map(|item| node(item, file)).collect()),
        DeValue::String(text) => Node::Text(text.to_string()),
        DeValue::Boolean(on) => Node::Bool(*on, written()),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| Node::Text(written()), |number| Node::Integer(number, written())),
        DeValue::Float(number) => str::parse(number.as_str())
            .map_or_else(|_| Node::Text(written()), |number| Node::Float(number, written())),
        DeValue::Datetime(_) => Node::Text(written()),
    }
}
