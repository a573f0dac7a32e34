//! The files that a conversation has touched, and where they really lie.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, join_locally, join_plainly};

use super::layout::{Layout, resolved};

/// The files that one conversation has read or changed. Clones share one record.
///
/// A scan that is given it also searches the skill and agent folders between the project and each
/// file, and lists a skill with `paths` only if one of the files matches.
///
/// ```
/// use chimera_discovery::Touched;
///
/// let touched = Touched::new();
/// assert!(touched.add("apps/web/src/main.ts"));
/// assert!(!touched.add("apps/web/src/main.ts"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Touched(Arc<Mutex<BTreeSet<Utf8PathBuf>>>);

impl Touched {
    /// The record of a conversation that has touched nothing yet.
    pub fn new() -> Touched {
        Touched::default()
    }

    /// Adds a file for the next scan, and says whether it is new. This reads nothing.
    ///
    /// `path` is absolute, starts with `~`, or is relative to the project folder. It need not exist.
    pub fn add(&self, path: impl Into<Utf8PathBuf>) -> bool {
        self.lock().insert(path.into())
    }

    fn lock(&self) -> MutexGuard<'_, BTreeSet<Utf8PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each file that lies in the repository, and each folder on the way to it, by its real path.
    pub(crate) fn locate(&self, layout: &Layout<'_>) -> BTreeMap<Utf8PathBuf, FileKind> {
        let mut found = BTreeMap::new();
        if layout.problem.is_some() {
            return found;
        }
        // The host may add to the record while the disk is read.
        let paths = self.lock().clone();
        for (real, kind) in paths.iter().filter_map(|path| locate(path, layout)) {
            let way = real.ancestors().take_while(|dir| dir.starts_with(&layout.top));
            for (up, path) in way.enumerate() {
                let kind = if up == 0 { kind } else { FileKind::Folder };
                if found.insert(path.to_owned(), kind).is_some() {
                    break;
                }
            }
        }
        found
    }
}

impl<P: Into<Utf8PathBuf>> FromIterator<P> for Touched {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Touched {
        Touched(Arc::new(Mutex::new(paths.into_iter().map(Into::into).collect())))
    }
}

/// Links among the folders of `path` are followed. A file that is a link counts where it lies.
fn locate(path: &Utf8Path, layout: &Layout<'_>) -> Option<(Utf8PathBuf, FileKind)> {
    let fs = layout.fs;
    let path = join_locally(&layout.project, layout.environment.expand(path.as_str())?);
    // A `..` after a folder that does not exist yet may lead back to a link.
    let real = |dir| resolved(fs, &join_plainly(&layout.project, resolved(fs, dir)));
    match path.parent().zip(path.file_name()) {
        Some((dir, name)) if fs.kind(&path) != Some(FileKind::Folder) => {
            Some((real(dir).join(name), FileKind::File))
        }
        _ => Some((real(&path), FileKind::Folder)),
    }
}
