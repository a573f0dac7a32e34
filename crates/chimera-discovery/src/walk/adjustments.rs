//! The entries of OpenCode's settings that it merges into a definition of another file.

use std::collections::HashMap;
use std::sync::Arc;

use camino::Utf8Path;
use chimera_model::{Code, Diagnostic, Harness, Row, Scope};

use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::place::Place;
use crate::catalog::record::Record;
use crate::format::FileFormat;

/// What defines a name. A file displaces every entry, and an entry only those with no instructions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    Entry,
    File,
}

/// Skips each entry whose name is defined in the home, or in its own project folder or one above.
///
/// So a repository can shadow the owner's entry, which is reported, but never make it vanish.
pub(super) fn skip(candidates: &mut [Candidate], places: &[Place]) {
    let is_entry =
        |found: &Candidate| found.origin().is_in_settings() && found.record.is_definition();
    if !candidates.iter().any(is_entry) {
        return;
    }
    let key = |found: &Candidate, folder| {
        (found.kind(), found.origin().unqualified(found.name()), folder)
    };
    let (formats, mut holders) = (FileFormat::inline().map(Some), HashMap::new());
    for found in candidates.iter().filter(|found| formats.contains(&places[found.place].format)) {
        if let Some(holder) = holder(found) {
            let best =
                holders.entry(key(found, project_of(&places[found.place]))).or_insert(holder);
            *best = holder.max(*best);
        }
    }
    for found in candidates.iter_mut().filter(|found| is_entry(found)) {
        let enough = if is_bare(found) { Holder::Entry } else { Holder::File };
        let above = project_of(&places[found.place]).into_iter().flat_map(Utf8Path::ancestors);
        let mut folders = above.map(Some).chain([None]);
        if folders.any(|folder| holders.get(&key(found, folder)) >= Some(&enough)) {
            *found = Candidate::new(Arc::new(as_adjustment(found)), found.place);
        }
    }
}

/// The folder of the repository whose `place` it is, unless it is the owner's.
fn project_of(place: &Place) -> Option<&Utf8Path> {
    let dir = place.dir().filter(|_| place.scope() == Scope::Project)?.parent()?;
    if dir.ends_with(Row::of(Harness::OpenCode).project_folder) { dir.parent() } else { Some(dir) }
}

fn is_bare(found: &Candidate) -> bool {
    found.record.as_agent().is_some_and(|agent| agent.body().is_empty())
}

fn holder(found: &Candidate) -> Option<Holder> {
    match (&found.outcome, found.origin().is_in_settings()) {
        (Outcome::Loaded | Outcome::Rejected(_), true) if !is_bare(found) => Some(Holder::Entry),
        (_, true) => None,
        // A primary agent's file makes its entry primary too, but a README defines nothing.
        (Outcome::Skipped(why), _) if why.code() != Code::NotASubagent => None,
        _ => Some(Holder::File),
    }
}

fn as_adjustment(found: &Candidate) -> Record {
    let (kind, origin) = (found.kind(), found.origin());
    let problem = "it only adjusts a namesake that is defined elsewhere";
    let reason = origin.place(Diagnostic::new(Code::OnlyAdjusts, problem));
    let name = origin.unqualified(found.name());
    let mut diagnostics = found.record.diagnostics.clone();
    diagnostics.retain(|problem| problem.code() != Code::DescriptionMissing);
    Record { diagnostics, ..Record::refused(kind, name.as_str(), origin.clone(), reason) }
}
