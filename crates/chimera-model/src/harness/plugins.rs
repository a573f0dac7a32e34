//! The manifests of plugins, and how each harness keeps the plugins that it has installed.

use camino::Utf8Path;

use crate::Kind;

/// Whose format a plugin's manifest has, and so which dialect its files have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PluginFormat {
    /// Claude Code's.
    Claude,
    /// Codex's.
    Codex,
    /// Copilot's own, from before it took up the portable one.
    Copilot,
    /// Cursor's.
    Cursor,
    /// That of Gemini CLI's extensions.
    Gemini,
    /// Agent Plugins, which several vendors share.
    Portable,
}

impl PluginFormat {
    /// What the `$schema` of a portable manifest starts with, in any version.
    pub const PORTABLE_SCHEMAS: &'static str = "https://agent-plugins.org/schemas/";
}

/// A file that makes a folder a plugin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Manifest {
    /// Its path from the plugin's folder.
    pub path: &'static str,
    /// Its format.
    pub format: PluginFormat,
}

impl Manifest {
    /// Claude Code's.
    pub const CLAUDE: Manifest = Manifest::new(".claude-plugin/plugin.json", PluginFormat::Claude);
    /// The portable one, which has a [`$schema`](PluginFormat::PORTABLE_SCHEMAS) to be known by.
    pub const PORTABLE: Manifest = Manifest::new("plugin.json", PluginFormat::Portable);
    /// Codex's.
    pub const CODEX: Manifest = Manifest::new(".codex-plugin/plugin.json", PluginFormat::Codex);
    /// Copilot's, in the order that it looks for them.
    pub const COPILOT: [Manifest; 3] = [
        Manifest::new(".plugin/plugin.json", PluginFormat::Copilot),
        Manifest::new("plugin.json", PluginFormat::Copilot),
        Manifest::new(".github/plugin/plugin.json", PluginFormat::Copilot),
    ];
    /// Cursor's.
    pub const CURSOR: Manifest = Manifest::new(".cursor-plugin/plugin.json", PluginFormat::Cursor);
    /// Gemini CLI's.
    pub const GEMINI: Manifest = Manifest::new("gemini-extension.json", PluginFormat::Gemini);

    /// All of them, in the order in which one is chosen for a plugin that no harness has installed.
    pub const ALL: [Manifest; 8] = [
        Manifest::CLAUDE,
        Manifest::PORTABLE,
        Manifest::COPILOT[0],
        Manifest::COPILOT[1],
        Manifest::COPILOT[2],
        Manifest::CURSOR,
        Manifest::GEMINI,
        // It comes last because it has no agents.
        Manifest::CODEX,
    ];

    /// The folder of the plugin whose manifest would lie at `path`.
    pub fn plugin_of(path: &Utf8Path) -> Option<&Utf8Path> {
        let fitting = Manifest::ALL.into_iter().filter(|manifest| path.ends_with(manifest.path));
        path.ancestors().nth(fitting.map(|manifest| manifest.path.split('/').count()).max()?)
    }

    /// Whether a file or folder called `name` is a manifest, or starts the path to one.
    pub fn starts_with(name: &str) -> bool {
        Manifest::ALL.iter().any(|manifest| manifest.path.split('/').next() == Some(name))
    }

    const fn new(path: &'static str, format: PluginFormat) -> Manifest {
        Manifest { path, format }
    }
}

/// How a harness keeps plugins.
#[derive(Clone, Copy, Debug)]
pub struct Plugins {
    /// The folder of the home that it installs them in.
    pub folder: &'static str,
    /// The manifests that it reads. The first that a plugin has is the one that counts.
    pub manifests: &'static [Manifest],
    /// The files that list plugins, from a marketplace's folder, in the order that it looks for them.
    pub marketplaces: &'static [&'static str],
    /// The kinds of definition that it takes from a plugin.
    pub kinds: &'static [Kind],
    /// Whether it looks in the subfolders of a plugin's folder of agents.
    pub has_agents_in_subfolders: bool,
    /// When it puts the plugin's name before a skill's or an agent's.
    pub prefixing: Prefixing,
    /// Where it keeps the skills that it has made of a plugin's commands, if it does that.
    pub converted_commands: Option<ConvertedCommands>,
}

/// When a harness calls a plugin's skill `plugin:name`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefixing {
    /// Always.
    Always,
    /// If another plugin has a skill of that name. An agent always has the prefix.
    OnClash,
    /// Never.
    Never,
}

/// The skills that a harness writes for a plugin's commands when it installs the plugin.
#[derive(Clone, Copy, Debug)]
pub struct ConvertedCommands {
    /// Their folder, from the plugin's.
    pub folder: &'static str,
    /// What comes before the command's name in the skill's.
    pub prefix: &'static str,
}
