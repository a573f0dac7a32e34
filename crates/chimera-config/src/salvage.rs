//! The restrictions in a `config.toml` that is not valid TOML.
//!
//! Each statement is parsed alone, so that a fault costs only its own, and a key that is written
//! twice loses neither value.

use toml::de::DeTable;

use crate::chain::Chain;
use crate::misplaced::{self, Meant, Table};
use crate::value::{convert, readable_items};
use crate::{Key, Layer};

/// Narrows the settings by all that can be read of `text`, and by what the rest may have said.
pub(crate) fn narrow(chain: &mut Chain, text: &str, layer: &Layer) {
    let mut table = Table::Top;
    for statement in statements(text) {
        let (parsed, errors) = DeTable::parse_recoverable(statement);
        let is_heading = statement.trim_start().starts_with('[');
        if errors.is_empty() && is_heading {
            let name = parsed.get_ref().keys().next();
            table = name.map_or(Table::Top, |name| Table::named(name.get_ref()));
            continue;
        }
        for (written, value) in parsed.get_ref() {
            for Meant { key, value, .. } in misplaced::settings_in(table, written, value.get_ref())
            {
                if chain.settings.tighten(&key, &convert(value), layer.clone()).is_err() {
                    chain.settings.tighten(&key, &readable_items(value), layer.clone()).ok();
                    chain.narrow(&key);
                }
            }
        }
        if errors.is_empty() {
            continue;
        }
        if is_heading {
            table = Table::Top;
        }
        settings_lost_with(statement, table).iter().for_each(|key| chain.narrow(key));
        // This may have been a heading, so the keys below it may be anyone's.
        if !statement.contains('=') {
            table = Table::Top;
        }
    }
}

/// `text`, cut before each line that starts a heading or a key.
pub(crate) fn statements(text: &str) -> Vec<&str> {
    let mut statements = Vec::new();
    let (mut start, mut end) = (0, 0);
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with(|c: char| c == '[' || c.is_alphabetic()) {
            statements.push(&text[start..end]);
            start = end;
        }
        end += line.len();
    }
    statements.push(&text[start..]);
    statements
}

/// The settings that a broken statement names, or else all those of its table.
fn settings_lost_with(statement: &str, table: Table) -> Vec<Key> {
    let code = statement.lines().filter_map(|line| line.split('#').next());
    let words =
        code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)));
    let named: Vec<Key> = words.flat_map(|word| table.settings_meant_by(word)).collect();
    if named.is_empty() { Key::fixed().filter(|key| table.holds(key)).collect() } else { named }
}
