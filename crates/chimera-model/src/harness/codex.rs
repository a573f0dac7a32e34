//! Codex.

use super::ask_key::AskValue::{CommandLine, Dependencies, Mode};
use super::ask_key::key;
use super::row::{DirVariable, Paths, Row};
use super::skill_rule::SkillRule::{Has, MaxChars, MaxDepth, NotHidden, NotLinked, PlainUtf8};
use crate::AskKind::{McpServer, PermissionMode, Program};

#[rustfmt::skip]
pub(super) const ROW: Row = Row {
    display_name: "Codex",
    project_folder: ".codex",
    user_folder: "~/.codex",
    managed_dir: None,
    variables: &[DirVariable { name: "CODEX_HOME", moves: "~/.codex", replaces: "~/.codex" }],

    skills: Paths {
        project: &[".agents/skills", ".codex/skills"],
        user: &["~/.codex/skills", "~/.agents/skills"],
    },
    skill_rules: &[
        MaxDepth(6), NotHidden, NotLinked, PlainUtf8, MaxChars("name", 64), Has("description"),
    ],
    tested_version: Some("0.177.3"),
    keeps_namesakes: true,
    reads_parent_folders: true,
    ranks_home_first: false,

    // Codex no longer reads its custom prompts.
    commands: None,

    agents: Paths { project: &[".codex/agents"], user: &["~/.codex/agents"] },
    agent_suffix: None,
    tool_names: &[
        (&["shell", "shell_command", "local_shell", "exec_command", "unified_exec"], &["Bash", "PowerShell"]),
        (&["apply_patch"], &["Edit", "Write"]),
        (&["update_plan"], &["TodoWrite"]),
        (&["spawn_agent"], &["Agent"]),
    ],
    mcp_spelling: None,

    settings: Paths { project: &[".codex/config.toml"], user: &["~/.codex/config.toml"] },
    other_settings: &[".codex/hooks.json", ".codex/rules/"],
    plugin_files: &[".codex-plugin/plugin.json"],
    extension_manifest: None,
    ask_keys: &[
        key(&["sandbox_mode"], PermissionMode, Mode),
        key(&["default_permissions"], PermissionMode, Mode),
        key(&["approval_policy"], PermissionMode, Mode),
        key(&["notify"], Program, CommandLine),
        key(&["dependencies", "tools"], McpServer, Dependencies),
    ],
};
