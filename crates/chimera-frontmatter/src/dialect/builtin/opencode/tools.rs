//! OpenCode's built-in permissions, and the tools that each covers.

use crate::dialect::{ToolNames, canonical};

/// Each permission's own name comes first, then its aliases.
pub(super) const NAMES: ToolNames = &[
    (&["read"], &["Read", "NotebookRead"]),
    (&["glob"], &["Glob"]),
    (&["list"], &["LS"]),
    (&["grep"], &["Grep"]),
    // In OpenCode, all of these are the one `edit` permission.
    (&["edit", "write", "patch", "apply_patch", "multiedit"], &["Edit", "Write", "NotebookEdit"]),
    (&["bash", "shell"], &["Bash", "PowerShell", "Monitor"]),
    (&["task", "subagent"], &["Agent"]),
    (&["skill"], &["Skill"]),
    (&["webfetch"], &["WebFetch"]),
    (&["websearch"], &["WebSearch"]),
    (&["todowrite"], &["TodoWrite"]),
    (&["lsp"], &["LSP"]),
    (&["question"], &["AskUserQuestion"]),
];

/// The tools of the built-in permission `action`.
pub(super) fn permission(action: &str) -> Option<&'static [&'static str]> {
    canonical(NAMES, action)
}
