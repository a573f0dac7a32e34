//! Narrowing: from a policy and an agent's file to a grant.
//!
//! Each step can only remove. Even the tools that memory adds must first be in the session.

use std::sync::Arc;

use chimera_model::limits::AGENT_NESTING;
use chimera_model::{Agent, CanonicalTool, Reach, Scope, Tool, ToolKind, ToolRule};

use crate::denial::Denials;
use crate::exceptions::Exceptions;
use crate::grant::{Access, Grant, Holding, Permit, Removal, Terms};
use crate::lists::Lists;
use crate::matching::{Capability, RuleSide};
use crate::{ModelChoice, Policy, model, notes};

/// What memory adds behind its fence.
const MEMORY_TOOLS: [CanonicalTool; 3] =
    [CanonicalTool::Read, CanonicalTool::Write, CanonicalTool::Edit];

impl Policy {
    /// What the session's main agent gets.
    pub fn main_grant(&self) -> Grant {
        let denylist = Denials::new(&self.denylist, &self.offer.tools);
        let holdings = holdings(self, |capability| Permit {
            access: in_session(self, &denylist, &capability).map(|()| Vec::new()),
            capability,
            in_memory: None,
        });
        Grant(Arc::new(Terms {
            agent: None,
            holdings,
            exceptions: Exceptions::default(),
            approval: self.approval,
            depth: 0,
            model: ModelChoice::default(),
            effort: None,
            notes: Vec::new(),
        }))
    }

    /// What `agent` gets when the main agent or the owner starts it.
    pub fn grant(&self, agent: &Agent) -> Grant {
        self.grant_under(&self.main_grant(), agent)
    }

    /// What `agent` gets when the holder of `parent` starts it: never more than `parent`.
    pub fn grant_under(&self, parent: &Grant, agent: &Agent) -> Grant {
        let denylist = Denials::new(&self.denylist, &self.offer.tools);
        let (exceptions, unenforced) = parent.0.exceptions.with_those_of(agent, &self.offer);
        let denials = [agent.denied(), &unenforced].concat();
        let denied = Denials::new(&denials, &self.offer.tools);
        let lists = Lists::of(self, agent);
        let mut holdings = holdings(self, |capability| {
            let allowed = ceiling(self, &denylist, parent, &capability).and_then(|limits| {
                if denied.remove(&capability) {
                    Err(Removal::Disallowed)
                } else if agent.plan_mode() && !capability.tool.kind().is_read_only() {
                    Err(Removal::PlanMode)
                } else {
                    Ok(limits)
                }
            });
            // A shell that also stands for Write cannot be fenced by a path.
            let for_memory = agent.memory_dir().is_some()
                && capability.known.is_some_and(|known| MEMORY_TOOLS.contains(&known))
                && capability.tool.kind() != ToolKind::Run;
            Permit {
                in_memory: allowed.clone().ok().filter(|_| for_memory),
                access: allowed.and_then(|limits| {
                    lists.narrow(limits, self, agent.origin(), None, &capability)
                }),
                capability,
            }
        });
        // A plugin's agent that has no tools gets none through its memory either.
        if agent.origin().scope() == Scope::Plugin && !holdings.iter().any(Holding::is_held) {
            for permit in holdings.iter_mut().flat_map(|holding| &mut holding.permits) {
                permit.in_memory = None;
            }
        }

        let mut notes = agent.notes().to_vec();
        notes.extend(notes::on_tools(self, agent, &lists, &holdings));
        notes.extend(notes::on_scoped_denials(&denied, &holdings));
        notes.extend(notes::on_exceptions(&exceptions, &holdings));
        let model = model::choose(self, agent, &mut notes);
        let effort = model::effort(agent, &mut notes);
        let notes = notes.into_iter().map(|note| note.with_path(agent.origin().path())).collect();
        tracing::debug!(agent = ?agent.name(), "granted");
        Grant(Arc::new(Terms {
            agent: Some(agent.clone()),
            holdings,
            exceptions,
            approval: self.approval,
            depth: parent.0.depth + 1,
            model,
            effort,
            notes,
        }))
    }
}

/// Whether the session itself has `capability`.
fn in_session(
    policy: &Policy,
    denylist: &Denials<'_>,
    capability: &Capability,
) -> Result<(), Removal> {
    let tool = &capability.tool;
    let within_reach = match policy.reach {
        Reach::WorkspaceShell => true,
        Reach::Workspace => tool.kind() != ToolKind::Run,
        _ => tool.kind().is_read_only(),
    };
    let allows = |rule: &ToolRule| {
        rule.scope().is_none() && capability.is_named_by(rule, RuleSide::Allowance)
    };
    if !policy.offer.governance.iter().all(|keep| keep(tool)) {
        Err(Removal::Governance)
    } else if !within_reach {
        Err(Removal::Reach)
    } else if denylist.remove(capability) {
        Err(Removal::Denylist)
    } else if policy.allowlist.as_ref().is_some_and(|rules| !rules.iter().any(allows)) {
        Err(Removal::Allowlist)
    } else {
        Ok(())
    }
}

fn holdings(policy: &Policy, mut permit: impl FnMut(Capability) -> Permit) -> Vec<Holding> {
    let holding = |tool: &Tool| Holding {
        tool: tool.clone(),
        permits: Capability::all_of(tool, &policy.offer.tools).map(&mut permit).collect(),
        per_call: tool.is_named_per_call() && policy.offer.authorizes,
    };
    policy.offer.tools.iter().map(holding).collect()
}

/// The most that anything started by `parent` can have. Memory access is not passed on.
fn ceiling(
    policy: &Policy,
    denylist: &Denials<'_>,
    parent: &Grant,
    capability: &Capability,
) -> Access {
    in_session(policy, denylist, capability)?;
    let holding = parent.0.holdings.iter().find(|holding| holding.tool == capability.tool);
    let permit = holding.and_then(|holding| {
        holding.permits.iter().find(|permit| permit.capability.canonical == capability.canonical)
    });
    let limits = permit.and_then(|permit| permit.access.clone().ok()).ok_or(Removal::Parent)?;
    // The last agent that a chain may have loses Agent, and one beyond it gets nothing.
    if parent.0.depth >= AGENT_NESTING
        || (parent.0.depth + 1 == AGENT_NESTING && capability.known == Some(CanonicalTool::Agent))
    {
        return Err(Removal::Depth);
    }
    Ok(limits)
}
