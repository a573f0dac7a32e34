//! Whether an agent loses anything with the restrictions that a harness ignores.

use std::sync::LazyLock;

use chimera_frontmatter::Ignored;
use chimera_model::{Agent, ToolAccess, ToolPattern, ToolRule, Vocabulary};
use chimera_policy::{Offer, Policy};

/// The keys that can only take tools out of an agent's list.
const SUBTRACTING: [&str; 3] = ["disallowedTools", "permissionMode", "readonly"];

static EVERY_TOOL: LazyLock<Policy> = LazyLock::new(|| {
    let tools = Vocabulary::Claude.tools(Vocabulary::Claude.names());
    Policy::new(Offer::new(tools).authorizing_each_call())
});

/// Whether the list of tools, which the harness applies, leaves out all that `ignores` would remove.
pub(super) fn are_redundant(ignores: &[Ignored], agent: &Agent) -> bool {
    let ToolAccess::Listed(lists) = agent.tools() else { return false };
    // What becomes of a tool that is not offered here cannot be seen.
    let is_offered = |pattern: &ToolPattern| matches!(pattern, ToolPattern::Named(name) if Vocabulary::Claude.canonical(name).is_some());
    if !ignores.iter().all(|ignored| SUBTRACTING.contains(&ignored.key.as_str()))
        || !lists.iter().flatten().flat_map(ToolRule::patterns).all(is_offered)
        || agent.memory().is_some()
    {
        return false;
    }
    let mut with_lists_alone = Agent::new("agent", "", "", agent.origin().clone());
    for list in lists {
        with_lists_alone = with_lists_alone.with_tools(list.clone());
    }
    EVERY_TOOL.grant(&with_lists_alone).labels() == EVERY_TOOL.grant(agent).labels()
}
