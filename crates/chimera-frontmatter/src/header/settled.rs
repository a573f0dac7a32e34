//! The one value that all copies of a restriction add up to, for a host's own types.

use chimera_model::{InvalidToolList, Node, ScalarKind, ToolRule};

use super::entry::Entry;
use super::recover::tool_list;
use super::schema::{Key, MANUAL_ONLY, Schema, Shape};
use super::warn::nested_duplicate;
use crate::syntax::line::MERGE;

const DENIAL_LISTS: [&str; 2] = ["disallowedTools", "disallowed-tools"];
/// Each restricts when it is on.
const SWITCHES: [&str; 4] = [MANUAL_ONLY.name, "readonly", "disable", "disabled"];

/// Each restriction among `entries`, under its proper name and under each that the file gives it.
pub(super) fn restrictions(entries: &[Entry], schema: Schema) -> Vec<(String, Node)> {
    let mut fields = Vec::new();
    if !entries.iter().any(|entry| entry.key.is_some_and(Key::restricts) || entry.written == MERGE)
    {
        return fields;
    }
    for key in schema.keys().filter(|key| key.restricts() && key.name != MERGE) {
        // A merge that is still there could not be made, and may have held any restriction.
        let is_copy = |entry: &&Entry| entry.key == Some(key) || entry.written == MERGE;
        let copies: Vec<&Entry> = entries.iter().filter(is_copy).collect();
        let Some(first) = copies.first() else { continue };
        let value = settle(key, &copies).unwrap_or_else(|| {
            let text = first.value.as_str().unwrap_or_default();
            Node::scalar(ScalarKind::Unreadable, text, first.value.span())
        });
        // A host's dialect may have a name of its own for the key.
        let proper = schema.find(&first.written).filter(|found| found.name != MERGE).unwrap_or(key);
        let mut names: Vec<&str> = copies.iter().map(|copy| copy.written.as_str()).collect();
        names.retain(|name| *name != MERGE);
        names.push(proper.name);
        names.sort_unstable();
        names.dedup();
        fields.extend(names.into_iter().map(|name| (name.to_owned(), value.clone())));
    }
    fields
}

/// Gives `None` if no one value says all that the `copies` do.
fn settle(key: &Key, copies: &[&Entry]) -> Option<Node> {
    let first = copies[0];
    if SWITCHES.contains(&key.name) {
        let is_on = copies.iter().any(|copy| copy.value.as_switch() != Some(false));
        return Some(Node::scalar(ScalarKind::Bool, &is_on.to_string(), first.value.span()));
    }
    let is_sound = copies.iter().all(|copy| !copy.recovered)
        && copies[1..].iter().all(|copy| copy.value.to_value() == first.value.to_value())
        && nested_duplicate(&first.value).is_none();
    if key.shape == Shape::Allowance {
        let lists =
            copies.iter().map(|copy| rules(copy, tool_list::allowances).unwrap_or_default());
        let allowed = lists.reduce(in_both).unwrap_or_default();
        // A host would take a blank value for no list at all.
        let is_as_written = is_sound && !allowed.is_empty();
        return Some(if is_as_written { first.value.clone() } else { list_like(first, &allowed) });
    }
    if DENIAL_LISTS.contains(&key.name) {
        let lists = copies.iter().map(|copy| rules(copy, tool_list::denials));
        let denied = lists.collect::<Option<Vec<_>>>()?.concat();
        return Some(if is_sound { first.value.clone() } else { list_like(first, &denied) });
    }
    is_sound.then(|| first.value.clone())
}

fn rules(
    entry: &Entry,
    parse: fn(&str) -> Result<Vec<ToolRule>, InvalidToolList>,
) -> Option<Vec<ToolRule>> {
    let items = entry.items().filter(|_| entry.written != MERGE)?;
    parse(&items.join(", ")).ok()
}

/// The rules that both lists have. Two rules that only overlap are left out.
fn in_both(mut first: Vec<ToolRule>, second: Vec<ToolRule>) -> Vec<ToolRule> {
    let allows_all = |list: &[ToolRule]| list.contains(&ToolRule::named("*"));
    if allows_all(&first) {
        return second;
    }
    if !allows_all(&second) {
        first.retain(|rule| second.contains(rule));
    }
    first
}

/// `rules` as text if that is how `entry` has its own, and else as a list.
fn list_like(entry: &Entry, rules: &[ToolRule]) -> Node {
    let names: Vec<String> = rules.iter().map(ToString::to_string).collect();
    let text = |text: &str| Node::scalar(ScalarKind::Text, text, entry.value.span());
    if entry.value.as_str().is_some() && !entry.recovered && !names.is_empty() {
        text(&names.join(", "))
    } else {
        Node::list(names.iter().map(|name| text(name)).collect(), entry.value.span())
    }
}
