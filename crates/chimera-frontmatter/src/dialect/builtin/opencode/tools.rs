//! OpenCode's built-in permissions, and the tools that each covers.

/// Each permission's own name comes first, then its aliases.
pub(super) const NAMES: &[(&[&str], &[&str])] = &[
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
    let mut rows = NAMES.iter();
    rows.find(|(own, _)| own.iter().any(|own| own.eq_ignore_ascii_case(action))).map(|row| row.1)
}
