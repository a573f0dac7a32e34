//! The one table of harnesses: where each keeps its files, and what it asks of a skill.

use camino::Utf8Path;

use crate::keyword::keywords;
use crate::{Kind, SkillRule};

keywords! {
    /// A coding agent whose files can be read in place. Earlier ones outrank later ones.
    pub enum Harness {
        /// Claude Code.
        Claude = "claude",
        /// Codex.
        Codex = "codex",
        /// Gemini CLI.
        Gemini = "gemini",
        /// OpenCode.
        OpenCode = "opencode",
        /// GitHub Copilot.
        Copilot = "copilot",
        /// Cursor.
        Cursor = "cursor",
    }
}

/// What is known about one harness.
struct Row {
    display_name: &'static str,
    skills: Dirs,
    commands: Dirs,
    agents: Dirs,
    /// The files that can switch its skills and agents off.
    settings: Dirs,
    /// A project's other files that can ask for hooks, servers or allow rules.
    other_settings: &'static [&'static str],
    plugin_files: &'static [&'static str],
    /// Where two variables move a path, the first one wins.
    variables: &'static [DirVariable],
    managed_dir: Option<&'static str>,
    // The rest is how the harness itself loads skills.
    tested_version: Option<&'static str>,
    keeps_namesakes: bool,
    reads_parent_folders: bool,
    ranks_home_first: bool,
    rules: &'static [SkillRule],
}

struct Dirs {
    project: &'static [&'static str],
    user: &'static [&'static str],
}

