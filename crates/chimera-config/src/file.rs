//! Reading a file without blocking or running out of memory.
//!
//! Shared with `chimera-discovery`. Not part of the public API.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Read};
#[cfg(unix)]
use std::os::unix::fs::OpenOptionsExt;

use camino::Utf8Path;
use chimera_model::{Code, Diagnostic};

/// Describes a failure of the system to read `path`.
pub fn unreadable(path: &Utf8Path, error: &io::Error) -> Diagnostic {
    let problem = if is_absent(error) {
        "it does not exist".to_owned()
    } else {
        format!("it cannot be read: {}", error.kind())
    };
    Diagnostic::new(Code::Unreadable, problem).with_path(path)
}

/// Whether `error` says that nothing is at the path.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Refuses a FIFO, a device or a folder.
pub fn require_regular(path: &Utf8Path, metadata: &Metadata) -> Result<(), Diagnostic> {
    if metadata.is_file() {
        Ok(())
    } else {
        Err(Diagnostic::new(Code::NotAFile, "it is not a regular file").with_path(path))
    }
}

/// Keeps an open from waiting on a FIFO, and from taking over a terminal.
#[cfg(unix)]
const AT_ONCE: i32 = libc::O_NONBLOCK | libc::O_NOCTTY;

/// Opens `path`, which `metadata` describes, if it is a regular file.
///
/// A link may lead to a device, and opening one can have effects, so the kind is checked
/// first. If a FIFO is swapped in after that, the open still does not block.
pub fn open(path: &Utf8Path, metadata: &Metadata) -> Result<File, Diagnostic> {
    require_regular(path, metadata)?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    options.custom_flags(AT_ONCE);
    options.read(true).open(path).map_err(|error| unreadable(path, &error))
}

/// Describes `path` without following a link, and opens it too where that is no dearer.
///
/// With no link followed, this could meet a device only if root had made one right there.
pub fn describe_and_open(path: &Utf8Path) -> io::Result<(Metadata, Option<File>)> {
    #[cfg(unix)]
    if let Ok(file) =
        OpenOptions::new().read(true).custom_flags(AT_ONCE | libc::O_NOFOLLOW).open(path)
    {
        return Ok((file.metadata()?, Some(file)));
    }
    Ok((fs::symlink_metadata(path)?, None))
}

/// Reads a regular file of at most `limit` bytes.
pub fn read(path: &Utf8Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, &error))?;
    let file = open(path, &metadata)?;
    let too_large = || {
        let problem = match limit >> 20 {
            0 => format!("the file is over the limit of {} KiB", limit >> 10),
            mebibytes => format!("the file is over the limit of {mebibytes} MiB"),
        };
        Diagnostic::new(Code::FileTooLarge, problem).with_path(path)
    };
    if metadata.len() > limit as u64 {
        return Err(too_large());
    }
    // The file may be growing.
    let bytes = read_start(file, metadata.len(), path, limit + 1)?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Reads at most `limit` bytes of an open file that claims to hold `length`.
pub fn read_start(
    file: impl Read,
    length: u64,
    path: &Utf8Path,
    limit: usize,
) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes =
        Vec::with_capacity(usize::try_from(length).map_or(limit, |length| length.min(limit)) + 1);
    file.take(limit as u64).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

/// Whether nothing at all is at `path`. A dangling link is something.
pub fn is_missing(path: &Utf8Path) -> bool {
    fs::symlink_metadata(path).is_err_and(|error| is_absent(&error))
        && dangling_link(path).is_none()
}

/// The link at or above `path` that leads nowhere, if that is why `path` is absent.
pub fn dangling_link(path: &Utf8Path) -> Option<&Utf8Path> {
    let (deepest, metadata) =
        path.ancestors().find_map(|dir| Some((dir, fs::symlink_metadata(dir).ok()?)))?;
    (metadata.is_symlink() && !deepest.exists()).then_some(deepest)
}
