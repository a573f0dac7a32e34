//! Claude Code.

use super::ask_key::AskValue::{CommandLine, Mode, NamedItems, Servers};
use super::ask_key::key;
use super::row::{Commands, DirVariable, ForkKey, Paths, Row, by_platform};
use super::skill_rule::SkillRule::{Downloads, MaxDepth, OwnFolder};
use crate::AskKind::{AllowRule, PermissionMode, Program};

#[rustfmt::skip]
pub(super) const ROW: Row = Row {
    display_name: "Claude Code",
    project_folder: ".claude",
    user_folder: "~/.claude",
    managed_dir: Some(by_platform(
        r"C:\Program Files\ClaudeCode",
        "/Library/Application Support/ClaudeCode",
        "/etc/claude-code",
    )),
    variables: &[
        DirVariable {
            name: "CLAUDE_CODE_PLUGIN_CACHE_DIR",
            moves: "~/.claude/plugins",
            replaces: "~/.claude/plugins",
        },
        DirVariable { name: "CLAUDE_CONFIG_DIR", moves: "~/.claude", replaces: "~/.claude" },
    ],

    skills: Paths { project: &[".claude/skills"], user: &["~/.claude/skills"] },
    skill_rules: &[Downloads("synced"), OwnFolder, MaxDepth(1)],
    tested_version: None,
    keeps_namesakes: false,
    reads_parent_folders: true,
    ranks_home_first: true,

    commands: Some(Commands {
        dirs: Paths { project: &[".claude/commands"], user: &["~/.claude/commands"] },
        suffix: ".md",
        separator: Some(":"),
        are_skills: true,
        fork_keys: &[ForkKey::Word("context", "fork")],
    }),

    agents: Paths { project: &[".claude/agents"], user: &["~/.claude/agents"] },
    agent_suffix: None,
    // Its words are the canonical names.
    tool_names: &[],
    mcp_spelling: None,

    settings: Paths {
        project: &[".claude/settings.json", ".claude/settings.local.json"],
        user: &["~/.claude/settings.json"],
    },
    other_settings: &[".mcp.json"],
    plugin_files: &[".claude-plugin/plugin.json", "hooks/hooks.json", ".mcp.json", ".lsp.json"],
    extension_manifest: None,
    ask_keys: &[
        key(&["permissionMode"], PermissionMode, Mode),
        key(&["permissions", "defaultMode"], PermissionMode, Mode),
        key(&["permissions", "additionalDirectories"], AllowRule, NamedItems),
        key(&["enableAllProjectMcpServers"], AllowRule, NamedItems),
        key(&["enabledMcpjsonServers"], AllowRule, NamedItems),
        key(&["lspServers"], Program, Servers),
        key(&["statusLine"], Program, CommandLine),
        key(&["fileSuggestion"], Program, CommandLine),
        key(&["apiKeyHelper"], Program, CommandLine),
        key(&["otelHeadersHelper"], Program, CommandLine),
        key(&["awsAuthRefresh"], Program, CommandLine),
        key(&["awsCredentialExport"], Program, CommandLine),
    ],
};
