//! A root as one scan found it.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Key;
use chimera_frontmatter::Dialect;
use chimera_model::{Form, Harness, Kind, Origin, Scope, SkillsFolder, Source};

use crate::format::{FileFormat, Part};

/// Somewhere that definitions can come from, and whether any did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub(crate) kind: Kind,
    pub(crate) form: Option<Form>,
    pub(crate) awaited: Option<Harness>,
    /// Absent unless it is one folder.
    pub(crate) format: Option<FileFormat>,
    pub(crate) origin: Origin,
    pub(crate) dir: Option<Utf8PathBuf>,
    pub(crate) state: PlaceState,
    pub(crate) loaded: usize,
    pub(crate) conventions: SkillsFolder,
}

/// Whether a [`Place`] was searched.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlaceState {
    /// It was.
    Searched,
    /// There is no such folder.
    Missing,
    /// It could not be read, and a diagnostic says why.
    Unreadable,
    /// It was not touched, and will not be until these settings change.
    Off(Vec<Key>),
    /// It is a plugin that its harness's own files keep off, for this reason.
    Inactive(String),
}

impl Place {
    /// A place that has no folder, and has given no definition yet.
    pub(crate) fn new(part: Part, origin: Origin, state: PlaceState) -> Place {
        let form = match part {
            Part::Skills => Some(Form::Folder),
            Part::Commands => Some(Form::Command),
            Part::Agents => None,
        };
        let (awaited, format, dir, loaded, conventions) = Default::default();
        Place { kind: part.kind(), form, origin, state, awaited, format, dir, loaded, conventions }
    }

    /// What it holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it holds skills' folders or commands, unless it holds agents.
    pub fn form(&self) -> Option<Form> {
        self.form
    }

    /// The harness to add to `skills.harnesses` or `agents.harnesses`, if that list keeps it off.
    pub fn awaited_harness(&self) -> Option<Harness> {
        self.awaited
    }

    /// The format of its files, if it is a folder of agents.
    pub fn dialect(&self) -> Option<&'static Dialect> {
        self.format?.dialect()
    }

    /// The origin that its files get.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// What the host's own programs do with it, if it is one of the host's folders of skills.
    pub fn conventions(&self) -> SkillsFolder {
        self.conventions
    }

    /// Whose it is.
    pub fn scope(&self) -> Scope {
        self.origin.scope()
    }

    /// Its label.
    pub fn source(&self) -> &Source {
        self.origin.source()
    }

    /// Its folder, unless it is in memory or switched off.
    pub fn dir(&self) -> Option<&Utf8Path> {
        self.dir.as_deref()
    }

    /// Whether it was searched.
    pub fn state(&self) -> &PlaceState {
        &self.state
    }

    /// How many definitions in the catalog came from it.
    pub fn loaded(&self) -> usize {
        self.loaded
    }
}
