//! What one agent may do.
//!
//! A [`Grant`] is a shared handle on its [`Terms`], which have one [`Holding`] for each tool on
//! offer. A tool can stand for several canonical names, as `apply_patch` does for Edit and Write,
//! so a holding has one [`Permit`] for each such [`Capability`]. A permit's [`Access`] is either
//! the [`Removal`] that took the capability away, or the [`Limit`]s that each call must pass.

use std::fmt;
use std::sync::Arc;

use chimera_model::{Agent, Approval, Diagnostic, Effort, MemoryDir, Tool, ToolRule};

use crate::ModelChoice;
use crate::exceptions::Exceptions;
use crate::matching::{Capability, RuleSide};
use crate::scope::Limit;

/// The rule that kept a tool from an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Removal {
    /// The host does not offer it.
    NotOffered,
    /// The host's own filter.
    Governance,
    /// `policy.reach`.
    Reach,
    /// `policy.deny`.
    Denylist,
    /// The agent that started this one lacks it.
    Parent,
    /// The agent denies it itself.
    Disallowed,
    /// The agent's list leaves it out.
    NotListed,
    /// The agent is a plugin's and declares no tools.
    PluginDefault,
    /// Plan mode.
    PlanMode,
    /// It is listed only with a scope that cannot be enforced.
    Scope,
    /// It would start an agent too deep in a chain.
    Depth,
    /// A skill that is active denies it, or leaves it out.
    Skill,
    /// `policy.allow`.
    Allowlist,
}

impl Removal {
    /// The rule as one stable word.
    pub fn as_str(self) -> &'static str {
        self.words().0
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Removal::NotOffered => ("not-offered", "the session does not offer it"),
            Removal::Governance => ("governance", "the host's governance removes it"),
            Removal::Reach => ("reach", "`policy.reach` removes it"),
            Removal::Denylist => ("denylist", "it is on the denylist, `policy.deny`"),
            Removal::Allowlist => ("allowlist", "it is not on the allowlist, `policy.allow`"),
            Removal::Parent => ("parent", "the agent that started this one lacks it"),
            Removal::Disallowed => ("disallowed", "the agent's definition denies it"),
            Removal::NotListed => ("not-listed", "the agent's `tools` leave it out"),
            Removal::PluginDefault => ("plugin-default", "the plugin agent declares no tools"),
            Removal::PlanMode => ("plan-mode", "plan mode leaves only read-only tools"),
            Removal::Scope => ("scope", "its scope cannot be enforced"),
            Removal::Depth => ("depth", "agents may be nested only three deep"),
            Removal::Skill => ("skill", "a skill that is active removes it"),
        }
    }
}

/// Shows the rule as a clause: "it is on the denylist".
impl fmt::Display for Removal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.words().1)
    }
}

/// The limits that a call must pass, all of them; with none, the tool is held whole.
pub(crate) type Access = Result<Vec<Limit>, Removal>;

/// What became of one capability.
#[derive(Clone, Debug)]
pub(crate) struct Permit {
    pub(crate) capability: Capability,
    pub(crate) access: Access,
    /// Access inside the memory directory, which comes on top.
    pub(crate) in_memory: Option<Vec<Limit>>,
}

/// What became of one offered tool.
#[derive(Clone, Debug)]
pub(crate) struct Holding {
    pub(crate) tool: Tool,
    pub(crate) permits: Vec<Permit>,
    /// Whether each call names its capability, so that one is enough.
    pub(crate) per_call: bool,
}

impl Holding {
    fn enough(&self, has: impl Fn(&Permit) -> bool) -> bool {
        if self.per_call { self.permits.iter().any(has) } else { self.permits.iter().all(has) }
    }

    pub(crate) fn is_held(&self) -> bool {
        self.enough(|permit| permit.access.is_ok())
    }

    pub(crate) fn removal(&self) -> Option<Removal> {
        self.permits
            .iter()
            .filter_map(|permit| permit.access.as_ref().err().copied())
            .min()
            .filter(|_| !self.is_held())
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.permits.iter().any(|permit| permit.capability.is_called(name, RuleSide::Allowance))
    }

    fn labels(&self) -> Vec<String> {
        let name = self.tool.name();
        let mut held: Vec<(&str, &[Limit])> = self
            .permits
            .iter()
            .filter_map(|permit| {
                Some((permit.capability.canonical.as_str(), permit.access.as_deref().ok()?))
            })
            .collect();
        let alike =
            held.len() == self.permits.len() && held.iter().all(|(_, limits)| *limits == held[0].1);
        if alike {
            held.truncate(1);
        }
        let scopes = |limits: &[Limit]| {
            limits.iter().map(Limit::to_string).collect::<Vec<_>>().join(" and ")
        };
        match held[..] {
            [(_, [])] if alike => vec![name.to_owned()],
            [(_, [only])] if alike => {
                only.scopes().map(|scope| format!("{name}({scope})")).collect()
            }
            [(_, limits)] if alike => vec![format!("{name}({})", scopes(limits))],
            _ => {
                let permits = held.iter().map(|(canonical, limits)| {
                    format!("as {canonical} {}", scopes(limits)).trim_end().to_owned()
                });
                vec![format!("{name}({})", permits.collect::<Vec<_>>().join("; "))]
            }
        }
    }
}

