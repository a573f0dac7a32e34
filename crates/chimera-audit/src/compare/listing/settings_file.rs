//! Where in the owner's settings a key is to go.
//!
//! A table that is pasted a second time stops Codex, and in JSON it silently replaces the first,
//! with all that the owner had denied there. So a step names the table that the file already has.

use std::fmt;

use camino::Utf8PathBuf;
use chimera_model::Node;
use serde_json::Value;

use super::step::{Spot, Step};

/// One file of a harness's settings.
#[derive(Clone)]
pub(super) struct SettingsFile {
    pub(super) path: Utf8PathBuf,
    pub(super) tree: Node,
}

impl SettingsFile {
    /// The value of the key at `keys`, which is null if there is none.
    pub(super) fn at(&self, keys: &[&str]) -> &Node {
        keys.iter().fold(&self.tree, |node, &key| &node[key])
    }

    /// The step that gives `value` to the key at `keys`, and keeps all else.
    pub(super) fn set(&self, keys: &[&str], value: impl Into<Value>) -> Step {
        let (mut node, mut found) = (&self.tree, 0);
        while let Some(inner) = keys.get(found).and_then(|key| node.get(key)) {
            (node, found) = (inner, found + 1);
        }
        let (spot, text) = match self.path.extension() {
            Some("toml") => in_toml(keys, found, node, &value.into()),
            _ => in_json(keys, found, node, &value.into()),
        };
        Step::Set { file: self.path.clone(), spot, text }
    }

    /// The step that adds `text`, which may stand in the file any number of times.
    pub(super) fn append(&self, text: String) -> Step {
        Step::Set { file: self.path.clone(), spot: Spot::End, text }
    }
}

/// The file may hold credentials.
impl fmt::Debug for SettingsFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

/// The file has the first `found` of `keys`, which lead to `node`.
fn in_json(keys: &[&str], found: usize, node: &Node, value: &Value) -> (Spot, String) {
    let nest = |keys: &[&str], value: String| {
        let pairs = keys.iter().map(|&key| format!("{}: ", Value::from(key)));
        Vec::from_iter(pairs).join("{") + &value + &"}".repeat(keys.len().saturating_sub(1))
    };
    let (known, new) = keys.split_at(found);
    let text = nest(new, value.to_string());
    let Some(last) = known.last() else { return (Spot::End, text) };
    if !new.is_empty() && node.as_map().is_some() {
        return (Spot::EndOf(known.join(".")), text);
    }
    let value = match node.as_str() {
        _ if new.is_empty() => text,
        // OpenCode takes one word in place of a table, and it then holds for every key.
        Some(word) => format!("{{\"*\": {}, {text}}}", Value::from(word)),
        None => format!("{{{text}}}"),
    };
    (Spot::InPlaceOf(known.join(".")), nest(&[last], value))
}

fn in_toml(keys: &[&str], found: usize, node: &Node, value: &Value) -> (Spot, String) {
    let dotted = |keys: &[&str]| Vec::from_iter(keys.iter().map(|key| toml_key(key))).join(".");
    let (table, last) = keys.split_at(keys.len().saturating_sub(1));
    let text = format!("{} = {value}", dotted(last));
    // A table that holds only other tables has no heading yet, and may still get one.
    let is_table = |inner: &Node| inner.items().first().unwrap_or(inner).as_map().is_some();
    let has_heading =
        node.fields().next().is_none() || !node.fields().all(|(_, own)| is_table(own));
    if found == keys.len() {
        (Spot::InPlaceOf(dotted(keys)), text)
    } else if found == table.len() && has_heading {
        (Spot::EndOf(dotted(table)), text)
    } else {
        (Spot::End, format!("[{}]\n{text}", dotted(table)))
    }
}

fn toml_key(key: &str) -> String {
    let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { key.to_owned() } else { Value::from(key).to_string() }
}
