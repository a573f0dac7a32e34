//! The other files in a skill's folder.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::parse_skill;
use chimera_fs::{Disk, FileKind, FileSystem, unreadable};
use chimera_model::limits::{FILE_BYTES, LISTED_RESOURCES, SKILL_DEPTH, SKILL_FILE_BYTES};
use chimera_model::{Code, Diagnostic, Invocation, Origin, Resource, Skill};

use super::{is_skill_file, skill_folder};
use crate::files::{links, tree};
use crate::pin::{self, Subject};

/// One more than a prompt lists, so that a caller can tell that there are more.
pub(crate) const MOST_LISTED: usize = LISTED_RESOURCES + 1;

/// The folders and files of the skills that the model may not use.
pub(crate) type OffLimits = HashSet<Utf8PathBuf>;

/// Where a skill's resources may really lie.
struct Bounds<'a> {
    fs: &'a dyn FileSystem,
    dir: &'a Utf8Path,
    origin: &'a Origin,
    /// Its own folders, without its plugin's.
    folders: Vec<Utf8PathBuf>,
    /// Present if the reader is the model.
    off_limits: Option<&'a OffLimits>,
}

impl<'a> Bounds<'a> {
    fn of(
        fs: &'a dyn FileSystem,
        skill: &'a Skill,
        off_limits: Option<&'a OffLimits>,
    ) -> Result<Bounds<'a>, Diagnostic> {
        let origin = skill.origin();
        let (Some(path), Some(dir)) = (origin.path(), skill.dir()) else {
            let problem =
                format!("the skill `{}` has no folder, and so no resources", skill.name());
            return Err(Diagnostic::new(Code::Unreadable, problem)
                .with_remedy("use its instructions alone"));
        };
        let mut folders = vec![links::resolve(fs, dir, origin)?];
        // Dotfile managers link each file on its own into one folder elsewhere.
        let real = links::resolve_any(fs, path, origin).ok();
        folders.extend(real.as_deref().and_then(skill_folder).map(Utf8Path::to_owned));
        Ok(Bounds { fs, dir, origin, folders, off_limits })
    }

    fn resolve(&self, path: &Utf8Path) -> Result<Utf8PathBuf, Diagnostic> {
        let path = self.dir.join(path);
        let linked = links::through_text(self.fs, &path, self.origin)?;
        let real = self.fs.resolve(linked.as_ref().unwrap_or(&path));
        let real = real.map_err(|error| unreadable(&path, &error))?;
        let holds = |folder: &Utf8Path| {
            real.strip_prefix(folder).is_ok_and(|inside| !links::is_in_git(inside))
        };
        let is_own = self.folders.iter().any(|folder| holds(folder));
        let (problem, remedy) =
            if !is_own && !self.origin.plugin().is_some_and(|it| holds(it.dir())) {
                ("this path leads out of the skill", "read only files in its folder or its plugin")
            } else if self.is_off_limits(&real, is_own) {
                ("this file belongs to a skill that the model may not use", "do without it")
            } else {
                return Ok(real);
            };
        Err(Diagnostic::new(Code::LinkRefused, problem).with_remedy(remedy).with_path(&*path))
    }

    fn is_off_limits(&self, real: &Utf8Path, is_own: bool) -> bool {
        let Some(off_limits) = self.off_limits else { return false };
        let mut between =
            real.ancestors().take_while(|it| !self.folders.iter().any(|own| own == it));
        // A scan may have left out the plugin's commands, so a file's own header counts too.
        let is_manual_only = |bytes: Vec<u8>| {
            let parsed = parse_skill(&bytes, "neighbour", self.origin.clone()).into_result();
            parsed.is_ok_and(|it| it.invocation() == Invocation::ManualOnly)
        };
        between.any(|path| off_limits.contains(path))
            || !is_own
                && real.extension() == Some("md")
                && self.fs.read(real, SKILL_FILE_BYTES).is_ok_and(is_manual_only)
    }
}

/// [`Discovery::list_resources`](crate::Discovery::list_resources), for a skill on the real disk.
pub fn list_resources(skill: &Skill) -> Vec<Resource> {
    list(&Disk, skill, None, MOST_LISTED)
}

/// [`Discovery::read_resource`](crate::Discovery::read_resource), for a skill on the real disk.
pub fn read_resource(skill: &Skill, path: &Utf8Path) -> Result<Vec<u8>, Diagnostic> {
    read(&Disk, skill, None, path, FILE_BYTES)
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

pub(crate) fn list(
    fs: &dyn FileSystem,
    skill: &Skill,
    off_limits: Option<&OffLimits>,
    most: usize,
) -> Vec<Resource> {
    let Ok(bounds) = Bounds::of(fs, skill, off_limits) else { return Vec::new() };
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
    resources.take(most).collect()
}

pub(crate) fn read(
    fs: &dyn FileSystem,
    skill: &Skill,
    off_limits: Option<&OffLimits>,
    path: &Utf8Path,
    limit: usize,
) -> Result<Vec<u8>, Diagnostic> {
    pin::verify(fs, Subject::Skill(skill))?;
    let bytes = fs.read(&Bounds::of(fs, skill, off_limits)?.resolve(path)?, limit)?;
    pin::verify_bytes(skill, &bytes)?;
    Ok(bytes)
}
