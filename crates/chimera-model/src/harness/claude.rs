//! Claude Code.

use super::agent_place::AgentPlace::{EndsWith, NotIn};
use super::plugins::{Manifest, Plugins, Prefixing};
use super::reviewed::AskValue::{Items, Mode, NamedItems, Servers, Variables};
use super::reviewed::Keys::{Any, Asks, Denials, Folders, Only, Under};
use super::reviewed::{
    AskValue, Files, HOOKS, HOOKS_FILE, Keys, Reviewed, SERVERS, SERVERS_FILE, bare, file,
};
use super::row::{Commands, DirVariable, ForkKey, ManualOnly, Paths, Precedence, Row, by_platform};
use super::skill_rule::SkillRule::{
    Downloads, MaxBytes, MaxDepth, NotIn as NotBelow, OwnFolder, PlainFolderName,
};
use crate::AskKind::{AllowRule, PermissionMode, Program, Setting};
use crate::Kind;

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
    skill_rules: &[
        Downloads("synced"), OwnFolder, MaxDepth(1), NotBelow("anthropic-skills"), PlainFolderName,
        MaxBytes(1_000_000),
    ],
    tested_version: Some("2.1.358"),
    keeps_namesakes: false,
    reads_parent_folders: true,
    nested_skills: &[".claude/skills"],
    skill_precedence: Precedence::Home,
    manual_only: Some(ManualOnly::Header),

    commands: Some(Commands {
        dirs: Paths { project: &[".claude/commands"], user: &["~/.claude/commands"] },
        suffix: ".md",
        separator: Some(":"),
        are_skills: true,
        fork_keys: &[ForkKey::Word("context", "fork")],
    }),

    agents: Paths { project: &[".claude/agents"], user: &["~/.claude/agents"] },
    borrowed_agents: Paths::NONE,
    agent_places: &[EndsWith(".md"), NotIn("node_modules")],
    agent_precedence: Precedence::Nearest,
    agents_clash_by_file: false,
    agent_suffix: None,
    // Its words are the canonical names.
    tool_names: &[],
    mcp_spelling: None,

    settings: Paths {
        project: &[".claude/settings.json", ".claude/settings.local.json"],
        user: &["~/.claude/settings.json"],
    },
    plugins: Some(Plugins {
        folder: "~/.claude/plugins",
        manifests: &[Manifest::CLAUDE],
        marketplaces: &[".claude-plugin/marketplace.json"],
        kinds: Kind::ALL,
        has_agents_in_subfolders: true,
        prefixing: Prefixing::Always,
        converted_commands: None,
    }),
    reviewed: REVIEWED,
};

