//! An agent, held to the limits in a harness's settings.

use std::sync::Arc;

use chimera_frontmatter::Dialect;
use chimera_model::{Agent, Code, Diagnostic};

use super::rules::{Rules, names_of};
use crate::catalog::candidate::Candidate;
use crate::catalog::found::Item;
use crate::catalog::switch::{Effect, Switch};

/// Narrows the agent of `candidate`. If that cannot be done, it is off, and the error says why.
pub(super) fn apply(rules: &Rules, candidate: &mut Candidate) -> Option<Diagnostic> {
    let agent =
        candidate.found.as_agent().filter(|_| !rules.limits.is_empty() && !candidate.disabled)?;
    match narrow(agent, candidate, rules) {
        Ok(narrowed) => {
            Arc::make_mut(&mut candidate.found).item = Item::Agent(narrowed);
            None
        }
        Err(cause) => {
            let reason = format!("in {}, {}", rules.file, cause.problem());
            candidate.restrict(rules.own(Switch::new(Effect::Off, &reason)));
            Some(Diagnostic::new(Code::SwitchUnreadable, cause.problem()).with_path(&*rules.file))
        }
    }
}

fn narrow(original: &Agent, candidate: &Candidate, rules: &Rules) -> Result<Agent, Diagnostic> {
    let dialect = Dialect::named(rules.harness.as_str()).unwrap_or(Dialect::claude());
    let mut agent = original.clone().with_exceptions(rules.limits.exceptions.iter().cloned());
    let mut notes = Vec::new();
    for fields in rules.limits.lists_for(candidate.name(), &names_of(candidate)) {
        let (narrowed, more) = dialect.narrow(&agent, &fields)?;
        agent = narrowed;
        notes.extend(more);
    }
    if agent != *original {
        let problem = format!("{} takes tools from it", rules.file);
        notes.insert(0, Diagnostic::new(Code::NarrowedBySettings, problem));
    }
    Ok(notes.into_iter().fold(agent, |agent, note| agent.with_note(note.with_path(&*rules.file))))
}
