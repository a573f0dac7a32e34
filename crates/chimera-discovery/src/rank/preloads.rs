//! Which skills an agent's `skills` field means.

use std::collections::HashSet;

use chimera_model::limits::PRELOADS;
use chimera_model::{Agent, Code, Diagnostic, Form, Invocation, Kind, Name, Scope, Skill};

use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::names::Names;
use crate::catalog::place::{Place, PlaceState};

/// Gives `agent` the skills that it names, from those that loaded, and a note for the others.
pub(super) fn assign(
    agent: Agent,
    candidates: &[Candidate],
    places: &[Place],
    index: &Names,
) -> Agent {
    let holder = |name: &Name| match *index.resolve(Kind::Skill, name) {
        [only] => Some(&candidates[only]),
        _ => None,
    };
    let find = |name: &Name| holder(name).filter(|it| it.outcome == Outcome::Loaded)?.skill();
    let mut seen = HashSet::new();
    let names: Vec<&Name> = agent.skills().iter().filter(|name| seen.insert(*name)).collect();
    let mut skills: Vec<Skill> = Vec::new();
    let mut skipped = Vec::new();
    let mut missing = None;
    for name in names.iter().take(PRELOADS) {
        // A plugin's agent means its own plugin's skill first.
        let own = agent.origin().qualify(name.as_str());
        match find(&own).or_else(|| find(name)) {
            Some(skill) if skill.invocation() == Invocation::ManualOnly => {
                skipped.push(format!("{name} (manual-only)"))
            }
            Some(skill) if skills.contains(skill) => {}
            Some(skill) => skills.push(skill.clone()),
            None => {
                let holder = holder(&own).or_else(|| holder(name));
                missing = missing.or(holder.is_none().then_some(*name));
                skipped.push(format!("{name} ({})", holder.map_or("not loaded", why_not)));
            }
        }
    }
    if names.len() > PRELOADS {
        skipped.push(format!("all after the first {PRELOADS}"));
    }
    let hint = missing.and_then(|name| unopened(name, &agent, places));
    let agent = agent.with_preloads(skills);
    if skipped.is_empty() {
        return agent;
    }
    let note =
        Diagnostic::new(Code::PreloadSkipped, format!("not preloaded: {}", skipped.join(", ")));
    match hint {
        Some(hint) => agent.with_note(note.with_remedy(hint)),
        None => agent.with_note(note),
    }
}

fn why_not(holder: &Candidate) -> &str {
    match holder.outcome {
        Outcome::Disabled => holder.switched_off_by().unwrap_or("in `skills.disabled`"),
        Outcome::Unapproved(_) => "not approved",
        _ => "not loaded",
    }
}

/// Names the settings that keep off the likeliest place for the skill `name`, which is beside `agent`.
fn unopened(name: &Name, agent: &Agent, places: &[Place]) -> Option<String> {
    let likeliest =
        if name.as_str().contains(':') { Scope::Plugin } else { agent.origin().scope() };
    let folders = places.iter().filter(|place| place.form() == Some(Form::Folder));
    let off = folders.filter_map(|place| match place.state() {
        PlaceState::Off(keys) => Some((place.scope(), keys)),
        _ => None,
    });
    let (_, keys) = off.min_by_key(|(scope, keys)| (*scope != likeliest, keys.len()))?;
    let keys: Vec<String> = keys.iter().map(|key| format!("`{key}`")).collect();
    Some(format!("`{name}` may lie in a folder that is off until you set {}", keys.join(" and ")))
}
