//! Which candidate gets each name.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Code, Diagnostic, Kind, Name, Scope};
use foldhash::{HashMap, HashMapExt, HashSet};

use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::found::Found;

/// Makes each further way to a file an alias of the first. `candidates` come highest-ranked first.
///
/// A later place reads a file again only in another format. That reading counts if the first gave
/// no definition, or if it makes a command of another name.
pub(crate) fn merge_aliases(candidates: &mut [Candidate]) {
    let mut files = HashMap::with_capacity(candidates.len());
    let mut aliases = Vec::new();
    let loads = |it: &Candidate| it.found.is_definition();
    for (index, candidate) in candidates.iter().enumerate() {
        let Some(real) = candidate.origin().real_path() else { continue };
        let file = (candidate.kind(), real.as_str());
        let chosen = files.entry(file).or_insert(index);
        let first = &candidates[*chosen];
        let is_new_reading = candidate.place != first.place && loads(candidate);
        let is_new_command = candidate.kind() == Kind::Skill && candidate.name() != first.name();
        if is_new_reading && !loads(first) {
            aliases.push((std::mem::replace(chosen, index), file));
        } else if *chosen != index && !(is_new_reading && is_new_command) {
            aliases.push((index, file));
        }
    }
    let aliases: Vec<_> = aliases.into_iter().map(|(index, file)| (index, files[&file])).collect();
    for (index, first) in aliases {
        let (first, origin) = (&candidates[first], candidates[index].origin().clone());
        let alias = Found::alias(first.kind(), first.name().clone(), origin);
        let outcome = Outcome::SameFile(first.origin().clone());
        (candidates[index].found, candidates[index].outcome) = (Arc::new(alias), outcome);
    }
}

/// Gives each name to the highest-ranked candidate that has it.
///
/// A harness's switch is about that harness's files, so what it switches off hides no namesake.
pub(super) fn settle(candidates: &mut [Candidate], diagnostics: &mut Vec<Diagnostic>) {
    let mut names = HashMap::with_capacity(candidates.len());
    let (mut switched_off, mut losers) = (Vec::new(), Vec::new());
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
        if candidate.switched_off_by().is_some() {
            switched_off.push((index, candidate));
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
    // One that is off keeps a name that no other has, so that a lookup can say why it fails.
    let mut gave_way = Vec::new();
    for (index, off) in switched_off {
        if names.insert((off.kind(), off.name()), off).is_some() {
            gave_way.push(index);
        }
    }
    for index in gave_way {
        candidates[index].gave_way = true;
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
    Some(unquoted.with_remedy("`chimera-interop check` says why").with_path(why.path()))
}

/// The folder that holds a skill's folder.
fn above(candidate: &Candidate) -> Option<&Utf8Path> {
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

/// Switches off all that any of `names` could refer to.
///
/// A lookup would take only the best match, and a repository could then switch the owner's
/// skill back on by adding a better one.
pub(super) fn disable(candidates: &mut [Candidate], kind: Kind, names: &[Name]) {
    if names.is_empty() {
        return;
    }
    let names: HashSet<&Name> = names.iter().collect();
    let is_named = |candidate: &Candidate| {
        candidate.kind() == kind
            && (names.contains(candidate.name())
                || candidate.other_names().any(|name| names.contains(&name)))
    };
    // A link to a file speaks for that file, but a shadowed namesake does not.
    let aliases = candidates.iter().filter(|it| matches!(it.outcome, Outcome::SameFile(_)));
    let linked: HashSet<Utf8PathBuf> = aliases
        .filter(|alias| is_named(alias))
        .filter_map(|alias| alias.origin().real_path().map(Utf8Path::to_owned))
        .collect();
    for candidate in candidates {
        let is_linked = candidate.origin().real_path().is_some_and(|real| linked.contains(real));
        candidate.disabled |= is_linked || is_named(candidate);
        if candidate.disabled
            && matches!(candidate.outcome, Outcome::Loaded | Outcome::Unapproved(_))
        {
            candidate.outcome = Outcome::Disabled;
        }
    }
}
