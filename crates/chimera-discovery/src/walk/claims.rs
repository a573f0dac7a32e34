//! Reading a file once in each format, however many links and roots lead to it.

use std::collections::hash_map::Entry;
use std::sync::{Mutex, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::{HashMap, HashSet};

use crate::site::{Format, Site};

/// The files and folders that one scan has reached so far.
#[derive(Default)]
pub(super) struct Claims {
    /// By format and real path, the way to each file that ranks highest: its site's number, and its path.
    files: Mutex<HashMap<(Format, String), (usize, Utf8PathBuf)>>,
    folders: Mutex<HashSet<Site>>,
}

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
        let (key, way) = ((format, real.to_string()), (rank, path.to_owned()));
        match self.files.lock().unwrap_or_else(PoisonError::into_inner).entry(key) {
            Entry::Occupied(best) if *best.get() < way => return false,
            entry => entry.insert_entry(way),
        };
        true
    }

    /// Whether the file at `real` has been reached in `format`.
    pub(super) fn has_file(&self, format: Format, real: &Utf8Path) -> bool {
        let files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files.contains_key(&(format, real.to_string()))
    }

    /// Whether the folder at `real` has yet to be searched with the origin and rules of `site`.
    pub(super) fn folder(&self, site: &Site, real: &Utf8Path) -> bool {
        let folder = Site { dir: real.to_owned(), ..site.clone() };
        self.folders.lock().unwrap_or_else(PoisonError::into_inner).insert(folder)
    }
}
