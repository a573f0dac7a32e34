//! The harnesses. All the data about one is its [`Row`], which has a file of its own here.

mod agent_place;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
mod plugins;
mod reviewed;
mod row;
mod skill_rule;

pub use self::agent_place::AgentPlace;
pub use self::plugins::{ConvertedCommands, Manifest, PluginFormat, Plugins, Prefixing};
pub use self::reviewed::{AskValue, Files, Keys, Reading, Reviewed, SettingsFile, Words};
pub use self::row::{
    Commands, DirVariable, ForkKey, ManualOnly, McpSpelling, Paths, Precedence, Row, ToolNames,
};
pub use self::skill_rule::SkillRule;
use crate::Kind;
use crate::keyword::keywords;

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

/// One value for each harness.
///
/// Other crates cannot match on [`Harness`] without a catch-all arm, which would hide a new one.
/// A table of this type does not compile until it has them all.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each field is named for its harness")]
pub struct PerHarness<T> {
    pub claude: T,
    pub codex: T,
    pub gemini: T,
    pub opencode: T,
    pub copilot: T,
    pub cursor: T,
}

impl<T> PerHarness<T> {
    /// The value for `harness`.
    pub const fn get(&self, harness: Harness) -> &T {
        match harness {
            Harness::Claude => &self.claude,
            Harness::Codex => &self.codex,
            Harness::Gemini => &self.gemini,
            Harness::OpenCode => &self.opencode,
            Harness::Copilot => &self.copilot,
            Harness::Cursor => &self.cursor,
        }
    }
}

static ROWS: PerHarness<Row> = PerHarness {
    claude: claude::ROW,
    codex: codex::ROW,
    gemini: gemini::ROW,
    opencode: opencode::ROW,
    copilot: copilot::ROW,
    cursor: cursor::ROW,
};

impl Row {
    /// The row of `harness`.
    pub const fn of(harness: Harness) -> &'static Row {
        ROWS.get(harness)
    }
}

impl Harness {
    /// The harnesses whose skills folders the foreign scan reads by default.
    pub const DEFAULT_FOR_SKILLS: &'static [Harness] = &[Harness::Claude, Harness::Codex];

    /// Its name in a sentence, such as `Gemini CLI`.
    pub fn display_name(self) -> &'static str {
        Row::of(self).display_name
    }

    /// The folders of a project in which it looks for `kind`. Harnesses share some of them.
    pub fn project_dirs(self, kind: Kind) -> &'static [&'static str] {
        self.dirs(kind).project
    }

    /// The folders of the home in which it looks for `kind`, each starting with `~`.
    pub fn user_dirs(self, kind: Kind) -> &'static [&'static str] {
        self.dirs(kind).user
    }

    /// What it asks of a skill before it loads it.
    pub fn skill_rules(self) -> &'static [SkillRule] {
        Row::of(self).skill_rules
    }

    /// The version that its [rules](Self::skill_rules) were compared with. If there is none, they
    /// come from its documentation.
    pub fn tested_version(self) -> Option<&'static str> {
        Row::of(self).tested_version
    }

    fn dirs(self, kind: Kind) -> Paths {
        match kind {
            Kind::Skill => Row::of(self).skills,
            Kind::Agent => Row::of(self).agents,
        }
    }
}

impl PluginFormat {
    /// The harness in whose dialect a plugin of this format has its agents.
    pub fn harness(self) -> Harness {
        match self {
            PluginFormat::Claude => Harness::Claude,
            PluginFormat::Codex => Harness::Codex,
            // Only Copilot gives a portable plugin any agents.
            PluginFormat::Copilot | PluginFormat::Portable => Harness::Copilot,
            PluginFormat::Cursor => Harness::Cursor,
            PluginFormat::Gemini => Harness::Gemini,
        }
    }
}
