//! The other files in a skill's folder.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Disk, FileKind, FileSystem, unreadable};
use chimera_model::limits::{FILE_BYTES, LISTED_RESOURCES, SKILL_DEPTH};
use chimera_model::{Code, Diagnostic, Origin, Resource, Skill};

use super::file_name::is_skill_file;
use crate::pin::{self, Subject};
use crate::{links, tree};

/// Where a skill's resources may really lie.
struct Bounds<'a> {
    fs: &'a dyn FileSystem,
    dir: &'a Utf8Path,
    origin: &'a Origin,
    folders: Vec<Utf8PathBuf>,
}

impl<'a> Bounds<'a> {
    fn of(fs: &'a dyn FileSystem, skill: &'a Skill) -> Result<Bounds<'a>, Diagnostic> {
        let origin = skill.origin();
        let (Some(path), Some(dir)) = (origin.path(), skill.dir()) else {
            let problem =
                format!("the skill `{}` has no folder, and so no resources", skill.name());
            return Err(Diagnostic::new(Code::Unreadable, problem)
                .with_remedy("use its instructions alone"));
        };
        let mut folders = vec![links::resolve(fs, dir, origin)?];
        folders.extend(origin.plugin().map(|plugin| plugin.dir().to_owned()));
        // Dotfile managers link each file on its own into one folder elsewhere.
        let real = links::resolve_any(fs, path, origin)
            .ok()
            .filter(|real| real.file_name().is_some_and(is_skill_file));
        folders.extend(real.as_ref().and_then(|real| real.parent()).map(Utf8Path::to_owned));
        Ok(Bounds { fs, dir, origin, folders })
    }

    fn resolve(&self, path: &Utf8Path) -> Result<Utf8PathBuf, Diagnostic> {
        let path = self.dir.join(path);
        let linked = links::through_text(self.fs, &path, self.origin)?;
        let real = self.fs.resolve(linked.as_ref().unwrap_or(&path));
        let real = real.map_err(|error| unreadable(&path, &error))?;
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

/// [`Discovery::list_resources`](crate::Discovery::list_resources), for a skill on the real disk.
pub fn list_resources(skill: &Skill) -> Vec<Resource> {
    list(&Disk, skill)
}

/// [`Discovery::read_resource`](crate::Discovery::read_resource), for a skill on the real disk.
pub fn read_resource(skill: &Skill, path: &Utf8Path) -> Result<Vec<u8>, Diagnostic> {
    read(&Disk, skill, path)
}

/// Whether the folder `name` in `dir` is an environment or a cache, whose files would fill the list.
fn is_made_by_python(fs: &dyn FileSystem, dir: &Utf8Path, name: &str) -> bool {
    let holds = |marker| fs.metadata(&dir.join(name).join(marker)).is_ok();
    ["venv", "site-packages", "__pycache__", "__pypackages__"].contains(&name)
        || name.ends_with(".egg-info")
        || name.ends_with(".dist-info")
        || holds("pyvenv.cfg")
        || holds("conda-meta")
}

pub(crate) fn list(fs: &dyn FileSystem, skill: &Skill) -> Vec<Resource> {
    let Ok(bounds) = Bounds::of(fs, skill) else { return Vec::new() };
    let keep = |dir: &Utf8Path, name: &str, kind| {
        !(tree::is_clutter(name) || kind == FileKind::Folder && is_made_by_python(fs, dir, name))
    };
    let mut entries = tree::list_where(fs, bounds.dir, SKILL_DEPTH, keep).entries;
    entries.retain(|(path, kind)| *kind != FileKind::Folder && !is_skill_file(path.as_str()));
    if let Some(fingerprint) = skill.fingerprint() {
        entries.retain(|(path, _)| fingerprint.get(&pin::key_of(path)).is_some());
    }
    entries.sort_by_cached_key(|(path, _)| path.iter().count());
    let resources = entries.into_iter().filter_map(|(path, _)| {
        let metadata = fs.metadata(&bounds.resolve(&path).ok()?).ok()?;
        (metadata.kind() == FileKind::File).then(|| Resource::new(path, metadata.size()))
    });
    resources.take(LISTED_RESOURCES + 1).collect()
}

pub(crate) fn read(
    fs: &dyn FileSystem,
    skill: &Skill,
    path: &Utf8Path,
) -> Result<Vec<u8>, Diagnostic> {
    pin::verify(fs, Subject::Skill(skill))?;
    let bytes = fs.read(&Bounds::of(fs, skill)?.resolve(path)?, FILE_BYTES)?;
    pin::verify_bytes(skill, &bytes)?;
    Ok(bytes)
}