#[rustfmt::skip]
const fn row(harness: Harness) -> &'static Row {
    use SkillRule::*;
    match harness {
        Harness::Claude => &Row {
            display_name: "Claude Code",
            skills: Dirs { project: &[".claude/skills"], user: &["~/.claude/skills"] },
            commands: Dirs { project: &[".claude/commands"], user: &["~/.claude/commands"] },
            agents: Dirs { project: &[".claude/agents"], user: &["~/.claude/agents"] },
            settings: Dirs { project: &[".claude/settings.json", ".claude/settings.local.json"], user: &["~/.claude/settings.json"] },
            other_settings: &[".mcp.json"],
            plugin_files: &[".claude-plugin/plugin.json", "hooks/hooks.json", ".mcp.json", ".lsp.json"],
            variables: &[
                DirVariable { name: "CLAUDE_CODE_PLUGIN_CACHE_DIR", moves: "~/.claude/plugins", replaces: "~/.claude/plugins" },
                DirVariable { name: "CLAUDE_CONFIG_DIR", moves: "~/.claude", replaces: "~/.claude" },
            ],
            managed_dir: Some(CLAUDE_MANAGED_DIR),
            tested_version: None,
            keeps_namesakes: false,
            reads_parent_folders: true,
            ranks_home_first: true,
            rules: &[Downloads("synced"), OwnFolder, MaxDepth(1)],
        },
        Harness::Codex => &Row {
            display_name: "Codex",
            skills: Dirs {
                project: &[".agents/skills", ".codex/skills"],
                user: &["~/.codex/skills", "~/.agents/skills"],
            },
            // Codex no longer reads its custom prompts.
            commands: Dirs { project: &[], user: &[] },
            agents: Dirs { project: &[".codex/agents"], user: &["~/.codex/agents"] },
            settings: Dirs { project: &[".codex/config.toml"], user: &["~/.codex/config.toml"] },
            other_settings: &[".codex/hooks.json", ".codex/rules/"],
            plugin_files: &[".codex-plugin/plugin.json"],
            variables: &[DirVariable { name: "CODEX_HOME", moves: "~/.codex", replaces: "~/.codex" }],
            managed_dir: None,
            tested_version: Some("0.177.3"),
            keeps_namesakes: true,
            reads_parent_folders: true,
            ranks_home_first: false,
            rules: &[MaxDepth(6), NotHidden, NotLinked, PlainUtf8, MaxChars("name", 64), Has("description")],
        },
        Harness::Gemini => &Row {
            display_name: "Gemini CLI",
            skills: Dirs {
                project: &[".agents/skills", ".gemini/skills"],
                user: &["~/.agents/skills", "~/.gemini/skills"],
            },
            commands: Dirs { project: &[".gemini/commands"], user: &["~/.gemini/commands"] },
            agents: Dirs { project: &[".gemini/agents"], user: &["~/.gemini/agents"] },
            settings: Dirs { project: &[".gemini/settings.json"], user: &["~/.gemini/settings.json"] },
            other_settings: &[".gemini/policies/"],
            plugin_files: &["gemini-extension.json"],
            variables: &[DirVariable { name: "GEMINI_CLI_HOME", moves: "~/.gemini", replaces: "~" }],
            managed_dir: Some(GEMINI_MANAGED_DIR),
            tested_version: Some("0.72.0"),
            keeps_namesakes: false,
            reads_parent_folders: false,
            ranks_home_first: false,
            rules: &[MaxDepth(1), NotHidden, NotIn("node_modules"), Has("name"), Has("description")],
        },
        Harness::OpenCode => &Row {
            display_name: "OpenCode",
            skills: Dirs {
                project: &[".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills"],
                user: &["~/.config/opencode/skills", "~/.config/opencode/skill", "~/.agents/skills", "~/.claude/skills"],
            },
            commands: Dirs {
                project: &[".opencode/commands", ".opencode/command"],
                user: &["~/.config/opencode/commands", "~/.config/opencode/command"],
            },
            agents: Dirs {
                project: &[".opencode/agents", ".opencode/agent"],
                user: &["~/.config/opencode/agents", "~/.config/opencode/agent"],
            },
            settings: Dirs {
                project: &["opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
                user: &["~/.config/opencode/config.json", "~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc", "~/.opencode/opencode.json", "~/.opencode/opencode.jsonc"],
            },
            other_settings: &[".opencode/plugins/", ".opencode/plugin/"],
            plugin_files: &[],
            variables: &[DirVariable { name: "XDG_CONFIG_HOME", moves: "~/.config", replaces: "~/.config" }],
            managed_dir: Some(OPENCODE_MANAGED_DIR),
            tested_version: Some("1.19.5"),
            keeps_namesakes: false,
            reads_parent_folders: true,
            ranks_home_first: false,
            rules: &[NotUtf16, Has("name"), Text("name"), Text("description")],
        },
        Harness::Copilot => &Row {
            display_name: "Copilot",
            skills: Dirs {
                project: &[".github/skills", ".agents/skills", ".claude/skills"],
                user: &["~/.copilot/skills", "~/.agents/skills"],
            },
            commands: Dirs { project: &[".github/prompts"], user: &[VS_CODE_PROMPTS] },
            agents: Dirs { project: &[".github/agents"], user: &["~/.copilot/agents"] },
            settings: Dirs {
                project: &[".github/copilot/settings.json", ".github/copilot/settings.local.json"],
                user: &["~/.copilot/settings.json"],
            },
            other_settings: &[".github/hooks/", ".github/mcp.json", ".vscode/mcp.json", ".vscode/settings.json"],
            plugin_files: &[".github/plugin/plugin.json", "plugin.json", "hooks.json"],
            variables: &[DirVariable { name: "COPILOT_HOME", moves: "~/.copilot", replaces: "~/.copilot" }],
            managed_dir: None,
            tested_version: Some("1.0.102"),
            keeps_namesakes: false,
            reads_parent_folders: true,
            ranks_home_first: false,
            rules: &[
                NotHidden, NotNested, MaxBytes(1 << 20), NotUtf16,
                Text("name"), AsciiName, MaxChars("name", 64), Text("description"), MaxUtf16Units("description", 1024),
                TextOrNull("argument-hint"), TextOrList("allowed-tools"),
                Bool("user-invocable", false), Bool("disable-model-invocation", true),
            ],
        },
        Harness::Cursor => &Row {
            display_name: "Cursor",
            skills: Dirs {
                project: &[".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"],
                user: &["~/.agents/skills", "~/.cursor/skills", "~/.claude/skills", "~/.codex/skills"],
            },
            commands: Dirs { project: &[".cursor/commands"], user: &["~/.cursor/commands"] },
            agents: Dirs { project: &[".cursor/agents"], user: &["~/.cursor/agents"] },
            settings: Dirs { project: &[], user: &[] },
            other_settings: &[".cursor/hooks.json", ".cursor/mcp.json", ".cursor/cli.json", ".cursor/permissions.json"],
            plugin_files: &[".cursor-plugin/plugin.json", "mcp.json"],
            variables: &[],
            managed_dir: None,
            tested_version: None,
            keeps_namesakes: false,
            reads_parent_folders: true,
            ranks_home_first: false,
            rules: &[Has("name"), Has("description")],
        },
    }
}

const CLAUDE_MANAGED_DIR: &str = by_platform(
    r"C:\Program Files\ClaudeCode",
    "/Library/Application Support/ClaudeCode",
    "/etc/claude-code",
);
const GEMINI_MANAGED_DIR: &str = by_platform(
    r"C:\ProgramData\gemini-cli",
    "/Library/Application Support/GeminiCli",
    "/etc/gemini-cli",
);
const OPENCODE_MANAGED_DIR: &str = by_platform(
    r"C:\ProgramData\opencode",
    "/Library/Application Support/opencode",
    "/etc/opencode",
);
const VS_CODE_PROMPTS: &str = by_platform(
    "~/AppData/Roaming/Code/User/prompts",
    "~/Library/Application Support/Code/User/prompts",
    "~/.config/Code/User/prompts",
);

