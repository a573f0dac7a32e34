//! Gemini CLI.

use super::ask_key::AskValue::{CommandLine, Items, Mode, PolicyRules};
use super::ask_key::key;
use super::row::{Commands, DirVariable, McpSpelling, Paths, Row, by_platform};
use super::skill_rule::SkillRule::{Has, MaxDepth, NotHidden, NotIn};
use crate::AskKind::{AllowRule, McpServer, PermissionMode, Program};

#[rustfmt::skip]
pub(super) const ROW: Row = Row {
    display_name: "Gemini CLI",
    project_folder: ".gemini",
    user_folder: "~/.gemini",
    managed_dir: Some(by_platform(
        r"C:\ProgramData\gemini-cli",
        "/Library/Application Support/GeminiCli",
        "/etc/gemini-cli",
    )),
    variables: &[DirVariable { name: "GEMINI_CLI_HOME", moves: "~/.gemini", replaces: "~" }],

    skills: Paths {
        project: &[".agents/skills", ".gemini/skills"],
        user: &["~/.agents/skills", "~/.gemini/skills"],
    },
    skill_rules: &[MaxDepth(1), NotHidden, NotIn("node_modules"), Has("name"), Has("description")],
    tested_version: Some("0.72.0"),
    keeps_namesakes: false,
    reads_parent_folders: false,
    ranks_home_first: false,

    commands: Some(Commands {
        dirs: Paths { project: &[".gemini/commands"], user: &["~/.gemini/commands"] },
        suffix: ".toml",
        separator: Some(":"),
        are_skills: false,
        fork_keys: &[],
    }),

    agents: Paths { project: &[".gemini/agents"], user: &["~/.gemini/agents"] },
    agent_suffix: None,
    tool_names: &[
        (&["read_file", "read_many_files"], &["Read"]),
        (&["glob", "list_directory"], &["Glob", "LS"]),
        (&["grep_search", "search_file_content"], &["Grep"]),
        (&["replace"], &["Edit"]),
        (&["write_file"], &["Write"]),
        (&["run_shell_command"], &["Bash"]),
        (&["web_fetch"], &["WebFetch"]),
        (&["google_web_search"], &["WebSearch"]),
        (&["write_todos"], &["TodoWrite"]),
        (&["activate_skill"], &["Skill"]),
        (&["ask_user"], &["AskUserQuestion"]),
        (&["list_mcp_resources"], &["ListMcpResourcesTool"]),
        (&["read_mcp_resource"], &["ReadMcpResourceTool"]),
        (&["enter_plan_mode"], &["EnterPlanMode"]),
        (&["exit_plan_mode"], &["ExitPlanMode"]),
    ],
    mcp_spelling: Some(McpSpelling { prefix: "mcp_", separator: "_" }),

    settings: Paths { project: &[".gemini/settings.json"], user: &["~/.gemini/settings.json"] },
    other_settings: &[".gemini/policies/"],
    plugin_files: &["gemini-extension.json"],
    extension_manifest: Some("gemini-extension.json"),
    ask_keys: &[
        key(&["tools", "allowed"], AllowRule, Items),
        key(&["general", "defaultApprovalMode"], PermissionMode, Mode),
        key(&["tools", "discoveryCommand"], Program, CommandLine),
        key(&["tools", "callCommand"], Program, CommandLine),
        key(&["mcp", "serverCommand"], McpServer, CommandLine),
        key(&["rule"], AllowRule, PolicyRules),
    ],
};
