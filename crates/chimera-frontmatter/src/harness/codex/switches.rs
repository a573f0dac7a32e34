//! The keys of Codex's settings that switch a tool off.

use crate::header::same_key;

/// The tools that the key `name` of the table `parent` switches.
///
/// A key typed at the end of a file lands in the last table, so most count at any depth.
pub(super) fn switched_by(parent: Option<&str>, name: &str) -> Option<&'static [&'static str]> {
    let is = |key| same_key(key, name);
    if is("shell_tool") {
        Some(&["Bash", "PowerShell", "Monitor"])
    } else if is("web_search") || is("web_search_request") {
        Some(&["WebSearch"])
    } else if is("multi_agent") || is("collab") || (parent == Some("agents") && is("enabled")) {
        Some(&["Agent"])
    } else {
        None
    }
}
