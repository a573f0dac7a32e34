//! Cursor.

use super::agent_place::AgentPlace::EndsWith;
use super::plugins::{Manifest, Plugins, Prefixing};
use super::reviewed::AskValue::{Items, NamedItems};
use super::reviewed::Keys::{Any, Asks, Denials, Folders, Only, Under};
use super::reviewed::{AskValue, Files, HOOKS_FILE, Reviewed, SERVERS_FILE, bare, file};
use super::row::{Commands, ManualOnly, Paths, Precedence, Row};
use super::skill_rule::SkillRule::Has;
use crate::AskKind::{AllowRule, Program};
use crate::Kind;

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
    nested_skills: &[".cursor/skills", ".agents/skills"],
    skill_precedence: Precedence::Nearest,
    manual_only: Some(ManualOnly::Header),

    commands: Some(Commands {
        dirs: Paths { project: &[".cursor/commands"], user: &["~/.cursor/commands"] },
        suffix: ".md",
        separator: None,
        are_skills: false,
        fork_keys: &[],
    }),

    agents: Paths { project: &[".cursor/agents"], user: &["~/.cursor/agents"] },
    borrowed_agents: Paths {
        project: &[".claude/agents", ".codex/agents"],
        user: &["~/.claude/agents", "~/.codex/agents"],
    },
    agent_places: &[EndsWith(".md")],
    agent_precedence: Precedence::Nearest,
    agents_clash_by_file: false,
    agent_suffix: None,
    tool_names: &[
        (&["shell", "run_terminal_cmd"], &["Bash", "PowerShell"]),
        (&["StrReplace", "search_replace"], &["Edit"]),
    ],
    mcp_spelling: None,

    settings: Paths { project: &[], user: &[] },
    plugins: Some(Plugins {
        folder: "~/.cursor/plugins/local",
        manifests: &[Manifest::CURSOR, Manifest::PORTABLE],
        marketplaces: &[".cursor-plugin/marketplace.json"],
        kinds: Kind::ALL,
        has_agents_in_subfolders: true,
        prefixing: Prefixing::Never,
        converted_commands: None,
    }),
    reviewed: REVIEWED,
};

/// From the schemas in cursor/plugins, and from Cursor's manual of 2026. The keys of
/// `environment.json` are from others' accounts.
#[rustfmt::skip]
const REVIEWED: Reviewed = Reviewed {
    folders: ".cursor",
    project: Files {
        settings: &[
            bare(".cursor/hooks.json", "hooks", HOOKS_FILE),
            bare(".cursor/mcp.json", "mcpServers", SERVERS_FILE),
            file(".cursor/cli.json", &[
                Asks(AllowRule, Items, "permissions.allow"),
                Denials("permissions.deny"),
                Any("$schema version editor.vimMode"),
            ]),
            file(".cursor/permissions.json", &[
                Asks(AllowRule, NamedItems, "terminalAllowlist mcpAllowlist autoRun.allow_instructions"),
            ]),
            file(".cursor/sandbox.json", &[
                Denials("networkPolicy.deny disableTmpWrite networkPolicyStrict"),
                Only("deny", "networkPolicy.default"),
                Only("workspace_readonly", "type"),
            ]),
            file(".cursor/worktrees.json", &[
                Asks(Program, NamedItems, "setup-worktree setup-worktree-unix setup-worktree-windows"),
            ]),
            file(".cursor/environment.json", &[
                Asks(Program, AskValue::Commands, "install start terminals build.dockerfile"),
                Any("$schema name ports.name"),
                Only("false", "agentCanUpdateSnapshot"),
            ]),
            file(".cursor/settings.json", &[Asks(Program, NamedItems, "plugins.*.enabled")]),
        ],
        programs: &[],
        instructions: ".cursorrules .cursor/rules/*.md .cursor/rules/*.mdc .cursor/BUGBOT.md",
        harmless: ".cursor/plans/*.md",
    },
    plugin: Files {
        settings: &[bare("mcp.json", "mcpServers", SERVERS_FILE)],
        instructions: "rules/*.md rules/*.mdc",
        ..Files::NONE
    },
    manifest_keys: &[
        Folders("rules"),
        Any("publisher logo minClientVersions.* variables.type variables.required"),
        Under("variables.properties.*", &[Any("type title description")]),
    ],
    handler_keys: &[Any("loop_limit failClosed")],
    header_keys: &[],
};
