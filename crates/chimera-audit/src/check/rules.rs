//! Putting a policy's warnings about tool rules on the lines that have those rules.

use std::collections::HashSet;

use chimera_discovery::Candidate;
use chimera_model::{Definition, Diagnostic, ToolAccess, ToolRule};
use chimera_policy::lint_rule;

/// Locating a warning counts the lines above it, so one check gives no more than this for one file.
pub(super) const MOST_WARNINGS: usize = 20;

pub(super) fn lint(candidate: &Candidate) -> Vec<Diagnostic> {
    let (rules, header, key): (Vec<&ToolRule>, _, _) = match candidate.record().definition() {
        Some(Definition::Skill(skill)) => {
            (skill.allowed_tools().iter().collect(), skill.header(), "allowed-tools")
        }
        Some(Definition::Agent(agent)) => match agent.tools() {
            ToolAccess::Listed(lists) => {
                (lists.iter().flatten().collect(), agent.header(), "tools")
            }
            _ => return Vec::new(),
        },
        _ => return Vec::new(),
    };
    let origin = candidate.origin();
    let warn = |rule: &ToolRule| {
        let warning = lint_rule(rule, candidate.kind(), origin)?.with_path(origin.path());
        Some(match header.locate(key, &rule.to_string()) {
            Some(location) => warning.with_location(location),
            None => warning,
        })
    };
    // Nothing is lost with a scoped rule whose whole tool is listed too.
    let whole: HashSet<_> =
        rules.iter().filter(|rule| rule.scope().is_none()).map(|rule| rule.name()).collect();
    let needed = rules.iter().copied().filter(|rule| !whole.contains(rule.name()));
    needed.filter_map(warn).take(MOST_WARNINGS).collect()
}
