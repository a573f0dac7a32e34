//! What a host adds to the standard plan.

use camino::Utf8PathBuf;
use chimera_frontmatter::Dialect;
use chimera_model::{Agent, Skill};

/// What a host adds to the standard folders.
///
/// A folder that is relative is looked for at each project level, and holds repository
/// files. One that is absolute or starts with `~` is the owner's, unless it lies in the
/// project. Each ranks just after the host's standard folder in the same place. Definitions in
/// memory outrank all files.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub(super) skill_dirs: Vec<Utf8PathBuf>,
    pub(super) agent_dirs: Vec<(Utf8PathBuf, &'static Dialect)>,
    pub(super) plugins: Vec<Utf8PathBuf>,
    pub(super) skills: Vec<Skill>,
    pub(super) agents: Vec<Agent>,
}

impl Sources {
    /// Adds nothing.
    pub fn new() -> Sources {
        Sources::default()
    }

    /// Adds a folder of the host's own skills.
    #[must_use]
    pub fn with_skills_dir(mut self, dir: impl Into<Utf8PathBuf>) -> Sources {
        self.skill_dirs.push(dir.into());
        self
    }

    /// Adds a folder of the host's own agents, written in `dialect`.
    #[must_use]
    pub fn with_agents_dir(
        mut self,
        dir: impl Into<Utf8PathBuf>,
        dialect: &'static Dialect,
    ) -> Sources {
        self.agent_dirs.push((dir.into(), dialect));
        self
    }

    /// Adds an active plugin, besides those that Claude Code has installed.
    #[must_use]
    pub fn with_plugin(mut self, dir: impl Into<Utf8PathBuf>) -> Sources {
        self.plugins.push(dir.into());
        self
    }

    /// Adds a skill from memory. Its origin's scope says how far it is trusted.
    #[must_use]
    pub fn with_skill(mut self, skill: Skill) -> Sources {
        self.skills.push(skill);
        self
    }

    /// Adds an agent from memory. Its origin's scope says how far it is trusted.
    #[must_use]
    pub fn with_agent(mut self, agent: Agent) -> Sources {
        self.agents.push(agent);
        self
    }
}
