//! Reading a file once in each format, however many links and roots lead to it.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, PoisonError};

use camino::Utf8Path;
use foldhash::{HashMap, HashSet};

use crate::site::{Format, Site};

/// The files and folders that one scan has reached so far.
#[derive(Default)]
pub(super) struct Claims {
    /// The way to each file that ranks highest, by a hash of its format and real path.
    ///
    /// Keeping the paths would add a sixth to a scan's memory. The hash has a secret key, so no
    /// one can choose names that collide.
    files: Mutex<HashMap<u64, Way>>,
    hasher: RandomState,
    folders: Mutex<HashSet<Site>>,
}

/// The number of a site, and the path in it unless that is the real one.
type Way = (usize, Option<Box<Utf8Path>>);

impl Claims {
    /// Whether `path`, in the site numbered `rank`, is the best way yet to the file at `real`.
    ///
    /// Threads may come out of order, so a better way is let through even if it comes later.
    pub(super) fn file(
        &self,
        format: Format,
        real: &Utf8Path,
        rank: usize,
        path: &Utf8Path,
    ) -> bool {
        let is_better = |best: &Way| (best.0, best.1.as_deref().unwrap_or(real)) < (rank, path);
        let key = self.hasher.hash_one((format, real.as_str()));
        let way = (rank, (path.as_str() != real.as_str()).then(|| path.into()));
        match self.files.lock().unwrap_or_else(PoisonError::into_inner).entry(key) {
            Entry::Occupied(best) if is_better(best.get()) => return false,
            entry => entry.insert_entry(way),
        };
        true
    }

    /// Whether the file at `real` has been reached in `format`.
    pub(super) fn has_file(&self, format: Format, real: &Utf8Path) -> bool {
        let key = self.hasher.hash_one((format, real.as_str()));
        self.files.lock().unwrap_or_else(PoisonError::into_inner).contains_key(&key)
    }

    /// Whether the folder at `real` has yet to be searched with the origin and rules of `site`.
    pub(super) fn folder(&self, site: &Site, real: &Utf8Path) -> bool {
        let folder = Site { dir: real.to_owned(), ..site.clone() };
        self.folders.lock().unwrap_or_else(PoisonError::into_inner).insert(folder)
    }
}
