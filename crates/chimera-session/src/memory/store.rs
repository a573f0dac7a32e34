//! A memory directory on the disk.
//!
//! Every step goes through a directory handle and follows no link. So a link
//! that is swapped in after a check leads nowhere.

use std::io::{self, Read, Write};

use camino::Utf8Path;
use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};
use chimera_fs::when_free;
use chimera_model::MemoryDir;

/// Whether folders that are not there yet are made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Missing {
    Fail,
    Create,
}

/// One file in a memory directory, whose folder is held open.
pub(super) struct MemoryFile<'a> {
    folder: Dir,
    name: &'a str,
}

fn refusal(name: &str) -> io::Error {
    io::Error::new(
        io::ErrorKind::PermissionDenied,
        format!("`{name}` is a link, or not the kind of file it should be"),
    )
}

impl<'a> MemoryFile<'a> {
    /// Opens the folder of `file`, a path with no `..` below `dir`.
    pub(super) fn open(
        dir: &MemoryDir,
        file: &'a Utf8Path,
        missing: Missing,
    ) -> io::Result<MemoryFile<'a>> {
        if missing == Missing::Create {
            std::fs::create_dir_all(dir.base())?;
        }
        let mut folder = Dir::open_ambient_dir(dir.base(), ambient_authority())?;
        for name in dir.relative().iter().chain(file.parent().into_iter().flatten()) {
            if missing == Missing::Create
                && let Err(error) = folder.create_dir(name)
                && error.kind() != io::ErrorKind::AlreadyExists
            {
                return Err(error);
            }
            folder = folder.open_dir_nofollow(name).map_err(|error| {
                match folder.symlink_metadata(name) {
                    Ok(metadata) if !metadata.is_dir() => refusal(name),
                    _ => error,
                }
            })?;
        }
        Ok(MemoryFile { folder, name: file.file_name().ok_or(io::ErrorKind::InvalidInput)? })
    }

    /// Keeps other writers out until the result is dropped, where a folder can be locked.
    #[cfg(not(windows))]
    pub(super) fn lock(&self) -> Option<std::fs::File> {
        let folder = self.folder.open(".").ok()?.into_std();
        folder.lock().ok().map(|()| folder)
    }

    /// Windows locks no folder. The lock is a file that one handle has, and that goes with it.
    #[cfg(windows)]
    pub(super) fn lock(&self) -> Option<std::fs::File> {
        use cap_std::fs::OpenOptionsExt;

        const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

        let mut options = OpenOptions::new();
        options.write(true).create(true).follow(FollowSymlinks::No);
        options.share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        Some(when_free(|| self.folder.open_with(".chimera-lock", &options)).ok()?.into_std())
    }

    /// Reads at most `limit` bytes.
    pub(super) fn read(&self, limit: usize) -> io::Result<Vec<u8>> {
        if !self.folder.symlink_metadata(self.name)?.is_file() {
            return Err(refusal(self.name));
        }
        let file = self.folder.open_with(
            self.name,
            OpenOptions::new().read(true).follow(FollowSymlinks::No).nonblock(true),
        )?;
        let mut bytes = Vec::new();
        file.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Replaces the file in one step, so that a reader or a crash sees the old content or the new.
    pub(super) fn write(&self, content: &[u8]) -> io::Result<()> {
        when_free(|| self.replace(content))
    }

    fn replace(&self, content: &[u8]) -> io::Result<()> {
        let mut file = cap_tempfile::TempFile::new(&self.folder)?;
        match self.folder.symlink_metadata(self.name) {
            Ok(old) if old.is_file() => file.as_file().set_permissions(old.permissions())?,
            Ok(_) => return Err(refusal(self.name)),
            Err(_) => {}
        }
        file.write_all(content)?;
        file.as_file().sync_all()?;
        file.replace(self.name)
    }
}