/// What one agent may do in one session. Only a [`Policy`](crate::Policy) can make one.
///
/// It is a snapshot, and cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Grant(pub(crate) Arc<Terms>);

#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub(crate) agent: Option<Agent>,
    pub(crate) holdings: Vec<Holding>,
    /// The agent's own, and those of each agent above it.
    pub(crate) exceptions: Exceptions,
    pub(crate) approval: Approval,
    /// How many agents stand between the main agent and this one, this one included.
    pub(crate) depth: usize,
    pub(crate) model: ModelChoice,
    pub(crate) effort: Option<Effort>,
    pub(crate) notes: Vec<Diagnostic>,
}

impl Grant {
    /// Whose grant it is. The session's main agent has no definition.
    pub fn agent(&self) -> Option<&Agent> {
        self.0.agent.as_ref()
    }

    /// The tools that it holds, whole or scoped, in the order offered.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.0.holdings.iter().filter(|holding| holding.is_held()).map(|holding| &holding.tool)
    }

    /// The same tools for display, by the host's names and with their scopes: `Bash(git *)`.
    pub fn labels(&self) -> Vec<String> {
        self.0
            .holdings
            .iter()
            .filter(|holding| holding.is_held())
            .flat_map(Holding::labels)
            .collect()
    }

    /// Each offered tool that it lacks, with the rule that removed it.
    pub fn removed(&self) -> impl Iterator<Item = (&Tool, Removal)> {
        self.0.holdings.iter().filter_map(|holding| Some((&holding.tool, holding.removal()?)))
    }

    /// Why it lacks the tool with this host or canonical name, if it does.
    pub fn why_not(&self, tool: &str) -> Option<Removal> {
        self.holding(tool).map_or(Some(Removal::NotOffered), Holding::removal)
    }

    /// Whether it holds `tool` with no scope. [Exceptions](Self::exceptions) may still bind it.
    pub fn is_unscoped(&self, tool: &str) -> bool {
        let is_unscoped = |permit: &Permit| permit.access.as_ref().is_ok_and(Vec::is_empty);
        self.holding(tool).is_some_and(|holding| holding.permits.iter().all(is_unscoped))
    }

    /// The exceptions that bind `tool`, each with wildcards that cover the calls which it names.
    ///
    /// In a wildcard, `*` is any text. It is for a command, a name or a relative path, and may cover
    /// more than the exception does. There are none where no wildcard can say it.
    pub fn exceptions(&self, tool: &str) -> impl Iterator<Item = (&ToolRule, Vec<String>)> {
        let permits = self.holding(tool).into_iter().flat_map(|holding| &holding.permits);
        let binding = permits.flat_map(|permit| self.0.exceptions.binding(&permit.capability));
        binding.map(|exception| (exception.rule(), exception.wildcards().unwrap_or_default()))
    }

    /// Its memory directory.
    pub fn memory_dir(&self) -> Option<&MemoryDir> {
        self.agent()?.memory_dir()
    }

    /// The tools that it holds only inside its memory directory.
    ///
    /// A host may hand these to the model only if it authorizes each call.
    pub fn memory_tools(&self) -> impl Iterator<Item = &Tool> {
        let fenced = |holding: &&Holding| {
            !holding.is_held()
                && holding.enough(|permit| permit.in_memory.is_some() || permit.access.is_ok())
        };
        self.0.holdings.iter().filter(fenced).map(|holding| &holding.tool)
    }

    /// The model to run it on.
    pub fn model(&self) -> &ModelChoice {
        &self.0.model
    }

    /// The effort to run it with. Only the owner's agents can set one.
    pub fn effort(&self) -> Option<Effort> {
        self.0.effort
    }

    /// Everything that it asked for and did not get, and flags for the owner.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.0.notes
    }

    /// The tool that the host calls `name`, or else the best that stands for it.
    pub(crate) fn holding(&self, name: &str) -> Option<&Holding> {
        let holdings = &self.0.holdings;
        holdings.iter().find(|holding| holding.tool.name() == name).or_else(|| {
            let called = holdings.iter().filter(|holding| holding.is_called(name));
            called.min_by_key(|holding| {
                (!holding.tool.name().eq_ignore_ascii_case(name), !holding.is_held())
            })
        })
    }
}
