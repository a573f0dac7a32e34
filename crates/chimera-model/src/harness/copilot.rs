//! GitHub Copilot, on the command line and in VS Code.

use super::ask_key::AskValue::{Allowed, LaunchedServers};
use super::ask_key::key;
use super::row::{Commands, DirVariable, McpSpelling, Paths, Row, by_platform};
use super::skill_rule::SkillRule::{
    AsciiName, Bool, MaxBytes, MaxChars, MaxUtf16Units, NotHidden, NotNested, NotUtf16, Text,
    TextOrList, TextOrNull,
};
use crate::AskKind::{AllowRule, McpServer, PermissionMode};

#[rustfmt::skip]
pub(super) const ROW: Row = Row {
    display_name: "Copilot",
    project_folder: ".github",
    user_folder: "~/.copilot",
    managed_dir: None,
    variables: &[DirVariable { name: "COPILOT_HOME", moves: "~/.copilot", replaces: "~/.copilot" }],

    skills: Paths {
        project: &[".github/skills", ".agents/skills", ".claude/skills"],
        user: &["~/.copilot/skills", "~/.agents/skills"],
    },
    skill_rules: &[
        NotHidden, NotNested, MaxBytes(1 << 20), NotUtf16,
        Text("name"), AsciiName, MaxChars("name", 64),
        Text("description"), MaxUtf16Units("description", 1024),
        TextOrNull("argument-hint"), TextOrList("allowed-tools"),
        Bool("user-invocable", false), Bool("disable-model-invocation", true),
    ],
    tested_version: Some("1.0.102"),
    keeps_namesakes: false,
    reads_parent_folders: true,
    ranks_home_first: false,

    commands: Some(Commands {
        dirs: Paths { project: &[".github/prompts"], user: &[VS_CODE_PROMPTS] },
        suffix: ".prompt.md",
        separator: None,
        are_skills: false,
        fork_keys: &[],
    }),

    agents: Paths { project: &[".github/agents"], user: &["~/.copilot/agents"] },
    agent_suffix: Some(".agent.md"),
    // Tools that only show the editor's state, or that run one kind of task, have no counterpart.
    // Mapping `runTests` to Bash would give far more than was asked for.
    tool_names: &[
        (&["read", "view", "readFile"], &["Read", "NotebookRead"]),
        (&["codebase"], &["Read", "Grep", "Glob"]),
        (&["usages"], &["Read", "Grep"]),
        (&["search"], &["Grep", "Glob", "LS"]),
        (&["textSearch"], &["Grep"]),
        (&["fileSearch", "listDirectory"], &["Glob", "LS"]),
        (&["edit", "editFiles"], &["Edit", "Write", "NotebookEdit"]),
        (&["create", "createFile"], &["Write"]),
        (&["editNotebook"], &["NotebookEdit"]),
        (&["execute", "shell", "powershell", "runCommands", "terminalCommand", "runInTerminal"], &["Bash", "PowerShell"]),
        (&["web"], &["WebFetch", "WebSearch"]),
        (&["fetch", "web_fetch"], &["WebFetch"]),
        (&["askQuestions", "ask_user"], &["AskUserQuestion"]),
        (&["todo", "todos", "update_todo"], &["TodoWrite"]),
        (&["agent", "custom-agent", "runSubagent"], &["Agent"]),
    ],
    mcp_spelling: Some(McpSpelling { prefix: "", separator: "/" }),

    settings: Paths {
        project: &[".github/copilot/settings.json", ".github/copilot/settings.local.json"],
        user: &["~/.copilot/settings.json"],
    },
    other_settings: &[
        ".github/hooks/", ".github/mcp.json", ".vscode/mcp.json", ".vscode/settings.json",
    ],
    plugin_files: &[".github/plugin/plugin.json", "plugin.json", "hooks.json"],
    extension_manifest: None,
    ask_keys: &[
        key(&["servers"], McpServer, LaunchedServers),
        key(&["mcp", "servers"], McpServer, LaunchedServers),
        key(&["chat.tools.autoApprove"], PermissionMode, Allowed("true")),
        key(&["chat.tools.global.autoApprove"], PermissionMode, Allowed("true")),
        key(&["chat.tools.terminal.autoApprove"], AllowRule, Allowed("true")),
    ],
};

const VS_CODE_PROMPTS: &str = by_platform(
    "~/AppData/Roaming/Code/User/prompts",
    "~/Library/Application Support/Code/User/prompts",
    "~/.config/Code/User/prompts",
);
