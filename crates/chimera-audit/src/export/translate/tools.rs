//! An agent's grant in a session that offers every tool that any harness could have.

use chimera_config::Settings;
use chimera_model::{
    Agent, CanonicalTool, Tool, ToolAccess, ToolKind, ToolPattern, ToolRule, Vocabulary,
};
use chimera_policy::{Grant, Offer, Policy};

use super::mcp::{Mcp, McpTools};

/// Stands for the tools that no rule names, such as one that is added to a harness next year.
const ANY_OTHER: &str = "any other";

/// What one agent may use.
pub(super) struct Tools {
    pub(super) grant: Grant,
    pub(super) mcp: Mcp,
}

impl Tools {
    /// Whether it has the tools that no rule names, as it does unless it has a list.
    pub(super) fn is_open(&self) -> bool {
        self.grant.is_unscoped(ANY_OTHER)
    }
}

/// The policy of the owner's settings, over all the tools.
pub(super) struct Resolver {
    policy: Policy,
    offered: Vec<Tool>,
    main: Grant,
    /// The settings' rules, which may name MCP tools too.
    allowances: Vec<ToolRule>,
    denials: Vec<ToolRule>,
}

impl Resolver {
    pub(super) fn new(settings: &Settings) -> Resolver {
        let mut offered = Vocabulary::Claude.tools(Vocabulary::Claude.names());
        offered.extend([Tool::new(ANY_OTHER, ToolKind::Unknown), McpTools::all().as_tool()]);
        let policy = Policy::new(Offer::new(offered.clone()).authorizing_each_call())
            .with_reach(settings.reach())
            .with_allowlist(settings.allow().map(<[_]>::to_vec))
            .with_denylist(settings.deny().to_vec())
            .with_plugin_tools(settings.plugin_tools().clone());
        let allowances = settings.plugin_tools().values().flatten();
        let allowances = allowances.chain(settings.allow().unwrap_or_default()).cloned().collect();
        let (main, denials) = (policy.main_grant(), settings.deny().to_vec());
        Resolver { policy, offered, main, allowances, denials }
    }

    pub(super) fn resolve(&self, agent: &Agent) -> Tools {
        let mut mcp = Mcp::default();
        listed(agent).chain(&self.allowances).for_each(|rule| mcp.add_allowance(rule));
        let denials = agent.denied().iter().chain(agent.exceptions()).chain(&self.denials);
        denials.for_each(|rule| mcp.add_denial(rule));

        let named: Vec<Tool> = mcp.named().map(McpTools::as_tool).collect();
        let grant = if named.is_empty() {
            self.policy.grant_under(&self.main, agent)
        } else {
            self.policy.clone().with_tools([self.offered.clone(), named].concat()).grant(agent)
        };
        mcp.sort_out(&grant);
        Tools { grant, mcp }
    }
}

/// The rules on all of the agent's lists.
pub(super) fn listed(agent: &Agent) -> impl Iterator<Item = &ToolRule> {
    let lists = if let ToolAccess::Listed(lists) = agent.tools() { &lists[..] } else { &[] };
    lists.iter().flatten()
}

/// The known tools that `rule` names one by one.
pub(super) fn named_by(rule: &ToolRule) -> impl Iterator<Item = CanonicalTool> {
    rule.patterns().iter().filter_map(|pattern| match pattern {
        ToolPattern::Named(name) => CanonicalTool::named(name),
        _ => None,
    })
}

pub(super) fn canonical() -> impl Iterator<Item = CanonicalTool> {
    Vocabulary::Claude.names().into_iter().filter_map(CanonicalTool::named)
}
