//! Reading a file once in each format, however many links and roots lead to it.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use camino::Utf8Path;
use chimera_fs::Way;
use foldhash::{HashMap, HashSet};

use crate::format::FileFormat;
use crate::site::Site;

/// The files and folders that one scan has reached so far.
#[derive(Default)]
pub(super) struct Claims {
    /// The way to each file that ranks highest, by a hash of its format and real path.
    ///
    /// Keeping the paths would add a sixth to a scan's memory. The hash has a secret key, so no
    /// one can choose names that collide.
    files: Mutex<HashMap<u64, Claim>>,
    hasher: RandomState,
    /// Whether a link or a second folder has been met. Until then, no file has two ways.
    may_repeat: AtomicBool,
    folders: Mutex<HashSet<Site>>,
}

/// The number of a site, and the path in it unless that is the real one.
type Claim = (usize, Option<Box<Utf8Path>>);

impl Claims {
    /// Whether a way that ranks above `way`, in the site numbered `rank`, leads to the same file.
    pub(super) fn is_outranked(&self, format: FileFormat, way: &Way, rank: usize) -> bool {
        // Not to ask saves the threads half of their turns at the lock.
        if !is_linked(way) && !self.may_repeat.load(Ordering::Relaxed) {
            return false;
        }
        let key = self.key(format, way);
        lock(&self.files).get(&key).is_some_and(|best| outranks(best, way, rank))
    }

    /// Claims the file for `way`, unless that [is outranked](Self::is_outranked).
    ///
    /// Threads may come out of order, so a better way is let through even if it comes later.
    pub(super) fn file(&self, format: FileFormat, way: &Way, rank: usize) -> bool {
        let key = self.key(format, way);
        let claim = (rank, is_linked(way).then(|| way.path().into()));
        if is_linked(way) {
            self.may_repeat.store(true, Ordering::Relaxed);
        }
        match lock(&self.files).entry(key) {
            Entry::Occupied(best) if outranks(best.get(), way, rank) => return false,
            entry => entry.insert_entry(claim),
        };
        true
    }

    /// Whether the folder at `real` has yet to be searched with the origin and rules of `site`.
    pub(super) fn folder(&self, site: &Site, real: &Utf8Path) -> bool {
        let mut folders = lock(&self.folders);
        let is_new = folders.insert(Site { dir: real.to_owned(), ..site.clone() });
        self.may_repeat.fetch_or(folders.len() > 1, Ordering::Relaxed);
        is_new
    }

    fn key(&self, format: FileFormat, way: &Way) -> u64 {
        self.hasher.hash_one((format, way.real().as_str()))
    }
}

fn is_linked(way: &Way) -> bool {
    way.path().as_str() != way.real().as_str()
}

fn outranks((best_rank, best_path): &Claim, way: &Way, rank: usize) -> bool {
    (*best_rank, best_path.as_deref().unwrap_or(way.real())) < (rank, way.path())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
