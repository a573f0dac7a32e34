//! Reads that neither block nor run out of memory, on any file system.

use std::io::{self, Read};
use std::path::Path;

use camino::Utf8Path;
use chimera_model::{Code, Diagnostic};

use crate::file_system::{FileSystem, OpenFile};
use crate::metadata::{FileKind, Metadata};

/// Describes a failure of the system to read `path`.
pub fn unreadable(path: &Utf8Path, error: &io::Error) -> Diagnostic {
    let problem = if is_absent(error) {
        "it does not exist".to_owned()
    } else {
        format!("it cannot be read: {}", error.kind())
    };
    Diagnostic::new(Code::Unreadable, problem).with_path(path)
}

/// Describes a file of more than `limit` bytes.
pub fn too_large(path: &Utf8Path, limit: usize) -> Diagnostic {
    let problem = match limit >> 20 {
        0 => format!("the file is over the limit of {} KiB", limit >> 10),
        mebibytes => format!("the file is over the limit of {mebibytes} MiB"),
    };
    Diagnostic::new(Code::FileTooLarge, problem).with_path(path)
}

/// Describes a path that cannot be used, since it is not text.
pub fn not_utf8(path: impl AsRef<Path>) -> Diagnostic {
    let problem = "this path, or where it leads, is not UTF-8, so it is skipped";
    Diagnostic::new(Code::PathNotUtf8, problem)
        .with_path(Utf8Path::new(&path.as_ref().to_string_lossy()))
}

/// Whether `error` says that nothing is at the path.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

impl dyn FileSystem {
    /// Describes what `path` leads to, following a link at its end.
    pub fn follow(&self, path: &Utf8Path) -> io::Result<Metadata> {
        match self.metadata(path)? {
            link if link.kind() == FileKind::Link => self.metadata(&self.resolve(path)?),
            metadata => Ok(metadata),
        }
    }

    /// The kind of what `path` leads to, if it leads anywhere.
    pub fn kind(&self, path: &Utf8Path) -> Option<FileKind> {
        self.follow(path).ok().map(|metadata| metadata.kind())
    }

    /// Whether nothing at all is at `path`. A dangling link is something.
    pub fn is_missing(&self, path: &Utf8Path) -> bool {
        self.metadata(path).is_err_and(|error| is_absent(&error))
            && path.parent().is_none_or(|parent| self.dangling_link(parent).is_none())
    }

    /// The link at or above `path` that leads nowhere, if that is why `path` is absent.
    pub(crate) fn dangling_link<'a>(&self, path: &'a Utf8Path) -> Option<&'a Utf8Path> {
        let (deepest, metadata) =
            path.ancestors().find_map(|dir| Some((dir, self.metadata(dir).ok()?)))?;
        (metadata.kind() == FileKind::Link && self.resolve(deepest).is_err()).then_some(deepest)
    }

    /// Opens `path`, which `metadata` describes, if it is a regular file.
    ///
    /// A link may lead to a device, and opening one can have effects, so the kind comes first.
    pub(crate) fn open_regular(
        &self,
        path: &Utf8Path,
        metadata: &Metadata,
    ) -> Result<OpenFile<'_>, Diagnostic> {
        if metadata.kind() != FileKind::File {
            return Err(Diagnostic::new(Code::NotAFile, "it is not a regular file").with_path(path));
        }
        self.open(path).map_err(|error| unreadable(path, &error))
    }

    /// Reads the first `limit` bytes of the regular file at `path`, which `metadata` describes.
    pub fn read_start(
        &self,
        path: &Utf8Path,
        metadata: &Metadata,
        limit: usize,
    ) -> Result<Vec<u8>, Diagnostic> {
        let mut file = self.open_regular(path, metadata)?.take(limit as u64);
        let mut bytes = Vec::with_capacity(metadata.size().min(limit as u64) as usize + 1);
        file.read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
        Ok(bytes)
    }

    /// Reads a whole regular file, or refuses one of more than `limit` bytes.
    pub fn read(&self, path: &Utf8Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        let metadata = self.follow(path).map_err(|error| unreadable(path, &error))?;
        if metadata.kind() != FileKind::File || metadata.size() <= limit as u64 {
            // The file may be growing, so its size is not the last word.
            let bytes = self.read_start(path, &metadata, limit.saturating_add(1))?;
            if bytes.len() <= limit {
                return Ok(bytes);
            }
        }
        Err(too_large(path, limit))
    }
}
