//! From a policy and a definition to a grant. Nothing here can go beyond the session, memory's tools included.

use std::sync::Arc;

use chimera_model::limits::AGENT_NESTING;
use chimera_model::{Agent, Name, Reach, Scope, Tool, ToolAccess, ToolKind, ToolRule};

use crate::grant::{Access, Grant, Holding, Removal, Role, Terms};
use crate::matching::{Reading, current, names};
use crate::scope::Limit;
use crate::{ModelChoice, Policy, model, notes};

/// What memory adds behind its fence.
const MEMORY_TOOLS: [&str; 3] = ["Read", "Write", "Edit"];

fn denies(rules: &[ToolRule], tool: &Tool, canonical: &str) -> bool {
    rules.iter().any(|rule| names(rule, Reading::Denial, tool, canonical))
}

/// Whether the session itself has `tool` in the role `canonical`.
fn in_session(policy: &Policy, tool: &Tool, canonical: &str) -> Result<(), Removal> {
    let within_reach = match policy.reach {
        Reach::WorkspaceShell => true,
        Reach::Workspace => tool.kind() != ToolKind::Run,
        _ => tool.kind().is_read_only(),
    };
    if !policy.offer.governance.iter().all(|keep| keep(tool)) {
        Err(Removal::Governance)
    } else if !within_reach {
        Err(Removal::Reach)
    } else if denies(&policy.denylist, tool, canonical) {
        Err(Removal::Denylist)
    } else {
        Ok(())
    }
}

fn holdings(policy: &Policy, mut role: impl FnMut(&Tool, &str) -> Role) -> Vec<Holding> {
    let holding = |tool: &Tool| Holding {
        tool: tool.clone(),
        roles: tool.canonical_names().iter().map(|name| role(tool, current(name))).collect(),
        per_call: tool.is_named_per_call() && policy.offer.authorizes,
    };
    policy.offer.tools.iter().map(holding).collect()
}

pub(crate) fn session(policy: &Policy) -> Grant {
    let holdings = holdings(policy, |tool, canonical| Role {
        canonical: canonical.to_owned(),
        access: in_session(policy, tool, canonical).map(|()| Vec::new()),
        in_memory: None,
    });
    Grant(Arc::new(Terms {
        agent: None,
        holdings,
        approval: policy.approval,
        depth: 0,
        model: ModelChoice::default(),
        effort: None,
        notes: Vec::new(),
    }))
}

/// The tool lists that bind `agent`.
pub(crate) enum Lists<'a> {
    /// No list: the session's tools.
    Inherited,
    /// No list, in a plugin: no tools.
    PluginDefault,
    Declared(&'a [Vec<ToolRule>]),
}

impl<'a> Lists<'a> {
    fn of(policy: &'a Policy, agent: &'a Agent) -> Lists<'a> {
        match agent.tools() {
            ToolAccess::Listed(lists) => Lists::Declared(lists),
            ToolAccess::Inherit if agent.origin().scope() != Scope::Plugin => Lists::Inherited,
            _ => {
                let plugin =
                    agent.origin().plugin().map(|plugin| Name::from(plugin.name().clone()));
                let owners = plugin.and_then(|plugin| policy.plugin_tools.get(&plugin));
                owners.map_or(Lists::PluginDefault, |list| {
                    Lists::Declared(std::slice::from_ref(list))
                })
            }
        }
    }

    /// Adds to `limits` what the lists say of `tool`.
    fn narrow(
        &self,
        mut limits: Vec<Limit>,
        policy: &Policy,
        tool: &Tool,
        canonical: &str,
    ) -> Access {
        let lists = match self {
            Lists::Inherited => return Ok(limits),
            Lists::PluginDefault => return Err(Removal::PluginDefault),
            Lists::Declared(lists) => lists,
        };
        for list in *lists {
            let rules: Vec<&ToolRule> = list
                .iter()
                .filter(|rule| names(rule, Reading::Allowance, tool, canonical))
                .collect();
            if rules.is_empty() {
                return Err(Removal::NotListed);
            }
            // One rule with no scope allows the whole tool.
            if let Some(scopes) =
                rules.iter().map(|rule| rule.scope()).collect::<Option<Vec<&str>>>()
            {
                let limit = Limit::new(canonical, &scopes)
                    .filter(|_| policy.offer.authorizes)
                    .ok_or(Removal::Scope)?;
                if !limits.contains(&limit) {
                    limits.push(limit);
                }
            }
        }
        Ok(limits)
    }
}

/// The most that anything started by `parent` can have. Memory access is not passed on.
fn ceiling(policy: &Policy, parent: &Grant, tool: &Tool, canonical: &str) -> Access {
    in_session(policy, tool, canonical)?;
    let holding = parent.0.holdings.iter().find(|holding| holding.tool == *tool);
    let role =
        holding.and_then(|holding| holding.roles.iter().find(|role| role.canonical == canonical));
    let limits = role.and_then(|role| role.access.clone().ok()).ok_or(Removal::Parent)?;
    if parent.0.depth >= AGENT_NESTING
        || (parent.0.depth + 1 == AGENT_NESTING && canonical == "Agent")
    {
        return Err(Removal::Depth);
    }
    Ok(limits)
}

pub(crate) fn agent(policy: &Policy, parent: &Grant, agent: &Agent) -> Grant {
    let lists = Lists::of(policy, agent);
    let mut holdings = holdings(policy, |tool, canonical| {
        let allowed = ceiling(policy, parent, tool, canonical).and_then(|limits| {
            if denies(agent.denied(), tool, canonical) {
                Err(Removal::Disallowed)
            } else if agent.plan_mode() && !tool.kind().is_read_only() {
                Err(Removal::PlanMode)
            } else {
                Ok(limits)
            }
        });
        // A shell that also stands for Write cannot be fenced by a path.
        let for_memory = agent.memory_dir().is_some()
            && MEMORY_TOOLS.contains(&canonical)
            && tool.kind() != ToolKind::Run;
        Role {
            canonical: canonical.to_owned(),
            in_memory: allowed.clone().ok().filter(|_| for_memory),
            access: allowed.and_then(|limits| lists.narrow(limits, policy, tool, canonical)),
        }
    });
    if agent.origin().scope() == Scope::Plugin && !holdings.iter().any(Holding::is_held) {
        holdings
            .iter_mut()
            .flat_map(|holding| &mut holding.roles)
            .for_each(|role| role.in_memory = None);
    }

    let mut notes = agent.notes().to_vec();
    notes.extend(notes::on_tools(policy, agent, &lists, &holdings));
    let model = model::choose(policy, agent, &mut notes);
    let effort = model::effort(agent, &mut notes);
    let notes = notes.into_iter().map(|note| note.with_path(agent.origin().path())).collect();
    tracing::debug!(agent = ?agent.name(), "granted");
    Grant(Arc::new(Terms {
        agent: Some(agent.clone()),
        holdings,
        approval: policy.approval,
        depth: parent.0.depth + 1,
        model,
        effort,
        notes,
    }))
}
