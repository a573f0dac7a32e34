use std::collections::HashMap;

use camino::Utf8Path;
use chimera_discovery::Catalog;
use chimera_model::{Diagnostic, Origin};

/// The problems of a scan, by the definition that each is about.
#[derive(Default)]
pub(super) struct Problems<'a> {
    of_files: HashMap<&'a Utf8Path, Vec<&'a Diagnostic>>,
    of_entries: HashMap<&'a Origin, Vec<&'a Diagnostic>>,
}

impl<'a> Problems<'a> {
    pub(super) fn in_scan(catalog: &'a Catalog) -> Problems<'a> {
        let mut problems = Problems::default();
        for diagnostic in catalog.diagnostics() {
            if let Some(path) = diagnostic.path() {
                problems.of_files.entry(path).or_default().push(diagnostic);
            }
        }
        for found in catalog.candidates().iter().filter(|found| found.origin().entry().is_some()) {
            problems.of_entries.entry(found.origin()).or_default().extend(found.diagnostics());
        }
        problems
    }

    /// Those of the definition at `origin`. An entry has none of its neighbours'.
    pub(super) fn of(&self, origin: &Origin) -> Vec<&'a Diagnostic> {
        let own = match origin.entry() {
            Some(_) => self.of_entries.get(origin),
            None => origin.path().and_then(|path| self.of_files.get(path)),
        };
        own.cloned().unwrap_or_default()
    }
}
