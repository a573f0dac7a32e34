//! A file system held in memory.

use std::collections::BTreeMap;
use std::io;

use camino::{Utf8Path, Utf8PathBuf};

use crate::file_system::{Entries, FileSystem, OpenFile, resolve};
use crate::metadata::{FileKind, Metadata};

/// Files and links held in memory, as from an archive, a database or the program itself.
///
/// The folders above each are made as needed. A relative path starts at `/`.
#[derive(Clone, Debug, Default)]
pub struct MemoryFs {
    /// By folder, and then by name.
    folders: BTreeMap<Utf8PathBuf, BTreeMap<String, MemoryEntry>>,
}

#[derive(Clone, Debug)]
enum MemoryEntry {
    Folder,
    File(Vec<u8>),
    Link(Utf8PathBuf),
}

impl MemoryEntry {
    fn metadata(&self) -> Metadata {
        match self {
            MemoryEntry::Folder => Metadata::new(FileKind::Folder, 0),
            MemoryEntry::Link(_) => Metadata::new(FileKind::Link, 0),
            // Nothing can change once the file system is in use.
            MemoryEntry::File(bytes) => {
                Metadata::new(FileKind::File, bytes.len() as u64).with_revision(0)
            }
        }
    }
}

impl MemoryFs {
    /// A file system with nothing in it.
    pub fn new() -> MemoryFs {
        MemoryFs::default()
    }

    /// Adds a file.
    #[must_use]
    pub fn with_file(self, path: impl AsRef<Utf8Path>, bytes: impl Into<Vec<u8>>) -> MemoryFs {
        self.with(path.as_ref(), MemoryEntry::File(bytes.into()))
    }

    /// Adds a symbolic link.
    #[must_use]
    pub fn with_link(self, path: impl AsRef<Utf8Path>, target: impl Into<Utf8PathBuf>) -> MemoryFs {
        self.with(path.as_ref(), MemoryEntry::Link(target.into()))
    }

    fn with(mut self, path: &Utf8Path, entry: MemoryEntry) -> MemoryFs {
        let path = resolve(path, |_| Ok(None)).unwrap_or_default();
        let entries = std::iter::once(entry).chain(std::iter::repeat(MemoryEntry::Folder));
        for (path, entry) in path.ancestors().zip(entries) {
            if let (Some(dir), Some(name)) = (path.parent(), path.file_name()) {
                self.folders.entry(dir.to_owned()).or_default().insert(name.to_owned(), entry);
            }
        }
        self
    }

    /// What is at a path that has no link before its end.
    fn entry(&self, real: &Utf8Path) -> io::Result<&MemoryEntry> {
        let (Some(dir), Some(name)) = (real.parent(), real.file_name()) else {
            return Ok(&MemoryEntry::Folder);
        };
        Ok(self
            .folders
            .get(dir)
            .and_then(|names| names.get(name))
            .ok_or(io::ErrorKind::NotFound)?)
    }

    /// What is at `path`, without following a link at its end.
    fn last(&self, path: &Utf8Path) -> io::Result<&MemoryEntry> {
        match (path.parent(), path.file_name()) {
            (Some(dir), Some(name)) => self.entry(&self.resolve(dir)?.join(name)),
            _ => self.entry(&self.resolve(path)?),
        }
    }
}

impl FileSystem for MemoryFs {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        self.last(path).map(MemoryEntry::metadata)
    }

    fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>> {
        let names = self.folders.get(&self.resolve(dir)?).ok_or(io::ErrorKind::NotADirectory)?;
        Ok(Box::new(names.iter().map(|(name, entry)| Ok((name.into(), entry.metadata().kind())))))
    }

    fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>> {
        match self.entry(&self.resolve(path)?)? {
            MemoryEntry::File(bytes) => Ok(Box::new(&bytes[..])),
            _ => Err(io::ErrorKind::IsADirectory.into()),
        }
    }

    fn read_link(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        match self.last(path)? {
            MemoryEntry::Link(target) => Ok(target.clone()),
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    }

    fn resolve(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        resolve(path, |part| match self.entry(part)? {
            MemoryEntry::Link(target) => Ok(Some(target.clone())),
            _ => Ok(None),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_followed_as_a_system_follows_them() {
        let fs = MemoryFs::new()
            .with_file("a/b/file", "text")
            .with_link("/deep", "a/b")
            .with_link("/a/top", "/")
            .with_link("/loop", "loop");
        assert_eq!(fs.resolve("/deep/../top/deep/./file".into()).unwrap(), "/a/b/file");
        assert_eq!(fs.metadata("/deep".into()).unwrap().kind(), FileKind::Link);
        assert_eq!(fs.metadata("/deep/file".into()).unwrap().size(), 4);
        assert_eq!(fs.resolve("/deep/none".into()).unwrap_err().kind(), io::ErrorKind::NotFound);
        assert_eq!(fs.resolve("/loop".into()).unwrap_err().kind(), io::ErrorKind::Other);
    }
}
