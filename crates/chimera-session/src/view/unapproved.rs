use camino::Utf8PathBuf;
use chimera_discovery::{Catalog, Outcome};
use chimera_model::{Diagnostic, Kind, Name, Source};
use serde::Serialize;

/// A definition that is held back until the owner approves it. This is for the owner, not a model.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnapprovedEntry {
    /// Whether it is a skill or an agent.
    pub kind: Kind,
    /// The name that it would have.
    pub name: Name,
    /// Where it was found.
    pub source: Source,
    /// Its file, unless it has none.
    pub path: Option<Utf8PathBuf>,
    /// Why it is held back, and what to do.
    pub reason: String,
    /// The diagnostic that `reason` spells out.
    #[serde(skip)]
    pub diagnostic: Diagnostic,
}

/// The definitions of these `kinds` that `catalog` holds back.
pub(super) fn held_back(catalog: &Catalog, kinds: &[Kind]) -> Vec<UnapprovedEntry> {
    let candidates =
        catalog.candidates().iter().filter(|candidate| kinds.contains(&candidate.kind()));
    let entries = candidates.filter_map(|candidate| {
        let Outcome::Unapproved(why) = candidate.outcome() else { return None };
        Some(UnapprovedEntry {
            kind: candidate.kind(),
            name: candidate.name().clone(),
            source: candidate.origin().source().clone(),
            path: candidate.origin().path().map(Into::into),
            reason: why.message(),
            diagnostic: why.clone(),
        })
    });
    entries.collect()
}
