//! Settings that parse, but do nothing because of a slip. A lost denial must not be silent.

use chimera_model::{Code, Diagnostic, ToolRule, text};
use toml::de::DeValue;

use crate::key::normalize;
use crate::{Key, SettingValue};

/// Looking for slips is slow, and a larger file was not typed by hand.
pub(crate) const LARGEST_FILE: usize = 64 * 1024;

/// Warns of each name in a tool list that is nearly a known one. Any other may be the host's.
pub(crate) fn in_tool_list(key: &Key, value: &SettingValue) -> Vec<Diagnostic> {
    if !key.is_tool_list() {
        return Vec::new();
    }
    let rules = ToolRule::parse_list(&value.list().unwrap_or_default().join(","));
    let slip = |rule: &ToolRule| {
        let remedy = format!("did you mean `{}`?", rule.nearest_known()?);
        let problem = format!("`{}` in `{key}` is not a known tool", rule.name());
        Some(Diagnostic::new(Code::ToolUnknown, problem).with_remedy(remedy))
    };
    rules.iter().flatten().filter_map(slip).collect()
}

/// Warns if the top-level `name` is a setting, or a misspelled table that holds one.
///
/// Anything else outside the library's tables is another tool's.
pub(crate) fn outside_tables(name: &str, value: &DeValue<'_>) -> Option<Diagnostic> {
    let is_meant = |key: &Key| match (&key.path()[..], value.as_table()) {
        ([_, leaf], None) => *leaf == name,
        ([table, leaf], Some(entries)) => {
            !text::near(name, [*table]).is_empty()
                && entries.keys().any(|own| normalize(own.get_ref()) == *leaf)
        }
        _ => false,
    };
    Key::fixed().find(is_meant).map(|key| {
        let path = key.path();
        let problem = format!("`{}` is outside `[{}]`, so it has no effect", path[1], path[0]);
        let remedy = format!("write it under a `[{}]` line", path[0]);
        Diagnostic::new(Code::SettingUnknown, problem).with_remedy(remedy)
    })
}
