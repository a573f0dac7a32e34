//! What looks like a restriction, and was not applied as one, puts the agent in plan mode.
//!
//! This runs last, over whatever the dialect and the common keys have left in the header.

use chimera_model::{Agent, CanonicalTool, Code, Node, ToolRule, text};

use super::wording::{is_idle, limits_in_other_words, means_something_else};
use crate::dialect::{AgentFile, Dialect, KEYS};
use crate::header::{
    Entry, Key, Schema, fold, is_restriction_value, same_key, speaks_of_restriction,
};
use crate::parsed::MOST_PER_CODE;

pub(super) fn apply(agent: Agent, file: &AgentFile<'_, '_>, dialect: &Dialect) -> Agent {
    let entries = file.header.entries.iter().filter(|entry| is_in_doubt(entry, dialect));
    // Plan mode alone would leave a read-only tool that a line such as `WebFetch: deny` withholds.
    let withheld = entries.clone().filter(|entry| withholds_a_tool(entry, dialect));
    let denied = withheld.map(|entry| dialect.translate(ToolRule::named(&entry.written)));
    let mut agent = agent.with_denied(denied);
    let lines = file.header.doubts.iter().filter(|&span| {
        let pair = file.report.text()[span.clone()].split_once(':');
        !pair.is_some_and(|(key, value)| means_something_else(key.trim(), &[value]))
    });
    let spans = entries.map(|entry| &entry.span).chain(lines);
    for span in spans.take(MOST_PER_CODE) {
        let line = file.report.text()[span.clone()].lines().next().unwrap_or_default();
        let problem = format!(
            "`{}` looks like a restriction but cannot be applied, so the agent is read-only",
            text::shorten(line, 40)
        );
        let note = file.report.locate(span, Code::RestrictionIgnored, problem);
        agent = agent.with_plan_mode().with_note(note.with_remedy(dialect.how_to_restrict));
    }
    agent
}

fn is_in_doubt(entry: &Entry, dialect: &Dialect) -> bool {
    match entry.key {
        // Each restriction that was applied has been taken, so a dialect has forgotten this one.
        Some(key) => key.restricts(),
        // A dialect clears the key to say that it has another meaning, as Codex's `[tools]` has.
        None if dialect.schema.keys().any(|key| key.name == entry.written) => false,
        None => {
            is_worded_as_a_limit(entry, dialect)
                || restricts_elsewhere(entry)
                || withholds_a_tool(entry, dialect)
                || switches_a_tool_on(entry)
                || asks_for_read_only(entry)
                || wraps_a_restriction(entry, dialect)
        }
    }
}

/// A key such as `tool_policy` or `can_write`, unless its value takes nothing away.
fn is_worded_as_a_limit(entry: &Entry, dialect: &Dialect) -> bool {
    (speaks_of_restriction(&entry.written) || limits_in_other_words(entry, dialect))
        && !is_idle(entry)
        && !means_something_else(&entry.written, &entry.items().unwrap_or_default())
}

/// Another harness's key or a slip for one, as in `disable: true` or `alowedTols: Read`.
fn restricts_elsewhere(entry: &Entry) -> bool {
    let theirs = Dialect::harnesses().iter().flat_map(|dialect| dialect.schema.keys());
    let mut keys = theirs.filter(|key| !KEYS.contains(key)).chain(KEYS);
    let is_off =
        fold(&entry.written).starts_with("disable") && entry.value.as_switch() == Some(false);
    !is_off && keys.any(|key| key.restricts() && key.slips_to(&entry.written).is_some())
}

/// A line of a map of tools that has lost its indentation, as in `bash: deny`.
fn withholds_a_tool(entry: &Entry, dialect: &Dialect) -> bool {
    let denies = entry.is_one_of(&["deny", "denied", "ask", "disabled", "blocked", "forbidden"]);
    if dialect.knows_tool(&entry.written) {
        return denies || entry.value.as_switch() == Some(false);
    }
    // Another harness's word may be a plain one here, as in `list: false`.
    denies && CanonicalTool::named_elsewhere(&entry.written).next().is_some()
}

/// The same for `Bash: true`. A harness's own names, such as `search`, are too often plain words.
fn switches_a_tool_on(entry: &Entry) -> bool {
    // With `agent: true`, a file only says what it is.
    entry.written != "agent"
        && entry.value.as_switch() == Some(true)
        && ToolRule::named(&entry.written).is_known()
}

/// The right value under the wrong key, as in `access: read-only` or `mode: plan`.
fn asks_for_read_only(entry: &Entry) -> bool {
    let value = fold(entry.value.as_str().unwrap_or_default());
    value == "readonly" || (value == "plan" && same_key(&entry.written, "mode"))
}

/// A restriction one level down, as in `security: {readonly: true}`.
fn wraps_a_restriction(entry: &Entry, dialect: &Dialect) -> bool {
    // A host's keys only rename the common ones. A harness's, such as `disabled`, have other uses.
    let restricts = |name: &str| {
        let restricts_in = |schema: Schema| schema.find(name).is_some_and(Key::restricts);
        restricts_in(Schema(&[KEYS]))
            || (dialect.harness().is_none() && restricts_in(dialect.schema))
    };
    let is_its_value = |text: &str| {
        is_restriction_value(text) || text.split(',').all(|name| dialect.knows_tool(name.trim()))
    };
    entry.value.fields().any(|(name, value)| {
        restricts(name) && value.items().first().and_then(Node::as_str).is_some_and(is_its_value)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::header::ParsedHeader;
    use crate::parsed::Report;

    #[test]
    fn a_known_restriction_that_no_dialect_took_is_in_doubt() {
        let (text, dialect) = ("tools: Read\nmodel: opus\n", Dialect::claude());
        let header =
            ParsedHeader::parse(0..text.len(), dialect.schema, &mut Report::new(text, None));
        let entries = header.unwrap().entries;
        assert!(is_in_doubt(&entries[0], dialect) && !is_in_doubt(&entries[1], dialect));
    }
}
