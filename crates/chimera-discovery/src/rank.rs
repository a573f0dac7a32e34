//! Which candidate gets each name.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};

use chimera_model::{Code, Diagnostic, Kind, Name, Scope};

use crate::candidate::{Candidate, Outcome};

/// Settles the outcomes of `candidates`, which come highest-ranked first.
pub(crate) fn settle(candidates: &mut [Candidate], diagnostics: &mut Vec<Diagnostic>) {
    let mut files = HashMap::with_capacity(candidates.len());
    let mut names = HashMap::with_capacity(candidates.len());
    let mut losers = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        if let Some(real) = candidate.origin().real_path() {
            let first = *files.entry((candidate.kind(), real.as_str())).or_insert(index);
            if first != index {
                losers.push((index, Outcome::SameFile(candidates[first].origin().clone())));
                continue;
            }
        }
        diagnostics.extend_from_slice(candidate.diagnostics());
        if !candidate.holds_name() {
            continue;
        }
        match names.entry((candidate.kind(), candidate.name())) {
            Entry::Vacant(free) => drop(free.insert(candidate)),
            Entry::Occupied(taken) if candidate.outcome == Outcome::Loaded => {
                diagnostics.push(shadowed(candidate, taken.get()));
                losers.push((index, Outcome::Shadowed(taken.get().origin().clone())));
            }
            Entry::Occupied(_) => {}
        }
    }
    for (index, outcome) in losers {
        candidates[index].outcome = outcome;
    }
}

/// The folder that holds a skill's folder.
fn above(candidate: &Candidate) -> Option<&camino::Utf8Path> {
    candidate.origin().path()?.ancestors().nth(2)
}

fn shadowed(loser: &Candidate, winner: &Candidate) -> Diagnostic {
    let code = match (loser.kind(), loser.origin().scope(), winner.origin().scope()) {
        _ if loser.place == winner.place => Code::NameClash,
        (Kind::Skill, ..) if above(loser).is_some() && above(loser) == above(winner) => {
            Code::NameClash
        }
        (Kind::Agent, Scope::User, Scope::Project) => Code::OwnerShadowed,
        _ => Code::Shadowed,
    };
    let rejected = if winner.outcome == Outcome::Loaded {
        ""
    } else {
        ", which is rejected but keeps the name"
    };
    let (kind, name) = (loser.kind(), loser.name());
    Diagnostic::new(
        code,
        format!("the {kind} `{name}` is shadowed by {}{rejected}", winner.origin()),
    )
    .with_path(loser.origin().path().or(winner.origin().path()))
}

/// Switches off what each of `names` refers to.
pub(crate) fn disable(candidates: &mut [Candidate], kind: Kind, names: &[Name]) {
    for name in names {
        // Even where another file has taken the bare name, or a repository could undo this.
        let in_plugins = candidates.iter().enumerate().filter(|(_, found)| {
            found.kind() == kind
                && found.origin().plugin().is_some()
                && found.name().bare() == *name
        });
        let named: Vec<usize> =
            in_plugins.map(|(index, _)| index).chain(resolve(candidates, kind, name)).collect();
        for index in named {
            if candidates[index].outcome == Outcome::Loaded {
                candidates[index].outcome = Outcome::Disabled;
            }
        }
    }
}

/// The candidates that `name` refers to. More than one means that it is ambiguous.
///
/// A real name comes first, then a skill's folder, then a plugin's bare name.
pub(crate) fn resolve(candidates: &[Candidate], kind: Kind, name: &Name) -> Vec<usize> {
    let holders = || {
        let all = candidates.iter().enumerate();
        all.filter(move |(_, candidate)| candidate.kind() == kind && candidate.holds_name())
    };
    let by_folder = |candidate: &Candidate| kind == Kind::Skill && candidate.file_name_is(name);
    let by_name = holders().find(|(_, candidate)| candidate.name() == name);
    let first = by_name.or_else(|| {
        holders().find(|(_, found)| found.origin().plugin().is_none() && by_folder(found))
    });
    if let Some((index, _)) = first {
        return vec![index];
    }
    let in_plugins = holders().filter(|(_, candidate)| candidate.origin().plugin().is_some());
    in_plugins
        .filter(|(_, found)| found.name().bare() == *name || by_folder(found))
        .map(|(index, _)| index)
        .collect()
}
