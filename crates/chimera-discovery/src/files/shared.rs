//! The folders that several definitions name or link to, each of which is hashed once.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileSystem, Metadata};
use chimera_model::Fingerprint;
use foldhash::HashMap;

/// A path that decided a fingerprint, and what it led to.
pub(crate) type Stamp = (Utf8PathBuf, Option<Metadata>);

/// Whether each path still leads to what it did.
pub(crate) fn are_current(fs: &dyn FileSystem, stamps: &[Stamp]) -> bool {
    stamps.iter().all(|(path, before)| is_same(fs.follow(path).ok(), *before))
}

pub(crate) fn is_same(now: Option<Metadata>, before: Option<Metadata>) -> bool {
    match (now, before) {
        (Some(now), Some(before)) => now.is_unchanged_since(&before),
        (now, before) => now == before,
    }
}

/// What hashing one such folder gave.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SharedFolder {
    pub(crate) fingerprint: Fingerprint,
    pub(crate) stamps: Vec<Stamp>,
    /// How many files and folders it adds to a definition, and how many bytes.
    pub(crate) entries: usize,
    pub(crate) bytes: usize,
    /// Each path that its Markdown names, after the folder below it that has the Markdown.
    pub(crate) named: BTreeSet<(Utf8PathBuf, String)>,
}

/// Where a folder really is, and the boundary that its links were held to.
type Whereabouts = (Utf8PathBuf, Option<Utf8PathBuf>);
type Hashed = Option<Arc<SharedFolder>>;

/// The shared folders of one look at a project.
#[derive(Debug, Default)]
pub(crate) struct SharedFolders {
    hashed: Mutex<HashMap<Whereabouts, Arc<OnceLock<Hashed>>>>,
    /// Whether each folder of an earlier scan is unchanged, by its address, which it keeps in use.
    checked: Mutex<HashMap<usize, (Arc<SharedFolder>, bool)>>,
}

impl SharedFolders {
    /// The folder at `real`, for which `hash` is called at most once.
    pub(crate) fn get(
        &self,
        real: &Utf8Path,
        boundary: Option<&Utf8Path>,
        hash: impl FnOnce() -> Option<SharedFolder>,
    ) -> Hashed {
        let mut hashed = self.hashed.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(hashed.entry((real.into(), boundary.map(Into::into))).or_default());
        drop(hashed);
        slot.get_or_init(|| hash().map(Arc::new)).clone()
    }

    /// Whether hashing `folder` again would give the same, as far as lookups alone can tell.
    pub(crate) fn is_current(&self, fs: &dyn FileSystem, folder: &Arc<SharedFolder>) -> bool {
        let mut checked = self.checked.lock().unwrap_or_else(PoisonError::into_inner);
        let check = || (Arc::clone(folder), are_current(fs, &folder.stamps));
        checked.entry(Arc::as_ptr(folder).addr()).or_insert_with(check).1
    }
}
