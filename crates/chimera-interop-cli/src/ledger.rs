//! The file that carries a conversation's taint ledger from one command to the next.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};

use chimera_fs::Decoded;
use chimera_interop::fs::Disk;
use chimera_interop::view::{Cause, Refusal};
use chimera_interop::{Code, FileSystem, SavedLedger, TaintLedger, Utf8Path, Utf8PathBuf};

/// Room for some 50,000 entries.
const LEDGER_BYTES: usize = 8 << 20;

pub(crate) struct LedgerFile {
    path: Utf8PathBuf,
    /// What it held when it was opened, if it existed.
    opened: Option<SavedLedger>,
}

impl LedgerFile {
    /// Reads the ledger. That takes no lock, because the file is only ever replaced whole.
    pub(crate) fn open(path: Utf8PathBuf) -> Result<LedgerFile, Refusal> {
        Ok(LedgerFile { opened: read(&path)?, path })
    }

    pub(crate) fn restore(&self, taint: &TaintLedger) {
        if let Some(saved) = &self.opened {
            taint.restore(saved.clone());
        }
    }

    /// Saves `taint`, with whatever other commands have saved since the file was opened.
    pub(crate) fn save(&self, taint: &TaintLedger) -> Result<(), Refusal> {
        self.restore(taint);
        if self.opened == Some(taint.save()) {
            return Ok(());
        }
        let unsaved = |cause, why: &dyn Display| {
            Refusal::new(cause, format!("the ledger {} was not saved: {why}", self.path))
        };
        let failed = |error: io::Error| {
            let why = format!("{error}; keep it in a folder that exists and that you can write to");
            unsaved(Cause::File, &why)
        };
        // Every link to one ledger must lead to one lock, and must outlast the replacement.
        let real = Disk.resolve(&self.path).unwrap_or_else(|_| self.path.clone());
        let _lock = lock(&real).map_err(failed)?;
        if let Some(newer) = read(&real)? {
            taint.restore(newer);
        }
        let mut json = serde_json::to_vec(&taint.save()).map_err(|error| failed(error.into()))?;
        json.push(b'\n');
        if json.len() > LEDGER_BYTES {
            let why = "it would be too large to read again; start a new conversation";
            return Err(unsaved(Cause::TooLarge, &why));
        }
        chimera_fs::when_free(|| replace(&real, &json)).map_err(failed)
    }
}

/// Only a missing file is a new ledger, since taking anything else for one would lose taint.
fn read(path: &Utf8Path) -> Result<Option<SavedLedger>, Refusal> {
    let disk: &dyn FileSystem = &Disk;
    if disk.is_missing(path) {
        return Ok(None);
    }
    let unusable = |cause, why: &dyn Display| {
        let remedy = "restore it, or give a new conversation a path that does not exist yet";
        Refusal::new(cause, format!("the ledger {path} cannot be used: {why}; {remedy}"))
    };
    let bytes = disk.read(path, LEDGER_BYTES).map_err(|found| {
        let cause = if found.code() == Code::FileTooLarge { Cause::TooLarge } else { Cause::File };
        unusable(cause, &found.problem())
    })?;
    let text = Decoded::new(&bytes);
    if text.first_invalid().is_some() {
        return Err(unusable(Cause::File, &"it is not valid text"));
    }
    if text.as_str().trim().is_empty() {
        return Err(unusable(Cause::File, &"it is empty"));
    }
    serde_json::from_str(text.as_str()).map(Some).map_err(|error| unusable(Cause::File, &error))
}

/// Locks a file beside the ledger, because the ledger itself is replaced by each save.
fn lock(path: &Utf8Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let lock = options.create(true).read(true).append(true).open(format!("{path}.lock"))?;
    lock.lock()?;
    Ok(lock)
}

/// A temporary file is its owner's alone, and so the ledger is too.
fn replace(path: &Utf8Path, content: &[u8]) -> io::Result<()> {
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    new.write_all(content)?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|error| error.error)
}
