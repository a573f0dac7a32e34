//! Which folders inside a skill are its resources, and so hold no definitions of their own.

use camino::Utf8Path;
use chimera_fs::FileSystem;
use chimera_model::{Manifest, is_skill_file};

use super::below::is_repository;
use super::places::is_hidden;

/// The folders in which skills usually keep their files.
pub(crate) const RESOURCE_FOLDERS: [&str; 7] =
    ["references", "reference", "resources", "scripts", "assets", "templates", "examples"];

/// The skill that `path` is a resource of, among the folders for which `is_skill` holds.
///
/// Nothing in a hidden folder such as `.claude` is a resource of a skill above that folder.
pub(super) fn skill_above<'p>(
    fs: &dyn FileSystem,
    path: &'p Utf8Path,
    is_skill: impl Fn(&Utf8Path) -> bool,
) -> Option<&'p Utf8Path> {
    let visible = path.ancestors().take_while(|above| !is_hidden(above));
    let mut steps = visible.clone().skip(1).zip(visible);
    let owner = steps.find(|(dir, entry)| is_skill(dir) && is_resource(fs, dir, entry));
    owner.map(|(dir, _)| dir)
}

/// Whether `entry` is a part of `skill`, the folder that has it.
fn is_resource(fs: &dyn FileSystem, skill: &Utf8Path, entry: &Utf8Path) -> bool {
    match entry.file_name().unwrap_or_default() {
        "skills" => false,
        name if RESOURCE_FOLDERS.contains(&name) || is_skill_file(name) => true,
        _ => !is_package(fs, skill),
    }
}

/// Whether `dir` holds many definitions, for which its own `SKILL.md` is often only an index.
fn is_package(fs: &dyn FileSystem, dir: &Utf8Path) -> bool {
    dir.ends_with("skills")
        || is_repository(fs, dir)
        || Manifest::ALL.iter().any(|manifest| fs.metadata(&dir.join(manifest.path)).is_ok())
}
