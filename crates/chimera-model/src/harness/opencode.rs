//! OpenCode.

use super::agent_place::AgentPlace::EndsWith;
use super::reviewed::AskValue::{Allowed, NamedItems, Prompt, Rules, Servers};
use super::reviewed::Keys::{Any, Asks, Only, Under};
use super::reviewed::{AskValue, Files, Keys, Reading, Reviewed, SettingsFile};
use super::row::{
    Commands, DirVariable, ForkKey, McpSpelling, Paths, Precedence, Row, by_platform,
};
use super::skill_rule::SkillRule::{Has, NotUtf16, Text};
use crate::AskKind::{AllowRule, File, Hook, McpServer, Program, Setting, ShellSnippet};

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
    nested_skills: &[],
    skill_precedence: Precedence::Nearest,
    manual_only: None,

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
    borrowed_agents: Paths { project: &[], user: &["~/.opencode/agents", "~/.opencode/agent"] },
    agent_places: &[EndsWith(".md")],
    agent_precedence: Precedence::Outermost,
    agents_clash_by_file: false,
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
    // Its plugins are programs.
    plugins: None,
    reviewed: REVIEWED,
};

/// From the types of `@opencode-ai/sdk` 1.19 for version 1, and from `@opencode/schema` 2.5.
#[rustfmt::skip]
const REVIEWED: Reviewed = Reviewed {
    folders: ".opencode",
    project: Files {
        settings: &[
            SettingsFile {
                paths: "opencode.json opencode.jsonc .opencode/opencode.json .opencode/opencode.jsonc",
                keys: SETTINGS,
                reading: Reading::Substituted,
            },
            SettingsFile {
                paths: "tui.json tui.jsonc .opencode/tui.json .opencode/tui.jsonc",
                keys: &[PLUGINS, Any("$schema theme scroll_speed scroll_acceleration.* diff_style mouse")],
                reading: Reading::Substituted,
            },
        ],
        programs: &[
            (Hook, ".opencode/plugins/* .opencode/plugin/*"),
            (File, ".opencode/modes/* .opencode/mode/*"),
            (Program, ".opencode/tools/* .opencode/tool/* .opencode/package.json"),
        ],
        instructions: "CONTEXT.md",
        harmless: ".opencode/themes/*.json .opencode/plans/*.md",
    },
    plugin: Files::NONE,
    manifest_keys: &[],
    handler_keys: &[Any("disabled extensions protocol"), Only("false", "oauth")],
    header_keys: &[PERMISSIONS, RULES],
};

const PLUGINS: Keys = Asks(Hook, AskValue::Paths, "plugin plugins");
const PERMISSIONS: Keys = Asks(AllowRule, Allowed, "permission");
const RULES: Keys = Asks(AllowRule, Rules, "permissions policies");
const TOOLS: Keys = Asks(AllowRule, Allowed, "tools");

#[rustfmt::skip]
const SETTINGS: &[Keys] = &[
    PLUGINS,
    PERMISSIONS,
    RULES,
    TOOLS,
    Asks(McpServer, Servers, "mcp"),
    Asks(Program, Servers, "lsp formatter"),
    Asks(Program, AskValue::Commands, "shell"),
    Asks(Setting, AskValue::Paths, "skills skills.paths"),
    Under("agent.* agents.* mode.*", &[
        PERMISSIONS,
        RULES,
        TOOLS,
        Any("description model variant temperature top_p color steps maxSteps hidden mode"),
        Only("true", "disable disabled"),
    ]),
    Under("command.* commands.*", &[
        Asks(ShellSnippet, Prompt, "template"),
        Any("description model variant subtask subagent agent"),
    ]),
    Under("provider.* providers.*", &[
        Asks(Program, NamedItems, "npm package models.*.provider.npm models.*.package"),
        Any("name options.timeout options.chunkTimeout options.setCacheKey"),
        Under("models.*", &[Any("name family release_date attachment reasoning temperature
            tool_call cost.** limit.* modalities.* status")]),
    ]),
    Any("$schema logLevel model small_model username layout theme timezone subagent_depth
        watcher.ignore tool_output.* compaction.* experimental.disable_paste_summary
        experimental.mcp_timeout"),
    Only("disabled", "share"),
    Only("plan", "default_agent"),
    Only("false", "autoshare autoupdate experimental.openTelemetry"),
    Only("notify", "autoupdate"),
    Only("true", "snapshot snapshots"),
];
