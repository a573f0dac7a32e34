use camino::Utf8Path;

use super::agent_place::AgentPlace;
use super::plugins::Plugins;
use super::reviewed::Reviewed;
use super::skill_rule::SkillRule;

/// All the data about one harness. This is for the other layers, and may change in any release.
#[derive(Debug)]
pub struct Row {
    /// Its name in a sentence, such as `Gemini CLI`.
    pub display_name: &'static str,
    /// The folder of a project that is its alone, such as `.claude`.
    pub project_folder: &'static str,
    /// The folder of the home that is its alone, such as `~/.claude`.
    pub user_folder: &'static str,
    /// The folder of an administrator's settings on this platform, where those are read.
    pub managed_dir: Option<&'static str>,
    /// The variables that move its folders. Where two move a path, the first one wins.
    pub variables: &'static [DirVariable],

    /// The folders in which it looks for skills. Harnesses share some of them.
    pub skills: Paths,
    /// What it asks of a skill before it loads it.
    pub skill_rules: &'static [SkillRule],
    /// The version that those rules were compared with. Without one, they are from its manual.
    pub tested_version: Option<&'static str>,
    /// Whether it loads every skill of one name, and not just one of them.
    pub keeps_namesakes: bool,
    /// Whether it looks for skills and agents above the working directory, up to the repository root.
    pub reads_parent_folders: bool,
    /// The folders of skills that it loads below the working directory, once it works on a file there.
    pub nested_skills: &'static [&'static str],
    /// Which of two skills gets their name.
    pub skill_precedence: Precedence,
    /// How a skill can keep itself from the model, if it can.
    pub manual_only: Option<ManualOnly>,

    /// Its slash commands, unless it has none.
    pub commands: Option<Commands>,

    /// The folders in which it looks for agents.
    pub agents: Paths,
    /// The further folders from which it loads agents, most of which are other harnesses'.
    pub borrowed_agents: Paths,
    /// What it asks of where an agent's file lies in any of those.
    pub agent_places: &'static [AgentPlace],
    /// Which of two agents gets their name.
    pub agent_precedence: Precedence,
    /// Whether an agent hides only those whose files have its file's name, whatever their `name`.
    pub agents_clash_by_file: bool,
    /// The ending that marks a file as one of its agents wherever the file lies.
    pub agent_suffix: Option<&'static str>,
    /// Its own words for tools.
    pub tool_names: ToolNames,
    /// How it names an MCP server's tool, unless that is `mcp__server__tool`.
    pub mcp_spelling: Option<McpSpelling>,

    /// The files that can switch its skills and agents off.
    pub settings: Paths,
    /// Its plugins, unless it has none that hold skills or agents.
    pub plugins: Option<Plugins>,
    /// What its files can ask for, and which of them and of their keys are harmless.
    pub reviewed: Reviewed,
}

/// Which folder comes first when several have a definition of one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precedence {
    /// That of the project level nearest to the working directory. The home comes last.
    Nearest,
    /// That of the project level nearest to the repository root. The home comes last.
    Outermost,
    /// The home's, and then the nearest project level's.
    Home,
}

/// A way to say that a skill is not for the model to pick. No harness heeds more than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ManualOnly {
    /// `disable-model-invocation` in its header.
    Header,
    /// `policy.allow_implicit_invocation` in its `agents/openai.yaml`.
    Sidecar,
}

/// Groups of a harness's words for tools, each with the canonical names that they stand for.
pub type ToolNames = &'static [(&'static [&'static str], &'static [&'static str])];

/// What a harness puts around the names of an MCP server and its tool.
#[derive(Clone, Copy, Debug)]
pub struct McpSpelling {
    /// What comes before the server's name.
    pub prefix: &'static str,
    /// What comes between the two names.
    pub separator: &'static str,
}

/// Where a harness keeps one sort of file.
#[derive(Clone, Copy, Debug)]
pub struct Paths {
    /// The paths below a project.
    pub project: &'static [&'static str],
    /// The paths in the home, each starting with `~`.
    pub user: &'static [&'static str],
}

impl Paths {
    pub(super) const NONE: Paths = Paths { project: &[], user: &[] };

    /// The project's paths, and then the home's.
    fn all(self) -> impl Iterator<Item = &'static str> {
        self.project.iter().chain(self.user).copied()
    }
}

/// How a harness keeps its slash commands.
#[derive(Clone, Copy, Debug)]
pub struct Commands {
    /// The folders in which it looks for them.
    pub dirs: Paths,
    /// The ending of a command's file, such as `.prompt.md`.
    pub suffix: &'static str,
    /// What joins a command's folders to its name. Without one, they are no part of the name.
    pub separator: Option<&'static str>,
    /// Whether it takes a command for a skill, so that its switches for skills cover commands.
    pub are_skills: bool,
    /// The keys by which a command asks to run in a subagent.
    pub fork_keys: &'static [ForkKey],
}

/// A key of a header that asks for a subagent.
#[derive(Clone, Copy, Debug)]
pub enum ForkKey {
    /// The key asks by being true.
    Flag(&'static str),
    /// The key asks by having this word for its value.
    Word(&'static str, &'static str),
}

impl Row {
    /// The folders in which it looks for commands: a project's, and then the home's.
    pub fn command_dirs(&self) -> impl Iterator<Item = &'static str> {
        self.commands.iter().flat_map(|commands| commands.dirs.all())
    }
}

/// An environment variable that moves one of a harness's folders out of the home.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DirVariable {
    /// The variable's name.
    pub name: &'static str,
    /// The folder that it moves.
    pub moves: &'static str,
    /// The start of `moves` that the variable's value takes the place of.
    pub replaces: &'static str,
}

impl DirVariable {
    /// Where `path`, which starts with `~`, lies below the variable's value, if this moves it.
    ///
    /// ```
    /// use chimera_model::{Harness, Row};
    ///
    /// let codex_home = Row::of(Harness::Codex).variables[0];
    /// assert_eq!(codex_home.relocate("~/.codex/skills".into()), Some("skills".into()));
    /// assert_eq!(codex_home.relocate("~/.agents/skills".into()), None);
    /// ```
    pub fn relocate<'a>(&self, path: &'a Utf8Path) -> Option<&'a Utf8Path> {
        if path.starts_with(self.moves) { path.strip_prefix(self.replaces).ok() } else { None }
    }
}

/// The path for the platform that this was built for.
pub(super) const fn by_platform(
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
