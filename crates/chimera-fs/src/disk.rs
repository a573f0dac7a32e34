//! The real file system.

use std::fs::{self, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::OpenOptionsExt;
use std::sync::{Arc, LazyLock};

use camino::{Utf8Path, Utf8PathBuf};

use crate::file_system::{Entries, FileSystem, OpenFile};
use crate::metadata::{FileKind, Metadata};
#[cfg(unix)]
use crate::near::{AT_ONCE, Near, describe};

/// The machine's own file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Disk {
    /// The one handle that is used by default, and that projects need in order to share a cache.
    pub fn shared() -> Arc<dyn FileSystem> {
        static DISK: LazyLock<Arc<dyn FileSystem>> = LazyLock::new(|| Arc::new(Disk));
        Arc::clone(&DISK)
    }
}

impl FileSystem for Disk {
    #[cfg(unix)]
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        Ok(describe(&rustix::fs::lstat(path.as_str())?))
    }

    #[cfg(not(unix))]
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        let found = fs::symlink_metadata(path)?;
        Ok(Metadata::new(kind(found.file_type()), found.len()).with_revision(found.modified().ok()))
    }

    fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>> {
        Ok(Box::new(fs::read_dir(dir)?.map(|entry| {
            entry.and_then(|entry| Ok((entry.file_name(), kind(entry.file_type()?))))
        })))
    }

    fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        options.custom_flags(AT_ONCE.bits().cast_signed());
        Ok(Box::new(options.read(true).open(path)?))
    }

    fn read_link(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        path.read_link_utf8()
    }

    fn resolve(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        #[cfg(target_os = "linux")]
        if is_real(path) {
            return Ok(path.to_owned());
        }
        path.canonicalize_utf8()
    }

    #[cfg(unix)]
    fn near(&self, dir: &Utf8Path) -> Option<Box<dyn FileSystem>> {
        Some(Box::new(Near::open(Disk, dir)?))
    }
}

/// Whether `path` is resolved as it stands. This is one lookup, where resolving is one for each part.
#[cfg(target_os = "linux")]
fn is_real(path: &Utf8Path) -> bool {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};

    let Some(parts) = path.as_str().strip_prefix('/') else { return false };
    // `PATH` only finds the file, so no device or FIFO is opened.
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    parts.split('/').all(|part| !matches!(part, "" | "." | ".."))
        && openat2(CWD, path.as_str(), flags, Mode::empty(), ResolveFlags::NO_SYMLINKS).is_ok()
}

fn kind(kind: fs::FileType) -> FileKind {
    match kind {
        _ if kind.is_file() => FileKind::File,
        _ if kind.is_dir() => FileKind::Folder,
        _ if kind.is_symlink() => FileKind::Link,
        _ => FileKind::Other,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_resolves_as_the_system_resolves_it() {
        let top = tempfile::tempdir().unwrap();
        let top = Utf8PathBuf::try_from(top.path().canonicalize().unwrap()).unwrap();
        fs::create_dir(top.join("dir")).unwrap();
        fs::write(top.join("dir/file"), "").unwrap();
        std::os::unix::fs::symlink("dir", top.join("link")).unwrap();
        for rest in "dir/file link link/file dir/ dir//file dir/. dir/.. dir/none".split(' ') {
            let path = top.join(rest);
            let [ours, theirs] = [Disk.resolve(&path), path.canonicalize_utf8()]
                .map(|real| real.map(String::from).ok());
            assert_eq!(ours, theirs, "{rest}");
        }
    }

    #[test]
    fn a_file_has_one_revision_however_it_is_reached() {
        let top = tempfile::tempdir().unwrap();
        let top = Utf8Path::from_path(top.path()).unwrap();
        let file = top.join("file");
        fs::write(&file, "").unwrap();
        let near = Disk.near(top).unwrap().metadata(&file).unwrap();
        assert!(near.is_unchanged_since(&Disk.metadata(&file).unwrap()));
    }
}
