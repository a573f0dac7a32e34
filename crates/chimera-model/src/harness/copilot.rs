//! GitHub Copilot, on the command line and in VS Code.

use super::agent_place::AgentPlace::{self, EndsWith};
use super::plugins::{Manifest, Plugins, Prefixing};
use super::reviewed::AskValue::{Allowed, Mode, NamedItems, Servers, Variables};
use super::reviewed::Keys::{Any, Asks, Denials, Only, Under};
use super::reviewed::{
    AskValue, Files, HOOKS, HOOKS_FILE, Keys, Reviewed, SERVERS, SERVERS_FILE, bare, file,
};
use super::row::{
    Commands, DirVariable, ManualOnly, McpSpelling, Paths, Precedence, Row, by_platform,
};
use super::skill_rule::SkillRule::{
    AsciiName, Bool, MaxBytes, MaxChars, MaxUtf16Units, NotHidden, NotNested, NotUtf16, Text,
    TextOrList, TextOrNull,
};
use crate::AskKind::{AllowRule, Hook, McpServer, PermissionMode, Program, Setting};
use crate::Kind;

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
    nested_skills: &[],
    skill_precedence: Precedence::Nearest,
    manual_only: Some(ManualOnly::Header),

    commands: Some(Commands {
        dirs: Paths { project: &[".github/prompts"], user: &[VS_CODE_PROMPTS] },
        suffix: ".prompt.md",
        separator: None,
        are_skills: false,
        fork_keys: &[],
    }),

    agents: Paths { project: &[".github/agents"], user: &["~/.copilot/agents"] },
    borrowed_agents: Paths { project: &[".claude/agents"], user: &[] },
    agent_places: &[EndsWith(".md"), AgentPlace::NotHidden],
    agent_precedence: Precedence::Home,
    agents_clash_by_file: true,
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
    plugins: Some(Plugins {
        folder: "~/.copilot/installed-plugins",
        manifests: &[
            Manifest::PORTABLE, Manifest::COPILOT[0], Manifest::COPILOT[1], Manifest::COPILOT[2],
            Manifest::CLAUDE,
        ],
        marketplaces: &[
            "marketplace.json", ".plugin/marketplace.json", ".github/plugin/marketplace.json",
            ".claude-plugin/marketplace.json",
        ],
        kinds: Kind::ALL,
        has_agents_in_subfolders: false,
        prefixing: Prefixing::OnClash,
        converted_commands: None,
    }),
    reviewed: REVIEWED,
};

const VS_CODE_PROMPTS: &str = by_platform(
    "~/AppData/Roaming/Code/User/prompts",
    "~/Library/Application Support/Code/User/prompts",
    "~/.config/Code/User/prompts",
);

