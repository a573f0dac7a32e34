//! Which candidate gets each name.

use std::collections::hash_map::Entry;

use camino::Utf8Path;
use chimera_model::{Code, Diagnostic, Kind, Scope};
use foldhash::{HashMap, HashMapExt};

use crate::catalog::candidate::{Candidate, Outcome};

/// Gives each name to the highest-ranked candidate that has it.
///
/// One that is switched off keeps its name, or a switch would promote the next file in line.
pub(super) fn settle(candidates: &mut [Candidate], diagnostics: &mut Vec<Diagnostic>) {
    let mut names = HashMap::with_capacity(candidates.len());
    let mut losers = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        if candidate.unapproved {
            let has_problems = !candidate.diagnostics().is_empty();
            diagnostics.extend(without_quotes(candidate).filter(|_| has_problems));
            continue;
        }
        diagnostics.extend_from_slice(candidate.diagnostics());
        if !candidate.holds_name() {
            continue;
        }
        match names.entry((candidate.kind(), candidate.name())) {
            Entry::Vacant(free) => drop(free.insert(candidate)),
            Entry::Occupied(taken) if candidate.outcome == Outcome::Loaded => {
                diagnostics.extend(shadowed(candidate, taken.get()));
                losers.push((index, Outcome::Shadowed(taken.get().origin().clone())));
            }
            Entry::Occupied(_) => {}
        }
    }
    for (index, outcome) in losers {
        candidates[index].outcome = outcome;
    }
}

/// What may be said of a file that nobody has approved, whose own diagnostics quote it.
fn without_quotes(candidate: &Candidate) -> Option<Diagnostic> {
    let (Outcome::Rejected(why) | Outcome::Skipped(why)) = &candidate.outcome else { return None };
    let unquoted =
        Diagnostic::new(why.code(), "it is not loaded, and review keeps it from being quoted");
    Some(unquoted.with_remedy("check the file to see why").with_path(why.path()))
}

/// Whether two namesakes are one definition, of a plugin that two harnesses have installed.
fn are_copies_of_one_plugin(a: &Candidate, b: &Candidate) -> bool {
    a.origin().plugin().zip(b.origin().plugin()).is_some_and(|(a, b)| a.is_copy_of(b))
}

/// The folder that holds a skill's folder.
fn above(candidate: &Candidate) -> Option<&Utf8Path> {
    candidate.origin().own_file()?.ancestors().nth(2)
}

fn shadowed(loser: &Candidate, winner: &Candidate) -> Option<Diagnostic> {
    let code = match (loser.kind(), loser.origin().scope(), winner.origin().scope()) {
        _ if loser.place == winner.place => Code::NameClash,
        (Kind::Skill, ..) if above(loser).is_some() && above(loser) == above(winner) => {
            Code::NameClash
        }
        (Kind::Agent, Scope::User, Scope::Project) => Code::OwnerShadowed,
        _ => Code::Shadowed,
    };
    // An export is meant to have its source's name.
    let is_export =
        code == Code::Shadowed && loser.record.stamp().or(winner.record.stamp()).is_some();
    if is_export || are_copies_of_one_plugin(loser, winner) {
        return None;
    }
    let state = match winner.outcome {
        Outcome::Loaded => "",
        Outcome::Disabled => ", which is switched off but keeps the name",
        _ => ", which is rejected but keeps the name",
    };
    let (kind, name) = (loser.kind(), loser.name());
    let problem = format!("the {kind} `{name}` is shadowed by {}{state}", winner.origin());
    Some(Diagnostic::new(code, problem).with_path(loser.origin().path().or(winner.origin().path())))
}
