//! Several ways to one file.

use std::sync::Arc;

use chimera_model::Skill;
use foldhash::{HashMap, HashMapExt};

use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::record::{Item, Record};

/// Makes each further way to a file an alias of the first. `candidates` come highest-ranked first.
///
/// A later place's reading of the file counts if the first did not read it or gave no definition, or
/// if it is in another format and makes a command of another name.
pub(super) fn merge(candidates: &mut [Candidate]) {
    let mut files = HashMap::with_capacity(candidates.len());
    let mut aliases = Vec::new();
    let loads = |candidate: &Candidate| candidate.record.is_definition();
    for (index, candidate) in candidates.iter().enumerate() {
        let Some(identity) = candidate.origin().identity() else { continue };
        let file = (candidate.kind(), identity);
        let chosen = files.entry(file).or_insert(index);
        let first = &candidates[*chosen];
        let is_new_reading = candidate.place != first.place && loads(candidate);
        let format = |candidate: &Candidate| candidate.record.as_skill().map(Skill::harness);
        let is_new_command = format(candidate) != format(first) && candidate.name() != first.name();
        let has_yielded = *chosen != index && matches!(first.record.item, Item::Alias(_));
        if has_yielded || (is_new_reading && !loads(first)) {
            aliases.push((std::mem::replace(chosen, index), file));
        } else if *chosen != index && !(is_new_reading && is_new_command) {
            aliases.push((index, file));
        }
    }
    let aliases: Vec<_> = aliases.into_iter().map(|(index, file)| (index, files[&file])).collect();
    for (index, first) in aliases {
        let (first, origin) = (&candidates[first], candidates[index].origin().clone());
        let alias = Record::alias(first.kind(), first.name().clone(), origin);
        let outcome = Outcome::SameFile(first.origin().clone());
        (candidates[index].record, candidates[index].outcome) = (Arc::new(alias), outcome);
    }
}
