//! The files of one skill, which are read when it is listed and again when it is used.

pub(crate) mod body;
pub(crate) mod bundle;
pub(crate) mod misnamed;
pub(crate) mod resources;
pub(crate) mod sidecar;

use camino::Utf8Path;

pub(crate) const SKILL_FILE: &str = "SKILL.md";

pub(crate) fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(SKILL_FILE)
}

/// The folder of `file`, if that is a `SKILL.md`.
pub(crate) fn skill_folder(file: &Utf8Path) -> Option<&Utf8Path> {
    file.parent().filter(|_| file.file_name().is_some_and(is_skill_file))
}
