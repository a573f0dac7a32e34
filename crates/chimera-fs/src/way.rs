//! A path as it was reached, and where it really leads.

use std::io::{Cursor, Read};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::text::windows;
use chimera_model::{Diagnostic, Origin};

use crate::file_system::{FileSystem, OpenFile};
use crate::metadata::{FileKind, Metadata};
use crate::paths::child;
use crate::read::{is_absent, unreadable};
use crate::{links, text_link};

/// One way to a file or folder. Links can give it several.
#[derive(Clone, Debug)]
pub struct Way {
    path: Utf8PathBuf,
    /// Absent where it would equal `path`.
    real: Option<Utf8PathBuf>,
}

/// How a [`File`] is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    /// By its metadata alone, since it may not have to be read.
    Describe,
    /// By opening it, which saves a system call if it is read in any case.
    Open,
}

impl Way {
    /// The way that is spelled `path`, and leads to `real`.
    pub fn new(path: Utf8PathBuf, real: Utf8PathBuf) -> Way {
        let path = windows::plain(path);
        let real = (real.as_str() != path.as_str()).then_some(real);
        Way { path, real }
    }

    /// A way that is taken as it is spelled.
    pub fn direct(path: impl Into<Utf8PathBuf>) -> Way {
        Way { path: windows::plain(path), real: None }
    }

    /// The path as it was reached.
    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    /// The path with the links resolved that have been followed so far.
    pub fn real(&self) -> &Utf8Path {
        self.real.as_ref().unwrap_or(&self.path)
    }

    /// The way to the entry `name` of this folder. If that is a link, it is not followed yet.
    pub fn child(&self, name: &str) -> Way {
        Way {
            path: child(&self.path, name),
            real: self.real.as_ref().map(|real| child(real, name)),
        }
    }

    /// The origin of the file at its end, which is one of those from `folder`.
    pub fn origin(&self, folder: &Origin) -> Origin {
        let origin = folder.clone().with_path(self.path.clone());
        match &self.real {
            Some(real) => origin.with_real_path(real),
            None => origin,
        }
    }

    /// Follows an entry that was listed as `kind`, and says whether it leads to a folder.
    ///
    /// A link to a file is left as it is, for [`find_file`](Self::find_file).
    pub fn follow_to_folder(
        &mut self,
        fs: &dyn FileSystem,
        kind: FileKind,
        origin: &Origin,
    ) -> Result<bool, Diagnostic> {
        let target = match kind {
            FileKind::Link if fs.kind(self.real()) != Some(FileKind::File) => {
                Some(links::resolve(fs, &self.path, origin)?)
            }
            FileKind::File if self.path.file_name().is_some_and(links::may_stand_for_folder) => {
                links::through_text(fs, &self.path, origin)?
            }
            _ => return Ok(kind == FileKind::Folder),
        };
        match target {
            Some(target) if fs.kind(&target) == Some(FileKind::Folder) => {
                self.real = Some(target);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Looks up the file at its end, and follows a link there. Gives `None` if nothing is there.
    pub fn find_file<'a>(
        &mut self,
        fs: &'a dyn FileSystem,
        origin: &Origin,
        lookup: Lookup,
    ) -> Result<Option<File<'a>>, Diagnostic> {
        let found = match lookup {
            Lookup::Describe => fs.metadata(&self.path).map(|metadata| (metadata, None)),
            Lookup::Open => fs.metadata_and_file(&self.path),
        };
        match found {
            Ok((link, _)) if link.kind() == FileKind::Link => {
                self.locate_file(fs, origin).map(Some)
            }
            Ok((metadata, opened)) => {
                let opened = opened.filter(|_| metadata.kind() == FileKind::File);
                Ok(Some(File { fs, metadata, opened }))
            }
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(unreadable(&self.path, &error)),
        }
    }

    /// Like [`find_file`](Self::find_file), for a path that may have links anywhere on it.
    pub fn locate_file<'a>(
        &mut self,
        fs: &'a dyn FileSystem,
        origin: &Origin,
    ) -> Result<File<'a>, Diagnostic> {
        let (real, metadata) = links::locate_file(fs, &self.path, origin)?;
        self.real = Some(real);
        Ok(File { fs, metadata, opened: None })
    }
}

/// The file at the end of a [`Way`]. It is opened once at most.
pub struct File<'a> {
    fs: &'a dyn FileSystem,
    metadata: Metadata,
    opened: Option<OpenFile<'a>>,
}

impl<'a> File<'a> {
    /// Its kind, size and revision.
    pub fn metadata(&self) -> Metadata {
        self.metadata
    }

    /// Makes it, and `way`, the target if it is a text link. Any other file stays as if unread.
    pub fn follow_text_link(&mut self, way: &mut Way, origin: &Origin) -> Result<(), Diagnostic> {
        if !text_link::fits(&self.metadata) {
            return Ok(());
        }
        let (mut opened, size) = (self.open(way)?, self.metadata.size());
        let mut bytes = Vec::with_capacity(size as usize + 32);
        let read = opened.by_ref().take(size).read_to_end(&mut bytes);
        read.map_err(|error| unreadable(&way.path, &error))?;
        if links::text_target(self.fs, way.real(), &bytes).is_some() {
            let (real, metadata) = links::locate_target(self.fs, &way.path, origin)?;
            (way.real, self.metadata) = (Some(real), metadata);
        } else {
            self.opened = Some(Box::new(Cursor::new(bytes).chain(opened)));
        }
        Ok(())
    }

    /// Gives its contents from the start, if it is a regular file.
    pub fn open(&mut self, way: &Way) -> Result<OpenFile<'a>, Diagnostic> {
        match self.opened.take() {
            Some(opened) => Ok(opened),
            None => self
                .fs
                .open_regular(way.real(), &self.metadata)
                .map_err(|reason| reason.with_path(way.path())),
        }
    }
}

impl std::fmt::Debug for File<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("File").field("metadata", &self.metadata).finish_non_exhaustive()
    }
}
