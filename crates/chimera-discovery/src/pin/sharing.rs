//! The shared folders of one definition, and whether taking them whole has changed its digest.
//!
//! File by file, a link to a folder adds nothing if that folder came earlier. Stored approvals
//! depend on that order, so where it could matter the definition is hashed again without sharing.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::Fingerprint;

use crate::files::shared::SharedFolder;

type Folders = Vec<Arc<SharedFolder>>;

#[derive(Default)]
pub(super) struct Sharing {
    by_key: BTreeMap<String, Arc<SharedFolder>>,
    first: Folders,
    entries: usize,
    /// The definition's own folder, and each that it names or links to, as they really lie.
    reached: Vec<Utf8PathBuf>,
    has_link: bool,
    has_given_up: bool,
}

impl Sharing {
    /// Notes that the folder at `real` was reached, perhaps `by_link`.
    pub(super) fn reach(&mut self, real: &Utf8Path, by_link: bool) {
        self.reached.push(real.to_owned());
        self.has_link |= by_link;
    }

    /// Notes that a key of the definition's own may be the same as one in a shared folder.
    pub(super) fn give_up(&mut self) {
        self.has_given_up = true;
    }

    pub(super) fn add(&mut self, key: &str, folder: Arc<SharedFolder>, is_first: bool) {
        self.entries += folder.entries;
        self.first.extend(is_first.then(|| Arc::clone(&folder)));
        self.by_key.insert(key.to_owned(), folder);
    }

    pub(super) fn entries(&self) -> usize {
        self.entries
    }

    pub(super) fn has_link(&self) -> bool {
        self.has_link
    }

    pub(super) fn is_used(&self) -> bool {
        !self.by_key.is_empty()
    }

    /// Whether the result is surely what hashing file by file gives.
    pub(super) fn is_exact(&mut self) -> bool {
        self.reached.sort_unstable();
        let overlaps = self.reached.windows(2).any(|pair| pair[1].starts_with(&pair[0]));
        !(self.has_given_up || (self.has_link && overlaps))
    }

    pub(super) fn fingerprints(&self) -> BTreeMap<String, Fingerprint> {
        self.by_key.iter().map(|(key, folder)| (key.clone(), folder.fingerprint.clone())).collect()
    }

    /// All its folders, and those that no definition had before it.
    pub(super) fn into_folders(self) -> (Folders, Folders) {
        (self.by_key.into_values().collect(), self.first)
    }
}
