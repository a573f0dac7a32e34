//! The bytes of files that one part of an audit has read, and that another will need.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use camino::Utf8Path;
use chimera_fs::FileSystem;
use chimera_model::Diagnostic;
use foldhash::HashMap;

/// Past this many bytes, a file is read again when it is needed.
const MOST_BYTES: usize = 128 << 20;

/// Whole files by their real paths. A walk reads each definition once, and this holds the rest of
/// an audit to one more read.
pub(crate) struct Texts<'a> {
    fs: &'a dyn FileSystem,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    files: HashMap<Box<str>, Arc<Vec<u8>>>,
    bytes: usize,
}

impl<'a> Texts<'a> {
    pub(crate) fn new(fs: &'a dyn FileSystem) -> Texts<'a> {
        Texts { fs, kept: Mutex::default() }
    }

    /// The file at `real`, which the link policy has allowed, unless it is over `limit` bytes.
    pub(crate) fn read(&self, real: &Utf8Path, limit: usize) -> Result<Arc<Vec<u8>>, Diagnostic> {
        let kept = self.kept().files.get(real.as_str()).cloned();
        kept.map_or_else(|| self.fs.read(real, limit).map(Arc::new), Ok)
    }

    /// Keeps the `bytes` of the file at `real` for the next [`read`](Self::read).
    pub(crate) fn keep(&self, real: &Utf8Path, bytes: Arc<Vec<u8>>) {
        let mut kept = self.kept();
        if kept.bytes + bytes.len() <= MOST_BYTES {
            kept.bytes += bytes.len();
            kept.files.insert(real.as_str().into(), bytes);
        }
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
