//! The kinds of file that a scan looks for.

use camino::Utf8Path;
use chimera_frontmatter::Dialect;
use chimera_model::{Harness, Kind};

/// What a folder holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileFormat {
    /// Skills, each in a folder.
    Skills,
    /// Command files; or the site is one such file.
    Commands(Harness),
    /// Agent files; or the site is one such file.
    Agents(&'static Dialect),
}

/// What one pass over a plan looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// Skills that are folders.
    Skills,
    /// Skills that are one file.
    Commands,
    /// Agents.
    Agents,
}

impl Part {
    /// In the order of a scan, so that a command loses its name to a skill from any root.
    pub const ALL: [Part; 3] = [Part::Skills, Part::Commands, Part::Agents];

    /// Those that find definitions of `kind`.
    pub fn of(kind: Kind) -> &'static [Part] {
        if kind == Kind::Agent { &[Part::Agents] } else { &[Part::Skills, Part::Commands] }
    }

    pub(crate) fn kind(self) -> Kind {
        if self == Part::Agents { Kind::Agent } else { Kind::Skill }
    }
}

impl FileFormat {
    /// The pass that looks for it.
    pub fn part(self) -> Part {
        match self {
            FileFormat::Skills => Part::Skills,
            FileFormat::Commands(_) => Part::Commands,
            FileFormat::Agents(_) => Part::Agents,
        }
    }

    pub(crate) fn kind(self) -> Kind {
        self.part().kind()
    }

    /// The formats of the definitions that are written inside OpenCode's settings.
    pub fn inline() -> [FileFormat; 2] {
        [
            FileFormat::Commands(Harness::OpenCode),
            FileFormat::Agents(Dialect::of(Harness::OpenCode)),
        ]
    }

    /// Whether a site of this format at `path` is such a file of settings.
    pub(crate) fn is_inline_at(self, path: &Utf8Path) -> bool {
        matches!(path.extension(), Some("json" | "jsonc")) && FileFormat::inline().contains(&self)
    }

    /// The dialect, if it is of agents.
    pub fn dialect(self) -> Option<&'static Dialect> {
        if let FileFormat::Agents(dialect) = self { Some(dialect) } else { None }
    }
}

/// Names in capitals, such as `README` and `LICENSE`, are never meant as definitions.
pub(crate) fn is_readme(stem: &str) -> bool {
    let is_in_capitals = stem.contains(char::is_uppercase) && !stem.contains(char::is_lowercase);
    is_in_capitals || stem.eq_ignore_ascii_case("readme")
}
