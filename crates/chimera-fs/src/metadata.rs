//! What a file system says of one path.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

/// What stands at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A symbolic link, or a Windows junction.
    Link,
    /// A FIFO, a socket or a device. It is never opened.
    Other,
}

/// The kind, size and revision of what stands at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Metadata {
    kind: FileKind,
    size: u64,
    revision: Option<u64>,
}

impl Metadata {
    /// Something of `size` bytes. Without a revision, a file is read again by every scan.
    pub fn new(kind: FileKind, size: u64) -> Metadata {
        Metadata { kind, size, revision: None }
    }

    /// Sets a value that changes whenever the file does, such as its time or its digest.
    #[must_use]
    pub fn with_revision(self, revision: impl Hash) -> Metadata {
        Metadata { revision: Some(FixedState::default().hash_one(revision)), ..self }
    }

    /// What it is.
    pub fn kind(&self) -> FileKind {
        self.kind
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Whether the file is known not to have changed since it was described by `earlier`.
    pub fn is_unchanged_since(&self, earlier: &Metadata) -> bool {
        self.revision.is_some() && self == earlier
    }
}
