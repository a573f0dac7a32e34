//! Which skills an agent's `skills` field means.

use std::collections::HashSet;

use chimera_model::limits::PRELOADS;
use chimera_model::{Agent, Code, Diagnostic, Invocation, Kind, Name, Skill};

use crate::candidate::{Candidate, Outcome};
use crate::names::Names;

/// Gives `agent` the skills that it names, from those that loaded, and a note for the others.
pub(super) fn assign(agent: Agent, candidates: &[Candidate], index: &Names) -> Agent {
    let find = |name: &Name| loaded(candidates, index.resolve(Kind::Skill, name));
    let mut seen = HashSet::new();
    let names: Vec<&Name> = agent.skills().iter().filter(|name| seen.insert(*name)).collect();
    let mut skills: Vec<Skill> = Vec::new();
    let mut skipped = Vec::new();
    for name in names.iter().take(PRELOADS) {
        // A plugin's agent means its own plugin's skill first.
        match find(&agent.origin().qualify(name.as_str())).or_else(|| find(name)) {
            Some(skill) if skill.invocation() == Invocation::ManualOnly => {
                skipped.push(format!("{name} (manual-only)"))
            }
            Some(skill) if skills.contains(skill) => {}
            Some(skill) => skills.push(skill.clone()),
            None => skipped.push(format!("{name} (not loaded)")),
        }
    }
    if names.len() > PRELOADS {
        skipped.push(format!("all after the first {PRELOADS}"));
    }
    let note = (!skipped.is_empty()).then(|| {
        Diagnostic::new(Code::PreloadSkipped, format!("not preloaded: {}", skipped.join(", ")))
    });
    note.into_iter().fold(agent.with_preloads(skills), Agent::with_note)
}

fn loaded<'a>(candidates: &'a [Candidate], holders: &[usize]) -> Option<&'a Skill> {
    let [index] = *holders else { return None };
    candidates[index].skill().filter(|_| candidates[index].outcome == Outcome::Loaded)
}
