//! Which skills an agent's `skills` field means.

use std::collections::HashSet;

use chimera_fs::FileSystem;
use chimera_model::limits::PRELOADS;
use chimera_model::{Agent, Code, Definition, Diagnostic, Form, Kind, Name, Scope, Skill};

use super::nested::NestedNames;
use super::own_names;
use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::names::Names;
use crate::catalog::place::{Place, PlaceState};
use crate::catalog::switch::Effect;

/// Gives `agent` the skills that it names, from those that loaded, and a note for the others.
pub(super) fn assign(
    fs: &dyn FileSystem,
    agent: Agent,
    candidates: &[Candidate],
    places: &[Place],
    index: &Names,
    nested: &NestedNames,
) -> Agent {
    let holder_of = |name: &Name| match *index.resolve(Kind::Skill, name) {
        [only] => Some(&candidates[only]),
        _ => None,
    };
    // A plugin's agent means its plugin's skill. If that is not loaded, no namesake takes its place.
    let meant_by = |name: &Name| {
        let Some(plugin) = agent.origin().plugin() else {
            return holder_of(nested.get(Kind::Skill, name, agent.origin()).unwrap_or(name));
        };
        let full = agent.origin().qualify(name.as_str());
        [&full, name].into_iter().filter_map(holder_of).find(|found| {
            let is_same = |own| fs.resolve(own).ok().as_deref() == found.origin().real_path();
            found.origin().plugin() == Some(plugin)
                || !found.skill().is_some_and(|skill| skill.imitates(plugin.name().as_name()))
                    && own_names::skill_file(fs, &agent, name).as_deref().is_none_or(is_same)
        })
    };
    let mut seen = HashSet::new();
    let names: Vec<&Name> = agent.skills().iter().filter(|name| seen.insert(*name)).collect();
    let mut skills: Vec<Skill> = Vec::new();
    let mut skipped = Vec::new();
    let mut missing = None;
    for name in names.iter().take(PRELOADS) {
        let holder = meant_by(name);
        match holder.and_then(Candidate::skill) {
            Some(skill) if Definition::from(skill).is_manual_only() => {
                skipped.push(format!("{name} (manual-only)"))
            }
            Some(skill) if skills.contains(skill) => {}
            Some(skill) => skills.push(skill.clone()),
            None => {
                missing = missing.or(holder.is_none().then_some(*name));
                let has_namesake = holder_of(name).is_some();
                let absent = if has_namesake { "not the plugin's own" } else { "not loaded" };
                skipped.push(format!("{name} ({})", holder.map_or(absent, why_not)));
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
        Outcome::Disabled => holder.reason_for_model(Effect::Off).unwrap_or("in `skills.disabled`"),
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
