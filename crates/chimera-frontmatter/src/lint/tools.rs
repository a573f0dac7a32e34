//! Names in a tool list that no known tool has.

use std::ops::Range;

use chimera_model::{CanonicalTool, Code, Diagnostic, Header, Skill, ToolRule, Vocabulary, text};

use crate::dialect::Dialect;
use crate::header::slips;
use crate::parsed::Report;

/// Checks the `rules` that `header` has under the keys `lists`.
pub(super) fn check<'a>(
    rules: impl Iterator<Item = &'a ToolRule>,
    dialect: &Dialect,
    header: &Header,
    lists: [&str; 2],
    report: &mut Report<'_>,
) {
    let knows_all = dialect.knows_all_tools;
    for rule in rules.filter(|rule| !rule.is_known()) {
        if !report.has_room_for(Code::ToolUnknown) {
            return;
        }
        let name = rule.name();
        let unknown = Diagnostic::new(Code::ToolUnknown, format!("`{name}` is not a known tool"));
        let translated = CanonicalTool::named_elsewhere(name).next().filter(|_| knows_all);
        let meant = translated.map(CanonicalTool::as_str).or_else(|| nearest_in(dialect, name));
        let diagnostic = match (rule.nearest_known(), meant) {
            (Some("*"), _) => unknown.with_remedy("did you mean `\"*\"`, which is every tool?"),
            _ if !knows_all && !is_close_slip(rule) => continue,
            (_, Some(nearest)) => unknown.with_remedy(format!("did you mean `{nearest}`?")),
            (_, None) => unknown,
        };
        report.push(&place(name, header, lists), diagnostic);
    }
}

/// The entries of a skill's `allowed-tools` that are meant as Claude Code's tools.
///
/// A skill may be written for any harness, whose own names it then lists. So a name counts only if
/// it is a slip, or if it is spelled as Claude Code's are and stands among them.
pub(super) fn held_to_claude(skill: &Skill) -> impl Iterator<Item = &ToolRule> {
    let rules = skill.allowed_tools();
    let is_claudes = |rule: &&ToolRule| rule.is_known() && is_capitalised(rule.name());
    // The editor's `Azure MCP/docs` reads as two names, of which the first looks like Claude Code's.
    let is_for_claude = 2 * rules.iter().filter(is_claudes).count() >= rules.len()
        && !rules.iter().any(|rule| rule.name().contains('/'));
    rules.iter().filter(move |rule| {
        let name = rule.name();
        let is_meant = match CanonicalTool::named_elsewhere(name).next() {
            _ if is_capitalised(name) && is_for_claude => true,
            Some(_) => false,
            None => is_close_slip(rule),
        };
        // A command is only ever its own harness's.
        skill.harness().is_some() || (is_meant && name.chars().all(char::is_alphanumeric))
    })
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// Where not all tools are known, `codesearch` is more likely one of those than `ToolSearch`.
fn is_close_slip(rule: &ToolRule) -> bool {
    rule.nearest_known().is_some_and(|known| known == "*" || slips(rule.name(), known).is_some())
}

/// The tool that `name` may be a slip for, among those that the dialect's own harness accepts.
fn nearest_in(dialect: &Dialect, name: &str) -> Option<&'static str> {
    let own = dialect.own_tool_names();
    let shared = match dialect.harness() {
        None => Vocabulary::ALL,
        Some(_) if dialect.tool_names.is_empty() => &[Vocabulary::Claude],
        Some(_) => &[],
    };
    text::near(name, own.chain(shared.iter().flat_map(|vocabulary| vocabulary.names())))
        .first()
        .copied()
}

/// Where `name` first stands in the `lists`, or else the first of those.
fn place(name: &str, header: &Header, lists: [&str; 2]) -> Range<usize> {
    let found = lists.iter().filter_map(|list| header.find(list, name));
    let entries = lists.iter().flat_map(|list| header.entries_for(list));
    let whole = entries.map(|(key, value)| key.span().start..value.span().end);
    let first = found.min_by_key(|span| span.start).or_else(|| whole.min_by_key(|span| span.start));
    first.unwrap_or_default()
}
