//! The only part of an export that changes the disk.
//!
//! A file is not synced: that would take many times as long, and the next run can write it again.

use std::fs::{self, File};
use std::io::{self, Write};

use camino::Utf8Path;
use chimera_fs::Disk;
use chimera_model::{Origin, Scope, Source};

use super::folder::{is_export, locate};

/// No harness loads a hidden file with this ending.
const TEMPORARY: (&str, &str) = (".chimera-export-", ".tmp");

/// A folder that no other export is changing.
pub(super) struct Writer {
    _lock: Option<File>,
}

impl Writer {
    /// Makes the folder at `real`, and removes what an interrupted run has left there.
    pub(super) fn open(real: &Utf8Path) -> io::Result<Writer> {
        let owner = &Origin::new(Scope::User, Source::native("export"));
        if locate(&Disk, real, owner).ok().as_deref() != Some(real) {
            return Err(changed());
        }
        fs::create_dir_all(real)?;
        // Not every system locks a folder. Each file is whole even so.
        let lock = File::open(real).ok().filter(|folder| folder.lock().is_ok());
        for entry in real.read_dir_utf8()?.flatten() {
            if entry.file_name().starts_with(TEMPORARY.0)
                && entry.file_name().ends_with(TEMPORARY.1)
            {
                fs::remove_file(entry.path()).ok();
            }
        }
        Ok(Writer { _lock: lock })
    }

    /// Puts `text` at `real` in one step, unless a file there is someone else's by now.
    pub(super) fn write(&self, real: &Utf8Path, text: &str) -> io::Result<()> {
        let old = fs::symlink_metadata(real).ok();
        if old.as_ref().is_some_and(|old| !old.is_file() || !is_export(&Disk, real)) {
            return Err(changed());
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(TEMPORARY.0).suffix(TEMPORARY.1);
        // The builder's own way to open a file would hide it from all but its owner.
        let mut new =
            builder.make_in(real.parent().unwrap_or(real), |path| File::create_new(path))?;
        new.as_file_mut().write_all(text.as_bytes())?;
        if let Some(old) = old {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.persist(real).map(drop).map_err(|error| error.error)
    }

    /// Removes the export at `path`, or the link to it.
    pub(super) fn remove(&self, path: &Utf8Path) -> io::Result<()> {
        match fs::symlink_metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            _ if is_export(&Disk, path) => fs::remove_file(path),
            _ => Err(changed()),
        }
    }
}

fn changed() -> io::Error {
    io::Error::other("it has changed since the export was planned; export again")
}
