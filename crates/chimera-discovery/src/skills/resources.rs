//! The other files in a skill's folder.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::file;
use chimera_model::limits::{FILE_BYTES, LISTED_RESOURCES, SKILL_DEPTH};
use chimera_model::{Code, Diagnostic, Resource, Skill};

use super::is_skill_file;
use crate::{links, tree};

/// Where a skill's resources may really lie.
struct Bounds<'a> {
    dir: &'a Utf8Path,
    folders: Vec<Utf8PathBuf>,
}

impl<'a> Bounds<'a> {
    fn of(skill: &'a Skill) -> Result<Bounds<'a>, Diagnostic> {
        let origin = skill.origin();
        let (Some(path), Some(dir)) = (origin.path(), skill.dir()) else {
            let problem =
                format!("the skill `{}` has no folder, and so no resources", skill.name());
            return Err(Diagnostic::new(Code::Unreadable, problem)
                .with_remedy("use its instructions alone"));
        };
        let mut folders = vec![links::resolve(dir, origin)?];
        folders.extend(origin.plugin().map(|plugin| plugin.dir().to_owned()));
        // Dotfile managers link each file on its own into one folder elsewhere.
        let real = links::resolve(path, origin)
            .ok()
            .filter(|real| real.file_name().is_some_and(is_skill_file));
        folders.extend(real.as_ref().and_then(|real| real.parent()).map(Utf8Path::to_owned));
        Ok(Bounds { dir, folders })
    }

    fn resolve(&self, path: &Utf8Path) -> Result<Utf8PathBuf, Diagnostic> {
        let path = self.dir.join(path);
        let real = path.canonicalize_utf8().map_err(|error| file::unreadable(&path, &error))?;
        if self
            .folders
            .iter()
            .any(|folder| real.strip_prefix(folder).is_ok_and(|inside| !links::is_in_git(inside)))
        {
            return Ok(real);
        }
        Err(Diagnostic::new(Code::LinkRefused, "this path leads out of the skill")
            .with_remedy("read only files in its folder or its plugin")
            .with_path(&*path))
    }
}

/// The files in a skill's folder, nearest first. This blocks on the disk.
///
/// It gives at most one more than a prompt lists, so that a caller can tell that there are more.
pub fn list_resources(skill: &Skill) -> Vec<Resource> {
    let Ok(bounds) = Bounds::of(skill) else { return Vec::new() };
    let mut entries = tree::list(bounds.dir, SKILL_DEPTH).entries;
    entries.retain(|entry| !entry.kind.is_dir() && !is_skill_file(entry.relative.as_str()));
    entries.sort_by_cached_key(|entry| entry.relative.iter().count());
    let resources = entries.into_iter().filter_map(|entry| {
        let metadata = bounds
            .resolve(&entry.relative)
            .ok()?
            .metadata()
            .ok()
            .filter(|metadata| metadata.is_file())?;
        Some(Resource::new(entry.relative, metadata.len()))
    });
    resources.take(LISTED_RESOURCES + 1).collect()
}

/// Reads a file of at most 1 MiB in a skill's folder or its plugin. This blocks on the disk.
///
/// `path` is absolute, or relative to the skill's folder.
pub fn read_resource(skill: &Skill, path: &Utf8Path) -> Result<Vec<u8>, Diagnostic> {
    file::read(&Bounds::of(skill)?.resolve(path)?, FILE_BYTES)
}
