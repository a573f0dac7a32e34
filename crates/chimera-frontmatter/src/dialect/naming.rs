//! Where an agent gets its name.

use camino::Utf8Path;

/// What names an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Naming {
    /// `name`, or else the file's stem.
    HeaderOrFile,
    /// `name`, or else the file's path below the agents folder.
    HeaderOrPath,
    /// The file's stem, less any `.agent`; `name` is only a label.
    File,
}

impl Naming {
    pub(super) fn name_of_file(self, path: &Utf8Path) -> &str {
        let stem = path.file_stem().unwrap_or_default();
        stem.strip_suffix(".agent").filter(|_| self == Naming::File).unwrap_or(stem)
    }
}
