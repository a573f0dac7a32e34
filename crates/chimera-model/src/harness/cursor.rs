//! Cursor.

use super::ask_key::AskValue::NamedItems;
use super::ask_key::key;
use super::row::{Commands, Paths, Row};
use super::skill_rule::SkillRule::Has;
use crate::AskKind::AllowRule;

#[rustfmt::skip]
pub(super) const ROW: Row = Row {
    display_name: "Cursor",
    project_folder: ".cursor",
    user_folder: "~/.cursor",
    managed_dir: None,
    variables: &[],

    skills: Paths {
        project: &[".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"],
        user: &["~/.agents/skills", "~/.cursor/skills", "~/.claude/skills", "~/.codex/skills"],
    },
    skill_rules: &[Has("name"), Has("description")],
    tested_version: None,
    keeps_namesakes: false,
    reads_parent_folders: true,
    ranks_home_first: false,

    commands: Some(Commands {
        dirs: Paths { project: &[".cursor/commands"], user: &["~/.cursor/commands"] },
        suffix: ".md",
        separator: None,
        are_skills: false,
        fork_keys: &[],
    }),

    agents: Paths { project: &[".cursor/agents"], user: &["~/.cursor/agents"] },
    agent_suffix: None,
    tool_names: &[
        (&["shell", "run_terminal_cmd"], &["Bash", "PowerShell"]),
        (&["StrReplace", "search_replace"], &["Edit"]),
    ],
    mcp_spelling: None,

    settings: Paths { project: &[], user: &[] },
    other_settings: &[
        ".cursor/hooks.json", ".cursor/mcp.json", ".cursor/cli.json", ".cursor/permissions.json",
    ],
    plugin_files: &[".cursor-plugin/plugin.json", "mcp.json"],
    extension_manifest: None,
    ask_keys: &[
        key(&["terminalAllowlist"], AllowRule, NamedItems),
        key(&["mcpAllowlist"], AllowRule, NamedItems),
    ],
};
