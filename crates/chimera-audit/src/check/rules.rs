//! Putting a policy's warnings about tool rules on the lines that have those rules.

use std::collections::HashSet;

use chimera_discovery::Candidate;
use chimera_model::{Definition, Diagnostic, ToolAccess, ToolRule};
use chimera_policy::lint_rule;

use super::pointing;
use super::pointing::MOST_WARNINGS;

pub(super) fn lint(candidate: &Candidate, text: &str) -> Vec<Diagnostic> {
    let rules: Vec<&ToolRule> = match candidate.record().definition() {
        Some(Definition::Skill(skill)) => skill.allowed_tools().iter().collect(),
        Some(Definition::Agent(agent)) => match agent.tools() {
            ToolAccess::Listed(lists) => lists.iter().flatten().collect(),
            _ => Vec::new(),
        },
        None => Vec::new(),
    };
    let origin = candidate.origin();
    let warn = |rule: &ToolRule| {
        let warning = lint_rule(rule, candidate.kind(), origin)?.with_path(origin.path());
        Some(pointing::at_value(warning, text, "tools", &rule.to_string()))
    };
    // Nothing is lost with a scoped rule whose whole tool is listed too.
    let whole: HashSet<_> =
        rules.iter().filter(|it| it.scope().is_none()).map(|it| it.name()).collect();
    let needed = rules.iter().copied().filter(|rule| !whole.contains(rule.name()));
    needed.filter_map(warn).take(MOST_WARNINGS).collect()
}