const fn by_platform(
    windows: &'static str,
    macos: &'static str,
    other: &'static str,
) -> &'static str {
    if cfg!(windows) {
        windows
    } else if cfg!(target_os = "macos") {
        macos
    } else {
        other
    }
}

impl Harness {
    /// The harnesses whose skills folders the foreign scan reads by default.
    pub const DEFAULT_FOR_SKILLS: &'static [Harness] = &[Harness::Claude, Harness::Codex];

    /// Its name in a sentence, such as `Gemini CLI`.
    pub fn display_name(self) -> &'static str {
        row(self).display_name
    }

    /// The folders of a project in which it looks for `kind`. Harnesses share some of them.
    pub fn project_dirs(self, kind: Kind) -> &'static [&'static str] {
        self.dirs(kind).project
    }

    /// The folders of the home in which it looks for `kind`, each starting with `~`.
    pub fn user_dirs(self, kind: Kind) -> &'static [&'static str] {
        self.dirs(kind).user
    }

    /// The folders in which it looks for commands: a project's, and then those that start with `~`.
    pub fn command_dirs(self) -> impl Iterator<Item = &'static str> {
        let Dirs { project, user } = row(self).commands;
        project.iter().chain(user).copied()
    }

    /// The files of a project that can switch its skills and agents off.
    pub fn project_settings(self) -> &'static [&'static str] {
        row(self).settings.project
    }

    /// The files of the home that can switch its skills and agents off, each starting with `~`.
    pub fn user_settings(self) -> &'static [&'static str] {
        row(self).settings.user
    }

    /// The files of a project that can ask it for hooks, servers or allow rules.
    ///
    /// One that ends in `/` is a folder, and each file in it counts.
    pub fn review_files(self) -> impl Iterator<Item = &'static str> {
        row(self).settings.project.iter().chain(row(self).other_settings).copied()
    }

    /// The manifest of one of its plugins, and the plugin's other files that can ask for such things.
    pub fn plugin_review_files(self) -> impl Iterator<Item = &'static str> {
        row(self).plugin_files.iter().copied()
    }

    /// The variables that move its folders. Where two move a path, the first one wins.
    pub fn dir_variables(self) -> &'static [DirVariable] {
        row(self).variables
    }

    /// The folder of an administrator's settings for it on this platform, where those are read.
    pub fn managed_dir(self) -> Option<&'static Utf8Path> {
        row(self).managed_dir.map(Utf8Path::new)
    }

    /// What it asks of a skill before it loads it.
    pub fn skill_rules(self) -> &'static [SkillRule] {
        row(self).rules
    }

    /// The version that its [rules](Self::skill_rules) were compared with. If there is none, they
    /// come from its documentation.
    pub fn tested_version(self) -> Option<&'static str> {
        row(self).tested_version
    }

    /// Whether it loads every skill of one name, and not just one of them.
    pub fn keeps_namesakes(self) -> bool {
        row(self).keeps_namesakes
    }

    /// Whether it looks for skills above the working directory, up to the repository root.
    pub fn reads_parent_folders(self) -> bool {
        row(self).reads_parent_folders
    }

    /// Whether a skill in the home takes its name from a project's.
    pub fn ranks_home_first(self) -> bool {
        row(self).ranks_home_first
    }

    fn dirs(self, kind: Kind) -> &'static Dirs {
        match kind {
            Kind::Skill => &row(self).skills,
            Kind::Agent => &row(self).agents,
        }
    }
}

/// An environment variable that moves one of a harness's folders out of the home.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DirVariable {
    name: &'static str,
    moves: &'static str,
    /// The start of `moves` that the variable's value takes the place of.
    replaces: &'static str,
}

impl DirVariable {
    /// The variable's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Where `path`, which starts with `~`, lies below the variable's value, if this moves it.
    ///
    /// ```
    /// let codex_home = chimera_model::Harness::Codex.dir_variables()[0];
    /// assert_eq!(codex_home.relocate("~/.codex/skills".into()), Some("skills".into()));
    /// assert_eq!(codex_home.relocate("~/.agents/skills".into()), None);
    /// ```
    pub fn relocate<'a>(&self, path: &'a Utf8Path) -> Option<&'a Utf8Path> {
        path.strip_prefix(self.replaces).ok().filter(|_| path.starts_with(self.moves))
    }
}
