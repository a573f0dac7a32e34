//! The trait, and following links for a file system that cannot do so itself.

use std::ffi::OsString;
use std::fmt::Debug;
use std::io::{self, Read};

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use chimera_model::limits::PATH_LINKS;
use chimera_model::text::windows;

use crate::metadata::{FileKind, Metadata};

/// The names in a folder with their kinds, in any order and without `.` and `..`.
pub type Entries<'a> = Box<dyn Iterator<Item = io::Result<(OsString, FileKind)>> + 'a>;

/// A file that is open for reading.
pub type OpenFile<'a> = Box<dyn Read + 'a>;

/// Somewhere to read files from. Calls may come from several threads at once.
///
/// Each method follows the links on the way to its path, as an operating system does. Where nothing
/// is at a path, the error must be [`io::ErrorKind::NotFound`], since any other is reported.
pub trait FileSystem: Debug + Send + Sync + 'static {
    /// Describes what is at `path`. If that is a link, it describes the link itself.
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata>;

    /// Lists the folder `dir`. The caller may stop before the end.
    fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>>;

    /// Opens the regular file at `path`. The caller may stop before the end.
    fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>>;

    /// The target of the link at `path`, as written. A file system with no links need not have it.
    fn read_link(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        Err(io::Error::new(io::ErrorKind::Unsupported, format!("cannot follow {path}")))
    }

    /// The absolute path that `path` leads to, with no link, `.` or `..` in it.
    ///
    /// The default asks about one part at a time, and takes a relative path to start at the top.
    fn resolve(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        resolve(path, |part| match self.metadata(part)?.kind() {
            FileKind::Link => self.read_link(part).map(Some),
            _ => Ok(None),
        })
    }

    /// The same files at the same paths, but quicker to reach below `dir`. A walk asks for this once.
    fn near(&self, _dir: &Utf8Path) -> Option<Box<dyn FileSystem>> {
        None
    }

    /// Gives [`metadata`](Self::metadata), and the open file too where one lookup can do both.
    fn metadata_and_file(&self, path: &Utf8Path) -> io::Result<(Metadata, Option<OpenFile<'_>>)> {
        Ok((self.metadata(path)?, None))
    }
}

/// Follows the links in `path`. `target` is only given paths that have no link before their end.
pub(crate) fn resolve(
    path: &Utf8Path,
    target: impl Fn(&Utf8Path) -> io::Result<Option<Utf8PathBuf>>,
) -> io::Result<Utf8PathBuf> {
    let (mut real, mut rest) = (Utf8PathBuf::from("/"), path.to_owned());
    for _ in 0..=PATH_LINKS {
        let mut parts = rest.components();
        rest = loop {
            match parts.next() {
                None => return Ok(windows::plain(real)),
                Some(Utf8Component::CurDir) => {}
                Some(Utf8Component::ParentDir) => drop(real.pop()),
                Some(Utf8Component::Normal(name)) => {
                    real.push(name);
                    if let Some(target) = target(&real)? {
                        real.pop();
                        break target.join(parts.as_path());
                    }
                }
                Some(top) => real.push(top),
            }
        };
    }
    Err(io::Error::other("too many links"))
}
