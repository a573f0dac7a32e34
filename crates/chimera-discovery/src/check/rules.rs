//! Putting a policy's warnings about tool rules on the lines that have those rules.

use chimera_fs::Decoded;
use chimera_model::{Diagnostic, Location, ToolAccess, ToolRule};

use crate::candidate::Candidate;
use crate::discovery::RuleLint;
use crate::found::Item;

/// Locating a warning searches the file, so their number is bounded.
const MOST_WARNINGS: usize = 20;

pub(super) fn lint(candidate: &Candidate, bytes: &[u8], lint: RuleLint) -> Vec<Diagnostic> {
    let rules: Vec<&ToolRule> = match &candidate.found.item {
        Item::Skill(skill) => skill.allowed_tools().iter().collect(),
        Item::Agent(agent) => match agent.tools() {
            ToolAccess::Listed(lists) => lists.iter().flatten().collect(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    let (origin, decoded) = (candidate.origin(), Decoded::new(bytes));
    let warn = |rule: &ToolRule| {
        let warning = lint(rule, candidate.kind(), origin)?.with_path(origin.path());
        let (text, written) = (decoded.as_str(), rule.to_string());
        let location = text.find(&written).map(|at| Location::new(text, at..at + written.len()));
        Some(location.into_iter().fold(warning, Diagnostic::with_location))
    };
    rules.into_iter().filter_map(warn).take(MOST_WARNINGS).collect()
}
