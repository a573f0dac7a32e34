//! What a bare name or a label means in an agent's `Agent(…)` and `Skill(…)`.

use std::collections::HashMap;
use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_fs::FileSystem;
use chimera_model::{Agent, CanonicalTool, Handle, Kind, Name, SKILL_FILE, ToolAccess};

use super::nested::NestedNames;
use crate::catalog::candidate::Candidate;
use crate::catalog::record::Item;

/// Whether `agent` is a plugin's or is nested, and puts a scope on `tool`.
pub(super) fn are_used(agent: &Agent, tool: CanonicalTool) -> bool {
    let origin = agent.origin();
    (origin.plugin().is_some() || origin.nested_in().is_some()) && has_scope(agent, tool)
}

fn has_scope(agent: &Agent, tool: CanonicalTool) -> bool {
    let ToolAccess::Listed(lists) = agent.tools() else { return false };
    let mut scoped = lists.iter().flatten().filter(|rule| rule.scope().is_some());
    scoped.any(|rule| CanonicalTool::named(rule.name()) == Some(tool))
}

/// Points each such name at the plugin's own, so that a repository cannot take its place.
///
/// A nested agent means its own folder's in the same way.
/// `skills` are the candidates of a separate scan for skills, if there was one.
pub(super) fn assign(fs: &dyn FileSystem, candidates: &mut [Candidate], skills: &[Candidate]) {
    let mut index = None;
    for at in 0..candidates.len() {
        let Some(agent) = candidates[at].record.as_agent() else { continue };
        if !are_used(agent, CanonicalTool::Agent) && !are_used(agent, CanonicalTool::Skill) {
            continue;
        }
        let all = candidates.iter().chain(skills);
        let (index, nested) =
            index.get_or_insert_with(|| (full_names(all.clone()), NestedNames::of(all)));
        let own = |kind, name: &Name| {
            if agent.origin().plugin().is_none() {
                return nested.get(kind, name, agent.origin()).cloned();
            }
            let full = agent.origin().qualify(name.as_str());
            let listed = index.get(&(kind, full.clone())).cloned();
            let has_file = || kind == Kind::Skill && skill_file(fs, agent, name).is_some();
            listed.or_else(|| has_file().then_some(full))
        };
        let agent = agent.clone().with_own_names(own);
        Arc::make_mut(&mut candidates[at].record).item = Item::Agent(agent);
    }
}

/// Points each label at the agent that has it in the same folder, as Copilot's `agents` means it.
pub(super) fn assign_labels(candidates: &mut [Candidate]) {
    let mut names = HashMap::new();
    for candidate in candidates.iter().filter(|candidate| candidate.holds_name()) {
        if let Some(label) = candidate.label() {
            names.entry((candidate.place, label)).or_insert(candidate.name().clone());
        }
    }
    if names.is_empty() {
        return;
    }
    // An agent's own name outranks another's label.
    for candidate in candidates.iter() {
        names.remove(&(candidate.place, candidate.name().clone()));
    }
    for candidate in candidates {
        let agent = candidate.record.as_agent();
        let Some(agent) = agent.filter(|agent| has_scope(agent, CanonicalTool::Agent)) else {
            continue;
        };
        let meant = |kind, label: &Name| {
            names.get(&(candidate.place, label.clone())).filter(|_| kind == Kind::Agent).cloned()
        };
        let agent = agent.clone().with_own_names(meant);
        Arc::make_mut(&mut candidate.record).item = Item::Agent(agent);
    }
}

/// The file of the skill `name` in the agent's plugin, even if plugins' skills are switched off.
pub(super) fn skill_file(fs: &dyn FileSystem, agent: &Agent, name: &Name) -> Option<Utf8PathBuf> {
    let skills = agent.origin().plugin()?.dir().join("skills");
    let file = skills.join(Handle::new(name.as_str()).ok()?.as_str()).join(SKILL_FILE);
    (!fs.is_missing(&file)).then_some(file)
}

/// The full name for each `plugin:name`, which differs for an agent in a subfolder.
fn full_names<'a>(all: impl Iterator<Item = &'a Candidate>) -> HashMap<(Kind, Name), Name> {
    let mut index = HashMap::new();
    for own in
        all.filter(|own| own.origin().plugin().is_some() && (own.holds_name() || own.unapproved))
    {
        let short = own.origin().qualify(own.name().bare().as_str());
        if own.unapproved {
            // The name still means the plugin's own, but a prompt must not show the rest of it.
            index.entry((own.kind(), short.clone())).or_insert(short);
        } else if short == *own.name() || !index.contains_key(&(own.kind(), short.clone())) {
            index.insert((own.kind(), short), own.name().clone());
        }
    }
    index
}
