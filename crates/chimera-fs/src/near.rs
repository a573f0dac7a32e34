//! The disk, seen through a handle on one folder, so that a lookup below it skips the way there.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;

use camino::{Utf8Path, Utf8PathBuf};
use rustix::fs::{AtFlags, FileType, Mode, OFlags, Stat};

use crate::file_system::{Entries, FileSystem, OpenFile};
use crate::metadata::{FileKind, Metadata};

/// Keeps an open from waiting on a FIFO that was swapped in, and from taking over a terminal.
pub(crate) const AT_ONCE: OFlags = OFlags::NONBLOCK.union(OFlags::NOCTTY).union(OFlags::CLOEXEC);

#[derive(Debug)]
pub(crate) struct Near<F> {
    /// For every path that is not below the folder.
    disk: F,
    dir: Utf8PathBuf,
    handle: OwnedFd,
}

impl<F> Near<F> {
    pub(crate) fn open(disk: F, dir: &Utf8Path) -> Option<Near<F>> {
        let handle = rustix::fs::open(dir.as_str(), AT_ONCE | OFlags::DIRECTORY, Mode::empty());
        Some(Near { disk, dir: dir.to_owned(), handle: handle.ok()? })
    }

    fn below<'a>(&self, path: &'a Utf8Path) -> Option<&'a str> {
        let rest = path.as_str().strip_prefix(self.dir.as_str())?.strip_prefix('/')?;
        Some(rest).filter(|rest| !rest.is_empty() && !rest.starts_with('/'))
    }
}

impl<F: FileSystem> FileSystem for Near<F> {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        let Some(rest) = self.below(path) else { return self.disk.metadata(path) };
        Ok(describe(&rustix::fs::statat(&self.handle, rest, AtFlags::SYMLINK_NOFOLLOW)?))
    }

    /// With no link followed, this could open a device only if root had made one right there.
    fn metadata_and_file(&self, path: &Utf8Path) -> io::Result<(Metadata, Option<OpenFile<'_>>)> {
        let flags = AT_ONCE | OFlags::NOFOLLOW;
        match self
            .below(path)
            .map(|below| rustix::fs::openat(&self.handle, below, flags, Mode::empty()))
        {
            Some(Ok(file)) => {
                Ok((describe(&rustix::fs::fstat(&file)?), Some(Box::new(File::from(file)))))
            }
            _ => Ok((self.metadata(path)?, None)),
        }
    }

    fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>> {
        self.disk.entries(dir)
    }

    fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>> {
        self.disk.open(path)
    }

    fn read_link(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        self.disk.read_link(path)
    }

    fn resolve(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        self.disk.resolve(path)
    }
}

pub(crate) fn describe(stat: &Stat) -> Metadata {
    let kind = match FileType::from_raw_mode(stat.st_mode) {
        FileType::RegularFile => FileKind::File,
        FileType::Directory => FileKind::Folder,
        FileType::Symlink => FileKind::Link,
        _ => FileKind::Other,
    };
    // The inode and change time catch a file that was replaced with its old time and size.
    let times = (stat.st_mtime, stat.st_mtime_nsec, stat.st_ctime, stat.st_ctime_nsec);
    Metadata::new(kind, stat.st_size.unsigned_abs()).with_revision((stat.st_ino, times))
}
