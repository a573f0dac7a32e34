//! Deciding whether a file needs to be read at all.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::FileSystem;
use chimera_model::{Diagnostic, Origin};

use super::cache::Snapshot;
use super::claims::Claims;
use crate::found::{Found, Version};
use crate::site::Site;
use crate::tree::child;

/// The files that a walk found, in ranking order, and the problems that belong to none of them.
pub(super) type Walked = (Vec<Arc<Found>>, Vec<Diagnostic>);

/// A file or folder as the walk reached it, and where it really is.
pub(super) struct Reached {
    pub(super) path: Utf8PathBuf,
    /// Absent where it would equal `path`.
    pub(super) real: Option<Utf8PathBuf>,
}

impl Reached {
    pub(super) fn real(&self) -> &Utf8Path {
        self.real.as_ref().unwrap_or(&self.path)
    }

    /// An entry of this folder that is no link.
    pub(super) fn child(&self, name: &str) -> Reached {
        let real = self.real.as_ref().map(|real| child(real, name));
        Reached { path: child(&self.path, name), real }
    }
}

/// Reads the files of one site, unless an earlier scan or an earlier site has done so.
pub(super) struct Reader<'a> {
    pub(super) fs: &'a dyn FileSystem,
    pub(super) site: &'a Site,
    pub(super) known: &'a Snapshot,
    pub(super) claims: &'a Claims,
    /// The site's number in the scan.
    rank: usize,
    parsed: AtomicUsize,
    cached: AtomicUsize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        fs: &'a dyn FileSystem,
        site: &'a Site,
        known: &'a Snapshot,
        claims: &'a Claims,
        rank: usize,
    ) -> Reader<'a> {
        Reader { fs, site, known, claims, rank, parsed: 0.into(), cached: 0.into() }
    }

    /// How many files were parsed, and how many came from the cache.
    pub(super) fn counts(self) -> (usize, usize) {
        (self.parsed.into_inner(), self.cached.into_inner())
    }

    pub(super) fn origin(&self, file: &Reached) -> Origin {
        self.site.origin_of(file.path.clone(), file.real.clone())
    }

    /// Records a file that cannot be read. `name` is the best guess at its name.
    pub(super) fn refuse(&self, path: Utf8PathBuf, name: &str, reason: Diagnostic) -> Arc<Found> {
        let origin = self.site.origin_of(path, None);
        Arc::new(Found::refused(self.site.format.kind(), name, origin, reason))
    }

    /// What `file` holds. `parse` is called only if that is not known; if it fails, the file
    /// is refused under `name`.
    pub(super) fn read(
        &self,
        file: &Reached,
        version: Version,
        name: impl FnOnce() -> String,
        parse: impl FnOnce() -> Result<Found, Diagnostic>,
    ) -> Arc<Found> {
        let (kind, real) = (self.site.format.kind(), file.real());
        if !self.claims.file(kind, real, self.rank, &file.path) {
            // The ranking gives it the name of the file that it leads to.
            return Arc::new(Found::alias(kind, "".into(), self.origin(file)));
        }
        if let Some(found) = self.known.get(file.path.as_str(), real.as_str(), &version) {
            self.cached.fetch_add(1, Ordering::Relaxed);
            return found;
        }
        Arc::new(match parse() {
            Ok(found) => {
                self.parsed.fetch_add(1, Ordering::Relaxed);
                Found { version: Some(version), ..found }
            }
            Err(reason) => Found::refused(kind, &name(), self.origin(file), reason),
        })
    }
}
