//! The restrictions in a `config.toml` that is not valid TOML.
//!
//! Each statement is parsed alone, so that a fault costs only its own, and a key that is written
//! twice loses neither value.

use chimera_fs::Decoded;
use toml::de::DeTable;

use crate::chain::Chain;
use crate::key::normalize;
use crate::misplaced::{self, Table};
use crate::{Key, Layer};

/// Narrows the settings by all that can be read of `file`, and by what the rest may have said.
pub(crate) fn narrow(chain: &mut Chain, file: &Decoded<'_>, layer: &Layer) {
    let mut table = Table::Top;
    for statement in statements(file.as_str()) {
        let (parsed, errors) = DeTable::parse_recoverable(statement);
        let is_heading = statement.trim_start().starts_with('[');
        if is_heading {
            table = Table::Top;
        }
        for (written, value) in parsed.get_ref() {
            if table == Table::Top && !value.get_ref().is_table() {
                chain.lose_table(&normalize(written.get_ref()));
            }
            for meant in misplaced::settings_in(table, written, value.get_ref()) {
                chain.restrict(&meant, file, layer);
            }
        }
        if errors.is_empty() {
            let heading = parsed.get_ref().keys().next().filter(|_| is_heading);
            table = heading.map_or(table, |name| Table::named(name.get_ref()));
            continue;
        }
        for key in settings_lost_with(statement, table) {
            chain.narrow(&key);
        }
        // Such a line may have been a heading, so the keys below it may be anyone's.
        if is_heading || code_of(statement).any(|line| !line.contains('=')) {
            table = Table::Unknown;
        }
    }
}

/// The lines of `statement` that hold more than a comment, without their comments.
fn code_of(statement: &str) -> impl Iterator<Item = &str> {
    let lines = statement.lines().filter_map(|line| line.split('#').next());
    lines.filter(|line| !line.trim().is_empty())
}

/// `text`, cut before each line that starts a heading or a key.
pub(crate) fn statements(text: &str) -> Vec<&str> {
    let mut statements = Vec::new();
    let (mut start, mut end) = (0, 0);
    for line in text.split_inclusive('\n') {
        let is_quoted_key = |c: char| "\"'".contains(c) && line.contains('=');
        if line
            .trim_start()
            .starts_with(|c: char| c == '[' || c.is_alphabetic() || is_quoted_key(c))
        {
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
    let code = code_of(statement);
    let words =
        code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)));
    let named: Vec<Key> = words.flat_map(|word| table.settings_meant_by(word)).collect();
    if named.is_empty() { Key::fixed().filter(|key| table.holds(key)).collect() } else { named }
}
