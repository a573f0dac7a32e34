//! OpenCode.

use super::ask_key::AskValue::{Allowed, LaunchedServers, NamedItems};
use super::ask_key::key;
use super::row::{Commands, DirVariable, ForkKey, McpSpelling, Paths, Row, by_platform};
use super::skill_rule::SkillRule::{Has, NotUtf16, Text};
use crate::AskKind::{AllowRule, Hook, McpServer, Program};

#[rustfmt::skip]
pub(super) const ROW: Row = Row {
    display_name: "OpenCode",
    project_folder: ".opencode",
    user_folder: "~/.config/opencode",
    managed_dir: Some(by_platform(
        r"C:\ProgramData\opencode",
        "/Library/Application Support/opencode",
        "/etc/opencode",
    )),
    variables: &[
        DirVariable { name: "XDG_CONFIG_HOME", moves: "~/.config", replaces: "~/.config" },
    ],

    skills: Paths {
        project: &[".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills"],
        user: &[
            "~/.config/opencode/skills", "~/.config/opencode/skill",
            "~/.agents/skills", "~/.claude/skills",
        ],
    },
    skill_rules: &[NotUtf16, Has("name"), Text("name"), Text("description")],
    tested_version: Some("1.19.5"),
    keeps_namesakes: false,
    reads_parent_folders: true,
    ranks_home_first: false,

    commands: Some(Commands {
        dirs: Paths {
            project: &[".opencode/commands", ".opencode/command"],
            user: &["~/.config/opencode/commands", "~/.config/opencode/command"],
        },
        suffix: ".md",
        separator: Some("/"),
        are_skills: false,
        fork_keys: &[ForkKey::Flag("subtask"), ForkKey::Flag("subagent")],
    }),

    agents: Paths {
        project: &[".opencode/agents", ".opencode/agent"],
        user: &["~/.config/opencode/agents", "~/.config/opencode/agent"],
    },
    agent_suffix: None,
    // Each permission's own name comes first, then its aliases.
    tool_names: &[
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
    ],
    mcp_spelling: Some(McpSpelling { prefix: "", separator: "_" }),

    settings: Paths {
        project: &[
            "opencode.json", "opencode.jsonc",
            ".opencode/opencode.json", ".opencode/opencode.jsonc",
        ],
        user: &[
            "~/.config/opencode/config.json",
            "~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc",
            "~/.opencode/opencode.json", "~/.opencode/opencode.jsonc",
        ],
    },
    other_settings: &[".opencode/plugins/", ".opencode/plugin/"],
    plugin_files: &[],
    extension_manifest: None,
    ask_keys: &[
        key(&["mcp"], McpServer, LaunchedServers),
        key(&["permission"], AllowRule, Allowed("allow")),
        key(&["agent"], AllowRule, Allowed("allow")),
        key(&["plugin"], Hook, NamedItems),
        key(&["lsp"], Program, LaunchedServers),
        key(&["formatter"], Program, LaunchedServers),
    ],
};
