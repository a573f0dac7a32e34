//! The folders that a scan searches.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Key;
use chimera_frontmatter::Dialect;
use chimera_model::{Kind, Origin, Scope, Source};

/// A folder to search, and the origin that its files get.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Root {
    pub(crate) dir: Utf8PathBuf,
    pub(crate) holds: Holds,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Holds {
    /// Skill folders. A stray `SKILL.md` at the top does not hide them.
    Skills,
    /// Skill folders; or the root is one.
    SkillOrSkills,
    /// Agent files; or the root is one such file.
    Agents(&'static Dialect),
}

impl Root {
    pub(crate) fn kind(&self) -> Kind {
        match self.holds {
            Holds::Skills | Holds::SkillOrSkills => Kind::Skill,
            Holds::Agents(_) => Kind::Agent,
        }
    }

    pub(crate) fn dialect(&self) -> Option<&'static Dialect> {
        if let Holds::Agents(dialect) = self.holds { Some(dialect) } else { None }
    }

    /// The origin of the file at `path`, which is really at `real`.
    pub(crate) fn origin_of(&self, path: Utf8PathBuf, real: Option<Utf8PathBuf>) -> Origin {
        let origin = self.origin.clone().with_path(path);
        match real {
            Some(real) => origin.with_real_path(real),
            None => origin,
        }
    }
}

/// Somewhere that definitions can come from, and whether any did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub(crate) kind: Kind,
    /// The format of its files, if it is a folder of agents.
    pub(crate) dialect: Option<&'static Dialect>,
    pub(crate) origin: Origin,
    pub(crate) dir: Option<Utf8PathBuf>,
    pub(crate) state: PlaceState,
    pub(crate) loaded: usize,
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
    /// It is a plugin that Claude Code's own files keep off, for this reason.
    Inactive(String),
}

impl Place {
    pub(crate) fn new(kind: Kind, origin: Origin, state: PlaceState) -> Place {
        Place { kind, dialect: None, origin, dir: None, state, loaded: 0 }
    }
    /// What it holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The format of its files, if it is a folder of agents.
    pub fn dialect(&self) -> Option<&'static Dialect> {
        self.dialect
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
