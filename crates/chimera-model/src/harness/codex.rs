//! Codex.

use super::agent_place::AgentPlace::EndsWith;
use super::plugins::{ConvertedCommands, Manifest, Plugins, Prefixing};
use super::reviewed::AskValue::{Dependencies, Mode, NamedItems, Servers, Variables};
use super::reviewed::Keys::{Any, Asks, Only, Under};
use super::reviewed::{AskValue, Files, HOOKS, HOOKS_FILE, Keys, Reviewed, SERVERS, bare, file};
use super::row::{DirVariable, ManualOnly, Paths, Precedence, Row};
use super::skill_rule::SkillRule::{Has, MaxChars, MaxDepth, NotHidden, NotLinked, PlainUtf8};
use crate::AskKind::{AllowRule, McpServer, PermissionMode, Program, Setting};
use crate::Kind;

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
    tested_version: Some("0.177.4"),
    keeps_namesakes: true,
    reads_parent_folders: true,
    nested_skills: &[],
    skill_precedence: Precedence::Nearest,
    manual_only: Some(ManualOnly::Sidecar),

    // Codex no longer reads its custom prompts.
    commands: None,

    agents: Paths { project: &[".codex/agents"], user: &["~/.codex/agents"] },
    borrowed_agents: Paths::NONE,
    agent_places: &[EndsWith(".toml")],
    agent_precedence: Precedence::Nearest,
    agents_clash_by_file: false,
    agent_suffix: None,
    tool_names: &[
        (&["shell", "shell_command", "local_shell", "exec_command", "unified_exec"], &["Bash", "PowerShell"]),
        (&["apply_patch"], &["Edit", "Write"]),
        (&["update_plan"], &["TodoWrite"]),
        (&["spawn_agent"], &["Agent"]),
    ],
    mcp_spelling: None,

    settings: Paths { project: &[".codex/config.toml"], user: &["~/.codex/config.toml"] },
    plugins: Some(Plugins {
        folder: "~/.codex/plugins",
        manifests: &[Manifest::PORTABLE, Manifest::CODEX, Manifest::CLAUDE, Manifest::CURSOR],
        marketplaces: &[
            ".agents/plugins/marketplace.json", ".agents/plugins/api_marketplace.json",
            ".claude-plugin/marketplace.json",
        ],
        kinds: &[Kind::Skill],
        has_agents_in_subfolders: false,
        prefixing: Prefixing::Always,
        converted_commands: Some(ConvertedCommands {
            folder: ".codex-plugin/migrated-command-skills",
            prefix: "source-command-",
        }),
    }),
    reviewed: REVIEWED,
};

/// From openai/codex: `core/config.schema.json`, `config/src/mcp_types.rs`, `config/src/hook_config.rs`
/// and `core-plugins/src/manifest.rs`, with the keys that version 0.177 knows.
#[rustfmt::skip]
const REVIEWED: Reviewed = Reviewed {
    folders: ".codex .agents",
    project: Files {
        settings: &[
            file(".codex/config.toml", SETTINGS),
            bare(".codex/hooks.json", "hooks", HOOKS_FILE),
            file(".codex/environments/*.toml", &[
                Asks(Program, AskValue::Commands, "setup.script cleanup.script actions"),
                Any("version name"),
            ]),
        ],
        programs: &[(AllowRule, ".codex/rules/*.rules")],
        instructions: "AGENTS.md AGENTS.override.md",
        harmless: "",
    },
    plugin: Files {
        settings: &[bare(".app.json", "apps", &[Asks(McpServer, Servers, "apps")])],
        ..Files::NONE
    },
    manifest_keys: &[
        Asks(McpServer, Servers, "apps"),
        Under("interface", &[Any("displayName shortDescription longDescription developerName
            category capabilities websiteUrl websiteURL privacyPolicyUrl privacyPolicyURL
            termsOfServiceUrl termsOfServiceURL brandColor composerIcon logo logoDark screenshots
            defaultPrompt")]),
        Any("policy.authentication policy.products"),
        Only("AVAILABLE", "policy.installation"),
        Only("NOT_AVAILABLE", "policy.installation"),
    ],
    handler_keys: &[
        APPROVAL_MODES,
        Any("id enabled required startup_timeout_sec startup_timeout_ms tool_timeout_sec
            supports_parallel_tool_calls enabled_tools disabled_tools additionalContextLimit"),
    ],
    header_keys: &[MODES, Asks(McpServer, Dependencies, "dependencies.tools")],
};

const MODES: Keys = Asks(PermissionMode, Mode, "sandbox_mode default_permissions approval_policy");
const APPROVAL_MODES: Keys =
    Asks(AllowRule, Mode, "default_tools_approval_mode tools.*.approval_mode");

/// An agent's file has these too, with a name and a description.
#[rustfmt::skip]
const SETTINGS: &[Keys] = &[
    HOOKS,
    SERVERS,
    MODES,
    Asks(PermissionMode, Mode, "approvals_reviewer"),
    Asks(AllowRule, NamedItems, "sandbox_workspace_write.writable_roots
        sandbox_workspace_write.network_access"),
    Asks(Program, AskValue::Commands, "notify"),
    Asks(Program, NamedItems, "plugins.*.enabled"),
    Asks(Setting, Variables, "shell_environment_policy.set"),
    Under("apps.* plugins.*.mcp_servers.*", &[APPROVAL_MODES, Only("false", "enabled tools.*.enabled
        default_tools_enabled destructive_enabled open_world_enabled")]),
    Any("$schema name description nickname_candidates developer_instructions instructions
        compact_prompt model review_model model_reasoning_effort plan_mode_reasoning_effort
        model_reasoning_summary model_supports_reasoning_summaries model_verbosity
        model_context_window model_auto_compact_token_limit personality service_tier
        hide_agent_reasoning show_raw_agent_reasoning file_opener tool_output_token_limit
        background_terminal_max_timeout project_doc_max_bytes disable_paste_burst
        suppress_unstable_features_warning commit_attribution skills.max_context_tokens
        skills.config.name skills.config.path permissions.*.description"),
    Under("agents", &[Any("max_threads max_concurrent_threads_per_session max_depth
        job_max_runtime_seconds default_subagent_model default_subagent_reasoning_effort
        *.description *.nickname_candidates")]),
    Under("tui", &[Any("theme animations alternate_screen notifications notification_method
        show_tooltips status_line terminal_title")]),
    Under("features", &[
        Any("personality fast_mode prevent_idle_sleep enable_request_compression"),
        Only("false", "shell_tool apps connectors memories multi_agent multi_agent_v2.enabled
            js_repl browser_use computer_use image_generation web_search web_search_request"),
    ]),
    Only("false", "allow_login_shell analytics.enabled feedback.enabled agents.enabled
        skills.config.enabled shell_environment_policy.ignore_default_excludes"),
    Only("true", "sandbox_workspace_write.exclude_slash_tmp
        sandbox_workspace_write.exclude_tmpdir_env_var"),
    Only("disabled", "web_search"),
    Only("cached", "web_search"),
];
