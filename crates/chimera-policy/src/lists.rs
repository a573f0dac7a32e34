//! Which tool lists bind an agent, and what they leave of a tool.

use camino::Utf8Path;
use chimera_model::{Agent, Name, Origin, Scope, ToolAccess, ToolRule};

use crate::Policy;
use crate::grant::{Access, Removal};
use crate::matching::{Capability, RuleSide};
use crate::scope::{self, Limit};

/// The tool lists that bind an agent, or that an active skill adds.
pub(crate) enum Lists<'a> {
    /// A plugin's agent with no list, which gets no tools.
    PluginDefault,
    /// A tool must be in each of these. With none, all the session's tools are left.
    Declared(&'a [Vec<ToolRule>]),
}

impl<'a> Lists<'a> {
    pub(crate) fn of(policy: &'a Policy, agent: &'a Agent) -> Lists<'a> {
        match agent.tools() {
            ToolAccess::Listed(lists) => Lists::Declared(lists),
            ToolAccess::Inherit if agent.origin().scope() != Scope::Plugin => Lists::Declared(&[]),
            _ => {
                let plugin =
                    agent.origin().plugin().map(|plugin| Name::from(plugin.name().clone()));
                let entry = |name: Name| policy.plugin_tools.get(&name);
                let owners = plugin.and_then(|plugin| entry(plugin).or_else(|| entry("*".into())));
                owners.map_or(Lists::PluginDefault, |list| {
                    Lists::Declared(std::slice::from_ref(list))
                })
            }
        }
    }

    /// Adds to `limits` what the lists say of `capability`.
    pub(crate) fn narrow(
        &self,
        mut limits: Vec<Limit>,
        policy: &Policy,
        origin: &Origin,
        skill_dir: Option<&Utf8Path>,
        capability: &Capability,
    ) -> Access {
        let Lists::Declared(lists) = self else { return Err(Removal::PluginDefault) };
        for list in *lists {
            let rules: Vec<&ToolRule> = list
                .iter()
                .filter(|rule| capability.is_named_by(rule, RuleSide::Allowance))
                .collect();
            if rules.is_empty() {
                return Err(Removal::NotListed);
            }
            let limiting = |scope: Option<&'a str>| {
                scope.filter(|scope| !scope::is_whole(capability.known, scope))
            };
            // One rule with no scope allows the whole tool.
            if let Some(scopes) =
                rules.iter().map(|rule| limiting(rule.scope())).collect::<Option<Vec<&str>>>()
            {
                let limit = Limit::new(capability.known, &scopes, origin, skill_dir)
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