/// From GitHub's references for the CLI's folder, plugins, hooks and app, and from VS Code's for its
/// chat settings and servers, of 2026. The keys of a server in the CLI are from others' accounts.
#[rustfmt::skip]
const REVIEWED: Reviewed = Reviewed {
    folders: ".github",
    project: Files {
        settings: &[
            file(".github/copilot/settings.json .github/copilot/settings.local.json", &[
                HOOKS,
                Asks(Program, NamedItems, "enabledPlugins"),
                Asks(Setting, AskValue::Paths, "extraKnownMarketplaces.*"),
                Denials("deniedUrls disabledMcpServers disabledSkills"),
                Any("$schema companyAnnouncements contextTier effortLevel model includeCoAuthoredBy
                    mergeStrategy respectGitignore"),
            ]),
            bare(".github/hooks/*.json", "hooks", HOOKS_FILE),
            bare(".github/mcp.json", "mcpServers", SERVERS_FILE),
            bare(".github/lsp.json", "lspServers", LANGUAGE_SERVERS),
            file(".vscode/mcp.json", VS_CODE_SERVERS),
            file(".vscode/settings.json", VS_CODE),
        ],
        programs: &[(Program, ".github/extensions/* .github/github-app.yml .github/copilot-desktop.yml
            .github/workflows/copilot-setup-steps.yml")],
        instructions: ".github/copilot-instructions.md .github/instructions/*.md",
        // These are GitHub's own, or its bots'. No harness reads them.
        harmless: ".github/workflows/* .github/actions/* .github/scripts/* .github/codeql/*
            .github/*_TEMPLATE* .github/CODEOWNERS .github/FUNDING.yml .github/dependabot.y*ml
            .github/renovate.json* .github/label*.y*ml .github/release*.y*ml .github/stale.yml
            .github/secret_scanning.yml .github/zizmor.yml .github/actionlint.y*ml
            .github/codecov.yml .github/SUPPORT.md .github/allowed_models.txt",
    },
    plugin: Files {
        settings: &[
            bare("hooks.json com.github.copilot/hooks/*.json", "hooks", HOOKS_FILE),
            bare(".github/mcp.json", "mcpServers", SERVERS_FILE),
            bare(
                "lsp.json .github/lsp.json lsp-config/servers.json com.github.copilot/lsp.json",
                "lspServers",
                LANGUAGE_SERVERS,
            ),
        ],
        instructions: "com.github.copilot/rules/*.md",
        ..Files::NONE
    },
    manifest_keys: &[],
    handler_keys: &[
        Any("timeoutSec comment tools deferTools oauthClientId oauthPublicClient fileExtensions.*
            requestTimeoutMs dev.watch gallery version"),
        Asks(AllowRule, NamedItems, "sandboxEnabled"),
    ],
    header_keys: &[],
};

const LANGUAGE_SERVERS: &[Keys] = &[Asks(Program, Servers, "lspServers"), Any("$schema")];

#[rustfmt::skip]
const VS_CODE_SERVERS: &[Keys] = &[
    SERVERS,
    Asks(McpServer, Servers, "servers"),
    Any("$schema inputs inputs.id inputs.description inputs.password"),
    Only("promptString", "inputs.type"),
    Only("pickString", "inputs.type"),
];

/// The editor's own settings are no harness's, but for those that reach an agent's terminal.
#[rustfmt::skip]
const VS_CODE: &[Keys] = &[
    Any("** github.** terminal.** terminal.integrated.**"),
    Under("terminal.integrated", &[
        Asks(Setting, Variables, "env.*"),
        Asks(Setting, NamedItems, "profiles.* automationProfile.*"),
    ]),
    Under("mcp", VS_CODE_SERVERS),
    Under("claudeCode cursor geminicodeassist chatgpt github-enterprise", &[]),
    Under("chat", &[
        Asks(Hook, AskValue::Paths, "hookFilesLocations pluginLocations"),
        Asks(Program, NamedItems, "plugins.enabledPlugins"),
        Asks(PermissionMode, Mode, "permissions.default"),
        Asks(PermissionMode, Allowed, "tools.autoApprove tools.global.autoApprove"),
        Asks(AllowRule, Allowed, "tools.terminal.autoApprove tools.*.autoApprove"),
        Any("commandCenter.enabled fontFamily fontSize editor.* math.enabled viewSessions.*
            editRequests requestQueuing.defaultAction detectParticipant.enabled
            notifyWindowOnConfirmation notifyWindowOnResponseReceived agent.thinkingStyle
            agent.maxRequests promptFiles promptFilesRecommendations.** useAgentsMdFile
            useNestedAgentsMdFiles useClaudeMdFile"),
        Only("true", "disableAIFeatures checkpoints.enabled"),
        Only("false", "agent.enabled useAgentSkills plugins.enabled mcp.discovery.enabled
            tools.terminal.enableAutoApprove"),
    ]),
    Under("github.copilot", &[
        Any("editor.enableCodeActions nextEditSuggestions.* renameSuggestions.triggerAutomatically"),
        Only("false", "enable.*"),
        Under("chat", &[Any("localeOverride scopeSelection terminalChatLocation codesearch.enabled
            useProjectTemplates agent.autoFix agent.thinkingTool codeGeneration.useInstructionFiles
            reviewSelection.enabled commitMessageGeneration.instructions.text
            pullRequestDescriptionGeneration.instructions.text")]),
    ]),
];
