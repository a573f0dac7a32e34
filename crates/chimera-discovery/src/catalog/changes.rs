//! For a host that runs a long time: what to watch, and what changed.

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use chimera_model::{Kind, Name, skill_folder};

use crate::catalog::Catalog;
use crate::catalog::candidate::Outcome;
use crate::catalog::place::Place;
use crate::catalog::record::Record;

/// The difference between two catalogs. Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    added: Vec<(Kind, Name)>,
    removed: Vec<(Kind, Name)>,
    changed: Vec<(Kind, Name)>,
}

impl Changes {
    /// What is loaded now and was not before.
    pub fn added(&self) -> &[(Kind, Name)] {
        &self.added
    }

    /// What was loaded before and is not now.
    pub fn removed(&self) -> &[(Kind, Name)] {
        &self.removed
    }

    /// What was edited, or now comes from another file.
    pub fn changed(&self) -> &[(Kind, Name)] {
        &self.changed
    }

    /// Whether the two load the same.
    pub fn is_empty(&self) -> bool {
        *self == Changes::default()
    }
}

impl Catalog {
    /// What differs from `earlier`.
    pub fn changes_since(&self, earlier: &Catalog) -> Changes {
        let (now, mut before) = (self.loaded(), earlier.loaded());
        let mut changes = Changes::default();
        for (key @ (kind, name), record) in now {
            match before.remove(&key) {
                None => changes.added.push((kind, name.clone())),
                Some(old) if old != record => changes.changed.push((kind, name.clone())),
                Some(_) => {}
            }
        }
        changes.removed = before.into_keys().map(|(kind, name)| (kind, name.clone())).collect();
        changes
    }

    fn loaded(&self) -> BTreeMap<(Kind, &Name), &Record> {
        let loaded =
            self.candidates().iter().filter(|candidate| candidate.outcome == Outcome::Loaded);
        loaded.map(|candidate| ((candidate.kind(), candidate.name()), &*candidate.record)).collect()
    }

    /// The files and folders whose change would change a scan, sorted.
    ///
    /// Watch each folder with all that is below it. Some paths do not exist yet.
    /// The targets of links are included, since watchers do not follow links.
    pub fn watch_paths(&self) -> Vec<&Utf8Path> {
        let roots = self.places().iter().filter_map(Place::dir);
        let linked = self.candidates().iter().filter_map(|candidate| {
            let origin = candidate.origin();
            let real = origin.real_path().filter(|real| Some(*real) != origin.path())?;
            Some(skill_folder(real).unwrap_or(real))
        });
        let pins = self.candidates().iter().filter_map(|candidate| candidate.record.pin.as_ref());
        let hashed = pins.flat_map(|pin| &pin.stamps).map(|(path, _)| path.as_path());
        let all: BTreeSet<&Utf8Path> = roots
            .chain(linked)
            .chain(hashed)
            .chain(self.0.findings.consulted.iter().map(AsRef::as_ref))
            .collect();
        let mut paths: Vec<&Utf8Path> = all.into_iter().collect();
        paths.dedup_by(|path, above| path.starts_with(above));
        paths
    }
}
