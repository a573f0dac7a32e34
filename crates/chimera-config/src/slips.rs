//! Settings that parse, but do nothing because of a slip. A lost denial must not be silent.

use chimera_model::{Code, Diagnostic, ToolRule};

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
