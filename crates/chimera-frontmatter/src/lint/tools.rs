//! Names in a tool list that no known tool has.

use std::ops::Range;

use chimera_model::{CanonicalTool, Code, Diagnostic, Harness, ToolRule, Vocabulary, text};

use crate::dialect::Dialect;
use crate::header::{ParsedHeader, lines};
use crate::parsed::Report;

pub(super) fn check<'a>(
    rules: impl Iterator<Item = &'a ToolRule>,
    dialect: &Dialect,
    header: Option<&ParsedHeader>,
    report: &mut Report<'_>,
) {
    // Other harnesses have tools of their own that are not all known here.
    let knows_all = matches!(dialect.harness(), None | Some(Harness::Claude));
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
        report.push(&find(name, header, report.text()), diagnostic);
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
    text::near(name, own.chain(shared.iter().flat_map(|it| it.names()))).first().copied()
}

/// Where `name` stands in a list of tools. A description may hold the same word.
fn find(name: &str, header: Option<&ParsedHeader>, file: &str) -> Range<usize> {
    let mut keys: Vec<(usize, &str)> = match header {
        Some(header) => header
            .entries
            .iter()
            .map(|entry| (entry.span.start, entry.key.map_or("", |key| key.name)))
            .collect(),
        None => lines(file, 0..file.len())
            .filter_map(|line| Some((line.start, line.key()?.key)))
            .collect(),
    };
    keys.sort_unstable();
    let ends = keys.iter().skip(1).map(|(start, _)| *start).chain([file.len()]);
    let lists = keys.iter().zip(ends).filter(|((_, key), _)| key.to_lowercase().ends_with("tools"));
    let mut lists = lists.map(|((start, _), end)| *start..end).peekable();
    let fallback = lists.peek().cloned().unwrap_or_default();
    let is_part = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let mut places = lists.flat_map(|list| {
        let found = file[list.clone()].match_indices(name);
        found.map(move |(at, _)| list.start + at..list.start + at + name.len())
    });
    let is_item = |place: &Range<usize>| {
        let after = &file[place.end..];
        !file[..place.start].ends_with(is_part) && !after.starts_with(|c| is_part(c) || c == ':')
    };
    places.find(is_item).unwrap_or(fallback)
}
