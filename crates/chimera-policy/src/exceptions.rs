//! Which of an agent's exceptions keep their scope, and which tools they bind.

use std::sync::Arc;

use chimera_model::{Agent, CanonicalTool, ToolRule};

use crate::matching::{Capability, RuleSide};
use crate::scope::exception::{self, Exception};
use crate::{Call, Offer, PathResolver, denial};

/// The exceptions that each call must pass.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exceptions(Vec<Arc<Exception>>);

impl Exceptions {
    /// These and those of `agent`, and then the agent's rules that must act as denials instead.
    pub(crate) fn with_those_of(
        &self,
        agent: &Agent,
        offer: &Offer,
    ) -> (Exceptions, Vec<ToolRule>) {
        if !offer.authorizes || agent.exceptions().is_empty() {
            return (self.clone(), agent.exceptions().to_vec());
        }
        let offered: Vec<Capability> =
            offer.tools.iter().flat_map(|tool| Capability::all_of(tool, &offer.tools)).collect();
        let (mut kept, mut denials) = (self.clone(), Vec::new());
        for rule in agent.exceptions() {
            let tools = named_tools(rule, &offered);
            match tools.and_then(|tools| Exception::new(rule, &tools, agent.origin())) {
                Some(exception) => kept.0.push(Arc::new(exception)),
                None => denials.push(rule.clone()),
            }
        }
        (kept, denials)
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = &ToolRule> {
        self.0.iter().map(|exception| exception.rule())
    }

    pub(crate) fn binding(&self, capability: &Capability) -> impl Iterator<Item = &Exception> {
        self.0.iter().map(Arc::as_ref).filter(|exception| exception.binds(capability.known))
    }

    /// Says why `call` is denied, if an exception may cover it.
    pub(crate) fn check(
        &self,
        capability: &Capability,
        call: &Call,
        resolver: &dyn PathResolver,
    ) -> Result<(), String> {
        let binding: Vec<&Exception> = self.binding(capability).collect();
        if binding.is_empty() {
            return Ok(());
        }
        exception::check(&binding, capability.known, call, resolver)
    }
}

/// The tools that `rule` names, unless one is the host's own or an MCP tool, which takes no scope.
fn named_tools(rule: &ToolRule, offered: &[Capability]) -> Option<Vec<CanonicalTool>> {
    let mut tools = denial::written(rule);
    for capability in offered {
        if capability.is_named_by(rule, RuleSide::Denial) {
            tools.push(capability.known?);
        }
    }
    Some(tools)
}
