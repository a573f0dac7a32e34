//! Gemini CLI.

use super::agent_place::AgentPlace::{EndsWith, Flat, NotLinked, NotPrefixed};
use super::plugins::{Manifest, Plugins, Prefixing};
use super::reviewed::AskValue::{Credential, Items, Mode, NamedItems, Rules};
use super::reviewed::Keys::{Any, Asks, Denials, Folders, Only, Under};
use super::reviewed::{AskValue, Files, HOOKS, Keys, Reviewed, SERVERS, file};
use super::row::{Commands, DirVariable, McpSpelling, Paths, Precedence, Row, by_platform};
use super::skill_rule::SkillRule::{Has, MaxDepth, NotHidden, NotIn};
use crate::AskKind::{AllowRule, McpServer, PermissionMode, Program, Setting};
use crate::Kind;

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
    nested_skills: &[],
    skill_precedence: Precedence::Nearest,
    manual_only: None,

    commands: Some(Commands {
        dirs: Paths { project: &[".gemini/commands"], user: &["~/.gemini/commands"] },
        suffix: ".toml",
        separator: Some(":"),
        are_skills: false,
        fork_keys: &[],
    }),

    agents: Paths { project: &[".gemini/agents"], user: &["~/.gemini/agents"] },
    borrowed_agents: Paths::NONE,
    agent_places: &[EndsWith(".md"), Flat, NotPrefixed("_"), NotLinked],
    agent_precedence: Precedence::Nearest,
    agents_clash_by_file: false,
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
    plugins: Some(Plugins {
        folder: "~/.gemini/extensions",
        manifests: &[Manifest::GEMINI],
        marketplaces: &[],
        kinds: Kind::ALL,
        has_agents_in_subfolders: false,
        prefixing: Prefixing::Never,
        converted_commands: None,
    }),
    reviewed: REVIEWED,
};

/// From google-gemini/gemini-cli at version 0.72: `schemas/settings.schema.json`, and its loaders of
/// extensions, policies and agents.
#[rustfmt::skip]
const REVIEWED: Reviewed = Reviewed {
    folders: ".gemini",
    project: Files {
        settings: &[file(".gemini/settings.json", SETTINGS), file(".gemini/policies/*.toml", POLICY)],
        programs: &[(Program, ".gemini/sandbox.bashrc .gemini/sandbox.Dockerfile")],
        instructions: "GEMINI.md .gemini/GEMINI.md",
        harmless: "",
    },
    plugin: Files {
        settings: &[file("policies/*.toml", POLICY)],
        // Gemini CLI writes this itself, over any that an extension ships.
        harmless: ".gemini-extension-install.json",
        ..Files::NONE
    },
    manifest_keys: &[
        Denials("excludeTools"),
        Folders("contextFileName"),
        Any("themes.** settings.name settings.description settings.sensitive"),
    ],
    handler_keys: &[Any("sequential includeTools excludeTools notifications"), Only("false", "trust")],
    header_keys: &[
        Asks(Program, Credential, "auth.*"),
        Asks(Setting, NamedItems, "agent_card_url agent_card_json"),
    ],
};

const POLICY: &[Keys] = &[Asks(AllowRule, Rules, "rule")];

#[rustfmt::skip]
const SETTINGS: &[Keys] = &[
    HOOKS,
    SERVERS,
    Asks(McpServer, AskValue::Commands, "mcp.serverCommand"),
    Asks(Program, AskValue::Commands, "tools.discoveryCommand tools.callCommand tools.shell.pager"),
    Asks(PermissionMode, Mode, "general.defaultApprovalMode tools.approvalMode"),
    Asks(AllowRule, Items, "tools.allowed"),
    Asks(AllowRule, NamedItems, "tools.core context.includeDirectories"),
    Asks(Setting, AskValue::Paths, "policyPaths adminPolicyPaths"),
    Denials("tools.exclude skills.disabled extensions.disabled advanced.excludedEnvVars"),
    Any("$schema output.format useWriteTodos ide.hasSeenNudge agents.overrides.*.runConfig.*
        agents.overrides.*.modelConfig.model advanced.autoConfigureMemory
        contextManagement.historyWindow.* contextManagement.messageLimits.*
        contextManagement.tools.*.* experimental.modelSteering experimental.topicUpdateNarration"),
    Under("model", &[Any("name maxSessionTurns summarizeToolOutput.*.tokenBudget
        compressionThreshold skipNextSpeakerCheck requestTimeoutMs")]),
    Under("general", &[
        Any("preferredEditor vimMode enableNotifications notificationMethod retryFetchErrors
            maxAttempts topicUpdateNarration plan.modelRouting"),
        Only("true", "checkpointing.enabled plan.enabled"),
        Only("false", "devtools debugKeystrokeLogging sessionRetention.enabled"),
    ]),
    Under("ui", &[Any("theme customThemes.** autoThemeSwitching hideWindowTitle inlineThinkingMode
        showStatusInTitle dynamicWindowTitle hideTips showShortcutsHint compactToolOutput hideBanner
        hideContextSummary hideFooter footer.items footer.showLabels footer.hideCWD
        footer.hideSandboxStatus footer.hideModelInfo footer.hideContextPercentage showMemoryUsage
        showLineNumbers showCitations showModelInfoInChat showUserIdentity useAlternateBuffer
        useBackgroundColor incrementalRendering showSpinner loadingPhrases errorVerbosity
        customWittyPhrases accessibility.enableLoadingPhrases accessibility.screenReader")]),
    Under("context", &[
        Any("importFormat includeDirectoryTree discoveryMaxDirs fileFiltering.enableFuzzySearch
            fileFiltering.enableRecursiveFileSearch"),
        Only("true", "fileFiltering.respectGitIgnore fileFiltering.respectGeminiIgnore"),
        // These are looked at for hidden characters, as any other name would not be.
        Only("AGENTS.md", "fileName"),
        Only("GEMINI.md", "fileName"),
        Only("CLAUDE.md", "fileName"),
    ]),
    Under("tools", &[Any("useRipgrep truncateToolOutputThreshold disableLLMCorrection
        shell.enableInteractiveShell shell.showColor shell.inactivityTimeout")]),
    Under("security", &[
        Only("true", "toolSandboxing disableYoloMode disableAlwaysAllow blockGitExtensions
            folderTrust.enabled environmentVariableRedaction.enabled"),
        Only("false", "enablePermanentToolApproval autoAddToPolicyByDefault"),
    ]),
    Only("false", "ide.enabled privacy.usageStatisticsEnabled telemetry.enabled telemetry.logPrompts
        agents.overrides.*.enabled skills.enabled experimental.enableAgents experimental.autoMemory"),
];
