//! The bytes of files that have been read whole, and that will be needed again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileSystem, Metadata};
use chimera_model::Diagnostic;
use foldhash::HashMap;

use super::shared::SharedFolders;

/// Past this many bytes, a file is read again when it is needed.
const MOST_BYTES: usize = 128 << 20;

/// Whole files by their real paths. A walk reads each definition once, and this holds all else
/// that a [`Scanner`](crate::scanner::Scanner) is used for to one more read.
#[derive(Debug)]
pub struct Texts<'a> {
    fs: &'a dyn FileSystem,
    kept: Mutex<Kept>,
    pub(crate) folders: SharedFolders,
    /// The folder of the record of approvals, which may lie in what it approves.
    pub(crate) record_dir: Option<Utf8PathBuf>,
}

#[derive(Debug, Default)]
struct Kept {
    files: HashMap<Box<str>, Text>,
    bytes: usize,
}

#[derive(Debug)]
struct Text {
    bytes: Arc<Vec<u8>>,
    /// How the file was just before it was read, if that is known.
    metadata: Option<Metadata>,
}

impl<'a> Texts<'a> {
    pub(crate) fn new(fs: &'a dyn FileSystem) -> Texts<'a> {
        Texts { fs, kept: Mutex::default(), folders: SharedFolders::default(), record_dir: None }
    }

    /// The file at `real`, which the link policy has allowed, unless it is over `limit` bytes.
    pub fn read(&self, real: &Utf8Path, limit: usize) -> Result<Arc<Vec<u8>>, Diagnostic> {
        let kept = self.kept().files.get(real.as_str()).map(|text| Arc::clone(&text.bytes));
        let kept = kept.filter(|bytes| bytes.len() <= limit);
        kept.map_or_else(|| self.fs.read(real, limit).map(Arc::new), Ok)
    }

    /// Keeps the `bytes` of the file at `real` for the next [`read`](Self::read).
    pub fn keep(&self, real: &Utf8Path, bytes: Arc<Vec<u8>>) {
        self.kept().insert(real, Text { bytes, metadata: None });
    }

    /// Reads and keeps the file at `real`, unless it was kept when it had the same `metadata`.
    pub(crate) fn read_once(
        &self,
        real: &Utf8Path,
        metadata: Metadata,
        limit: usize,
    ) -> Result<Arc<Vec<u8>>, Diagnostic> {
        // The lock is held during the read, so that two threads do not both open the file.
        let mut kept = self.kept();
        if let Some(text) = kept.files.get(real.as_str())
            && text.metadata == Some(metadata)
        {
            return Ok(Arc::clone(&text.bytes));
        }
        let bytes = Arc::new(self.fs.read(real, limit)?);
        kept.insert(real, Text { bytes: Arc::clone(&bytes), metadata: Some(metadata) });
        Ok(bytes)
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kept {
    fn insert(&mut self, real: &Utf8Path, text: Text) {
        if let Some(older) = self.files.remove(real.as_str()) {
            self.bytes -= older.bytes.len();
        }
        if self.bytes + text.bytes.len() <= MOST_BYTES {
            self.bytes += text.bytes.len();
            self.files.insert(real.as_str().into(), text);
        }
    }
}
