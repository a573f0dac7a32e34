//! An agent, held to the limits in a harness's settings.

use std::sync::Arc;

use chimera_frontmatter::Dialect;
use chimera_model::{Agent, Code, Diagnostic, ToolRule};

use super::rules::{Rules, names_of};
use crate::catalog::candidate::Candidate;
use crate::catalog::record::Item;
use crate::catalog::switch::{Effect, Switch};

/// Narrows the agent of `candidate`. If that cannot be done, it is off, and the error says why.
///
/// `exceptions` are those of all the `files`.
pub(super) fn apply(
    files: &[Rules],
    exceptions: &Arc<[ToolRule]>,
    candidate: &mut Candidate,
) -> Option<Diagnostic> {
    let is_limited = !candidate.disabled && files.iter().any(|rules| !rules.limits.is_empty());
    let agent = candidate.record.as_agent().filter(|_| is_limited)?;
    let mut agent = agent.clone().with_exceptions(Arc::clone(exceptions));
    for rules in files {
        agent = match narrow(&agent, candidate, rules) {
            Ok(narrowed) => narrowed,
            Err(cause) => {
                let reason = format!("in {}, {}", rules.file, cause.problem());
                candidate.restrict(rules.own(Switch::new(Effect::Off, &reason)));
                let error = Diagnostic::new(Code::SwitchUnreadable, cause.problem());
                return Some(error.with_path(&*rules.file));
            }
        };
    }
    Arc::make_mut(&mut candidate.record).item = Item::Agent(agent);
    None
}

fn narrow(original: &Agent, candidate: &Candidate, rules: &Rules) -> Result<Agent, Diagnostic> {
    let dialect = Dialect::of(rules.harness);
    let mut agent = original.clone();
    let mut notes = Vec::new();
    for fields in rules.limits.lists_for(candidate.name(), &names_of(candidate)) {
        let (narrowed, more) = dialect.narrow(&agent, &fields)?;
        agent = narrowed;
        notes.extend(more);
    }
    let file = &rules.file;
    if agent != *original || !rules.limits.exceptions.is_empty() {
        agent = agent.with_note(Diagnostic::new(
            Code::NarrowedBySettings,
            format!("{file} limits its tools"),
        ));
    }
    // A note is shown under the agent's own file, so it must name this one.
    for note in notes {
        let problem = format!("in {file}, {}", note.problem());
        agent = agent.with_note(Diagnostic::new(note.code(), problem));
    }
    Ok(agent)
}
