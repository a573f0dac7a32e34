//! What to do about a key, in words that lose no restriction when they are followed.

use super::entry::Entry;
use super::schema::{Key, Shape};

/// Keys that give something in some harness: tools, memory, hooks, servers or fewer prompts.
const GRANTING_KEYS: [&str; 5] =
    ["allowed-tools", "memory", "hooks", "mcpServers", "permissionMode"];

/// For `entry`, which is one of `entries` and was meant as `key`.
pub(crate) fn respell(entry: &Entry, key: &Key, entries: &[Entry]) -> String {
    let name = key.name;
    let is_copy = |other: &Entry| other.is(name) && !std::ptr::eq(other, entry);
    if GRANTING_KEYS.contains(&name) && !entry.is_one_of(&["plan"]) {
        format!("did you mean `{name}`, which can grant more?")
    } else if entries.iter().any(is_copy) {
        // A key that is written twice makes some harnesses ignore the whole header.
        merge(key)
    } else {
        format!("write `{name}`")
    }
}

/// For a `key` that has several entries.
pub(super) fn merge(key: &Key) -> String {
    let content = match key.shape {
        Shape::Allowance => ", with only what every copy allows",
        Shape::Denial => ", with all that any copy forbids",
        _ => "; if it restricts, keep the narrower value",
    };
    format!("write `{}` once{content}", key.name)
}

/// For invalid YAML that was recovered as `entries`, unless quotes would mend it.
///
/// Quotes would turn a list or a map into text, which its harness then refuses or ignores.
pub(super) fn mend_structure(entries: &[Entry]) -> Option<String> {
    let Some(entry) = entries.iter().find(|entry| entry.recovered) else {
        return Some("write each key as `key: value`, all indented alike".to_owned());
    };
    let is_text = entry.key.is_none_or(|key| !key.restricts() && key.shape != Shape::Nested);
    (!is_text).then(|| {
        format!(
            "mend the brackets, quotes or indentation of `{}`, and keep all its items",
            entry.written
        )
    })
}
