//! The real file system.

use std::fs::{self, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::OpenOptionsExt;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::text::windows;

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
        let found = fs::symlink_metadata(checked(path)?)?;
        let metadata = Metadata::new(kind(found.file_type()), found.len());
        #[cfg(windows)]
        let index = found.is_file().then(|| file_index(path).ok());
        #[cfg(not(windows))]
        let index = ();
        Ok(metadata.with_revision((found.modified().ok(), index)))
    }

    fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>> {
        Ok(Box::new(fs::read_dir(checked(dir)?)?.map(|entry| {
            entry.and_then(|entry| Ok((entry.file_name(), kind(entry.file_type()?))))
        })))
    }

    fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        options.custom_flags(AT_ONCE.bits().cast_signed());
        Ok(Box::new(options.read(true).open(checked(path)?)?))
    }

    fn read_link(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        checked(path)?.read_link_utf8()
    }

    fn resolve(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        #[cfg(target_os = "linux")]
        if is_real(path) {
            return Ok(path.to_owned());
        }
        let real = windows::plain(checked(path)?.canonicalize_utf8()?);
        checked(&real)?;
        Ok(real)
    }

    #[cfg(unix)]
    fn near(&self, dir: &Utf8Path) -> Option<Box<dyn FileSystem>> {
        Some(Box::new(Near::open(Disk, dir)?))
    }
}

/// Tells a file from another that has taken its place with the same size and time.
#[cfg(windows)]
fn file_index(path: &Utf8Path) -> io::Result<u64> {
    use std::os::windows::fs::OpenOptionsExt;

    // With no access asked for, the contents are neither fetched nor scanned.
    let file = OpenOptions::new().access_mode(0).open(path)?;
    Ok(winapi_util::file::information(&file)?.file_index())
}

/// Does `change`, and on Windows tries again for ten seconds while its file is in use.
///
/// Windows may refuse to replace a file that a reader, or a virus scanner, has open.
pub fn when_free<T>(change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    when_free_since(Instant::now(), change)
}

/// Like [`when_free`], for one of many changes that share the seconds from `start` on.
///
/// A read-only folder gives the same error as a file in use, and would be waited for each time.
pub fn when_free_since<T>(
    start: Instant,
    mut change: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;

    loop {
        let result = change();
        let code = result.as_ref().err().and_then(io::Error::raw_os_error);
        let is_in_use = cfg!(windows) && matches!(code, Some(ACCESS_DENIED | SHARING_VIOLATION));
        if !is_in_use || start.elapsed() > Duration::from_secs(10) {
            return result;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Refuses a path that Windows would take for another file or for a device.
fn checked(path: &Utf8Path) -> io::Result<&Utf8Path> {
    if windows::is_misread(path) { Err(io::ErrorKind::InvalidFilename.into()) } else { Ok(path) }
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