/// From SchemaStore's four `claude-code-*.json` and the manual's references, of August 2026.
#[rustfmt::skip]
const REVIEWED: Reviewed = Reviewed {
    folders: ".claude",
    project: Files {
        settings: &[
            file(".claude/settings.json .claude/settings.local.json", SETTINGS),
            file(".claude/launch.json", &[
                Asks(Program, AskValue::Commands, "configurations"),
                Any("$schema version autoVerify"),
            ]),
            bare(".mcp.json", "mcpServers", SERVERS_FILE),
        ],
        programs: &[(Program, ".claude/workflows/*")],
        instructions: "CLAUDE.md CLAUDE.local.md REVIEW.md .claude/CLAUDE.md .claude/rules/*.md",
        // A worktree is a checkout, whose own `.claude` is reviewed as any other.
        harmless: ".claude/worktrees/* .claude/plans/*.md",
    },
    plugin: Files {
        settings: &[
            bare("hooks/hooks.json", "hooks", HOOKS_FILE),
            bare(".mcp.json", "mcpServers", SERVERS_FILE),
            bare(".lsp.json", "lspServers", &[Asks(Program, Servers, "lspServers"), Any("$schema")]),
            bare("monitors/monitors.json", "monitors", &[Asks(Program, AskValue::Commands, "monitors")]),
            file("settings.json", SETTINGS),
        ],
        programs: &[(Program, "bin/* workflows/*")],
        instructions: "output-styles/*.md",
        harmless: "themes/*.json",
    },
    manifest_keys: &[
        HOOKS,
        SERVERS,
        Asks(Program, Servers, "lspServers"),
        Asks(Program, AskValue::Commands, "monitors experimental.monitors headersHelper"),
        Asks(Program, AskValue::Paths, "workflows"),
        Asks(Program, NamedItems, "dependencies"),
        Under("settings", SETTINGS),
        Folders("skills agents commands commands.*.source outputStyles themes experimental.themes"),
        Any("$schema name displayName version description homepage license keywords category tags
            author author.name author.email author.url repository repository.type repository.url
            metadata.** relevance.** defaultEnabled strict"),
        Under("userConfig.*", &[Any("type title description required sensitive multiple min max")]),
        // A command that a manifest declares is reviewed as a definition.
        Under("commands.*", &[Any("description argumentHint model content allowedTools")]),
    ],
    handler_keys: &[
        Any("type name description matcher if timeout statusMessage once async asyncRewake model
            alwaysLoad oauth.clientId oauth.callbackPort extensionToLanguage.* transport
            startupTimeout shutdownTimeout restartOnCrash maxRestarts diagnostics when port autoPort
            padding refreshInterval hideVimModeIndicator rewakeMessage rewakeSummary"),
        Only("bash", "shell"),
        Only("powershell", "shell"),
    ],
    header_keys: &[
        HOOKS,
        SERVERS,
        Asks(PermissionMode, Mode, "permissionMode permissions.defaultMode"),
        Asks(AllowRule, Items, "permissions.allow"),
        Asks(AllowRule, NamedItems, "permissions.additionalDirectories"),
    ],
};

#[rustfmt::skip]
const SETTINGS: &[Keys] = &[
    HOOKS,
    SERVERS,
    Asks(Program, AskValue::Commands, "statusLine subagentStatusLine fileSuggestion apiKeyHelper
        otelHeadersHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh"),
    Asks(Program, NamedItems, "enabledPlugins"),
    Asks(Setting, Variables, "env"),
    Asks(Setting, AskValue::Paths, "extraKnownMarketplaces.*"),
    Asks(AllowRule, NamedItems, "enableAllProjectMcpServers enabledMcpjsonServers"),
    Under("permissions", &[
        Asks(AllowRule, Items, "allow"),
        Asks(AllowRule, NamedItems, "additionalDirectories"),
        Asks(PermissionMode, Mode, "defaultMode"),
        Denials("deny ask disableBypassPermissionsMode disableAutoMode"),
    ]),
    // On, the sandbox lets Bash run unasked. Off, it undoes the owner's.
    Under("sandbox", &[
        Denials("filesystem.denyRead filesystem.denyWrite network.deniedDomains"),
        Only("true", "failIfUnavailable network.strictAllowlist"),
        Only("false", "allowUnsandboxedCommands autoAllowBashIfSandboxed enableWeakerNestedSandbox
            network.allowAllUnixSockets network.allowLocalBinding"),
    ]),
    Denials("disabledMcpjsonServers deniedMcpServers disableAutoMode"),
    Any("$schema model advisorModel fallbackModel teammateDefaultModel availableModels effortLevel
        alwaysThinkingEnabled fastMode language autoCompactEnabled autoCompactWindow
        autoScrollEnabled awaySummaryEnabled editorMode promptSuggestionEnabled
        preferredNotifChannel prefersReducedMotion showClearContextOnPlanAccept
        showThinkingSummaries showTurnDuration spinnerTipsEnabled spinnerTipsOverride.tips
        spinnerTipsOverride.excludeDefault spinnerVerbs.mode spinnerVerbs.verbs
        syntaxHighlightingDisabled terminalProgressBarEnabled theme tui verbose viewMode
        teammateMode feedbackSurveyRate respectGitignore attribution.commit attribution.pr
        includeCoAuthoredBy includeGitInstructions skillListingBudgetFraction
        skillListingMaxDescChars plansDirectory companyAnnouncements worktree.baseRef
        worktree.sparsePaths"),
    // `disableAllHooks` is left out, since it also switches off the hooks that guard the owner.
    Only("true", "disableSkillShellExecution disableBundledSkills disableClaudeAiConnectors
        disableRemoteControl disableWorkflows fileCheckpointingEnabled"),
    Only("false", "autoMemoryEnabled remoteControlAtStartup attribution.sessionUrl
        skipWebFetchPreflight skipDangerousModePermissionPrompt"),
    Only("off", "skillOverrides.*"),
];
