use chimera_discovery::{Candidate, Catalog};
use chimera_model::{Diagnostic, Origin};

/// The problems of the definition at `origin`. An entry has none of its neighbours'.
pub(super) fn of<'a>(origin: &Origin, catalog: &'a Catalog) -> Vec<&'a Diagnostic> {
    if origin.entry().is_some() {
        let own = catalog.candidates().iter().filter(|found| found.origin() == origin);
        return own.flat_map(Candidate::diagnostics).collect();
    }
    let is_own = |found: &&Diagnostic| origin.path().is_some() && found.path() == origin.path();
    catalog.diagnostics().iter().filter(is_own).collect()
}
