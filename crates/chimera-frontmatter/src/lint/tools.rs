//! Names in a tool list that no known tool has.

use chimera_model::{Code, Diagnostic, ToolRule};

use crate::parsed::Report;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unknown {
    Always,
    IfNearlyKnown,
}

pub(super) fn check<'a>(
    rules: impl Iterator<Item = &'a ToolRule>,
    report_if: Unknown,
    report: &mut Report<'_>,
) {
    for rule in rules {
        let name = rule.name();
        if rule.is_known() {
            continue;
        } else if !report.has_room_for(Code::ToolUnknown) {
            return;
        }
        let unknown = Diagnostic::new(Code::ToolUnknown, format!("`{name}` is not a known tool"));
        let diagnostic = match rule.nearest_known() {
            Some(nearest) => unknown.with_remedy(format!("did you mean `{nearest}`?")),
            None if report_if == Unknown::Always => unknown,
            None => continue,
        };
        let file = report.text();
        let list = file.find("ools").unwrap_or(0);
        let is_whole = |&(at, _): &(usize, &str)| {
            !file[..list + at].ends_with(char::is_alphanumeric)
                && !file[list + at + name.len()..].starts_with(char::is_alphanumeric)
        };
        let at = file[list..].match_indices(name).find(is_whole).map_or(list, |(at, _)| list + at);
        report.push(&(at..at + name.len()), diagnostic);
    }
}
