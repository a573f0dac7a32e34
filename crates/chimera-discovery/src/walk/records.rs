//! The files that one look at a project has read, so that its later walks open none of them again.
//!
//! The cache serves one site from scan to scan, and asks the disk whether each file has changed.
//! These serve any site, and are trusted for the short time that they are kept.

use std::sync::Arc;

use chimera_fs::{FileSystem, Way};
use foldhash::HashMap;

use crate::catalog::candidate::Candidate;
use crate::catalog::place::Place;
use crate::catalog::record::Record;
use crate::format::FileFormat;
use crate::site::Site;
use crate::skill::sidecar::Sidecar;

/// The first reading of each file, by its format and then by its real path.
#[derive(Debug, Default)]
pub(crate) struct Records(HashMap<FileFormat, HashMap<Box<str>, Arc<Record>>>);

impl Records {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps what was read of `candidates`, which were found in `places`.
    pub(crate) fn extend(&mut self, candidates: &[Candidate], places: &[Place]) {
        for candidate in candidates {
            let record = &candidate.record;
            let is_declared = record.as_skill().is_some_and(|skill| !skill.overrides().is_empty());
            if !record.was_read() || is_declared {
                continue;
            }
            if let Some((format, real)) =
                places[candidate.place].format.zip(record.origin().real_path())
            {
                let files = self.0.entry(format).or_default();
                if !files.contains_key(real.as_str()) {
                    files.insert(real.as_str().into(), Arc::clone(record));
                }
            }
        }
    }

    /// The file at `way` as one of `site`, if it has been read.
    pub(super) fn get(&self, fs: &dyn FileSystem, site: &Site, way: &Way) -> Option<Arc<Record>> {
        let first = self.0.get(&site.format)?.get(way.real().as_str())?;
        // A manifest gives a command that it declares another name and other fields.
        if site.declared.is_some() {
            return None;
        }
        let (then, now) = (first.origin(), &site.origin);
        let is_same_way = then.path().is_some_and(|path| path.as_str() == way.path().as_str())
            && (then.scope(), then.source(), then.plugin())
                == (now.scope(), now.source(), now.plugin());
        if is_same_way {
            return Some(Arc::clone(first));
        }
        // A plugin may take for an agent what any other folder takes for documentation.
        if !first.is_definition() && then.plugin().is_some() != now.plugin().is_some() {
            return None;
        }
        has_same_sidecar(fs, first, way).then(|| Arc::new(first.reached_as(way.origin(now))))
    }
}

/// A `SKILL.md` that is a link lies in two folders, and each may have its own sidecar.
fn has_same_sidecar(fs: &dyn FileSystem, first: &Record, way: &Way) -> bool {
    let Some(dir) = way.path().parent().filter(|_| first.is_skill_folder()) else { return true };
    let sidecar = Sidecar::of(fs, dir).map(|sidecar| sidecar.metadata);
    first.version.is_none_or(|version| version.sidecar == sidecar)
}
