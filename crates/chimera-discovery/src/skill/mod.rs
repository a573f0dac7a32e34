//! The files of one skill, which are read when it is listed and again when it is used.

pub(crate) mod body;
pub(crate) mod bundle;
pub(crate) mod misnamed;
pub(crate) mod resources;
pub(crate) mod sidecar;

use camino::Utf8Path;
use chimera_fs::{FileKind, FileSystem, Metadata, is_absent};

pub(crate) const SKILL_FILE: &str = "SKILL.md";

pub(crate) fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(SKILL_FILE)
}

/// The folder of `file`, if that is a `SKILL.md`.
pub(crate) fn skill_folder(file: &Utf8Path) -> Option<&Utf8Path> {
    file.parent().filter(|_| file.file_name().is_some_and(is_skill_file))
}

/// Describes a file that may lie beside a skill and restrict it, unless there surely is none.
fn look_up(fs: &dyn FileSystem, path: &Utf8Path) -> Option<Metadata> {
    match fs.metadata(path) {
        Ok(link) if link.kind() == FileKind::Link => Some(fs.follow(path).unwrap_or(link)),
        Ok(metadata) => Some(metadata),
        Err(error) if is_absent(&error) => None,
        // A folder that cannot be entered may hold a restriction, so it stands for the file.
        Err(_) => fs.metadata(path.parent()?).ok(),
    }
}
