//! Limiting some tools and leaving the rest alone, which a plain `tools` list cannot say.

use chimera_model::{Agent, ToolPattern, ToolRule};

/// Of the tools that `limited` names, leaves only `allowed`.
pub(crate) fn only(agent: Agent, limited: ToolRule, mut allowed: Vec<ToolRule>) -> Agent {
    if allowed.is_empty() {
        return agent.with_denied([limited]);
    }
    allowed.push(ToolRule::named("*").with_patterns(vec![ToolPattern::AllBut(Box::new(limited))]));
    agent.with_tools(allowed)
}

/// The rule `tool(scope)`, unless `scope` would break out of its parentheses.
pub(crate) fn scoped(tool: &str, scope: &str) -> Option<ToolRule> {
    let rule = ToolRule::parse_list(&format!("{tool}({scope})")).ok()?.pop()?;
    (rule.scope() == Some(scope)).then_some(rule)
}
