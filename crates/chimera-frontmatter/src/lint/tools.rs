//! Names in a tool list that no known tool has.

use std::ops::Range;

use chimera_model::{CanonicalTool, Code, Diagnostic, Header, ToolRule, Vocabulary, text};

use crate::dialect::Dialect;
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
            (None, _) if !knows_all => continue,
            (_, Some(nearest)) => unknown.with_remedy(format!("did you mean `{nearest}`?")),
            (_, None) => unknown,
        };
        report.push(&place(name, header, lists), diagnostic);
    }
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
