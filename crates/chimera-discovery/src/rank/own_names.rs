//! What a bare name means in a plugin agent's `Agent(…)` and `Skill(…)`.

use std::collections::HashMap;
use std::sync::Arc;

use chimera_model::{Agent, CanonicalTool, Kind, Name, ToolAccess};

use crate::candidate::Candidate;
use crate::found::{Found, Item};

/// Whether `agent` is a plugin's, and puts a scope on `tool`.
pub(super) fn are_used(agent: &Agent, tool: CanonicalTool) -> bool {
    let ToolAccess::Listed(lists) = agent.tools() else { return false };
    let mut scoped = lists.iter().flatten().filter(|rule| rule.scope().is_some());
    agent.origin().plugin().is_some()
        && scoped.any(|rule| CanonicalTool::named(rule.name()) == Some(tool))
}

/// Points each such name at the plugin's own, so that a repository cannot take its place.
///
/// `skills` are the candidates of a separate scan for skills, if there was one.
pub(super) fn assign(candidates: &mut [Candidate], skills: &[Candidate]) {
    let mut index = None;
    for at in 0..candidates.len() {
        let found = &candidates[at].found;
        let Item::Agent(agent) = &found.item else { continue };
        if !are_used(agent, CanonicalTool::Agent) && !are_used(agent, CanonicalTool::Skill) {
            continue;
        }
        let index = index.get_or_insert_with(|| full_names(candidates.iter().chain(skills)));
        let own = |kind, name: &Name| index.get(&(kind, agent.origin().qualify(name.as_str())));
        let item = Item::Agent(agent.clone().with_own_names(|kind, name| own(kind, name).cloned()));
        candidates[at].found = Arc::new(Found { item, ..Found::clone(found) });
    }
}

/// The full name for each `plugin:name`, which differs for an agent in a subfolder.
fn full_names<'a>(all: impl Iterator<Item = &'a Candidate>) -> HashMap<(Kind, Name), Name> {
    let mut index = HashMap::new();
    for own in all.filter(|found| found.origin().plugin().is_some() && found.holds_name()) {
        let short = own.origin().qualify(own.name().bare().as_str());
        if short == *own.name() || !index.contains_key(&(own.kind(), short.clone())) {
            index.insert((own.kind(), short), own.name().clone());
        }
    }
    index
}
