//! The other files in a skill's folder.
//!
//! A host may read any file of the skill or its plugin. A model gets no hidden file, none that
//! is withheld from it, and no error that tells whether such a file, or one outside, exists.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Disk, FileKind, FileSystem, join_locally, join_plainly, links, unreadable};
use chimera_model::limits::{FILE_BYTES, LISTED_RESOURCES, SKILL_DEPTH};
use chimera_model::text::windows;
use chimera_model::{Code, Diagnostic, Origin, Resource, Skill, is_skill_file, skill_folder};

use crate::pin;

/// One more than a prompt lists, so that a caller can tell that there are more.
pub(crate) const MOST_LISTED: usize = LISTED_RESOURCES + 1;

/// The longest path that Linux takes. Each of a path's parents is looked up, so its length is bounded.
const PATH_BYTES: usize = 4096;

const TEMPLATES: [&str; 3] = ["example", "sample", "template"];

/// Says whether a real path is the folder or the file of a definition that the model may not have.
///
/// It is also given the path within the skill's own folder, if it lies there.
pub(crate) type IsWithheld<'a> = &'a dyn Fn(&Utf8Path, Option<&Utf8Path>) -> bool;

/// Where a skill's resources may really lie.
struct Bounds<'a> {
    fs: &'a dyn FileSystem,
    dir: &'a Utf8Path,
    origin: &'a Origin,
    /// Its own folders, without its plugin's.
    folders: Vec<Utf8PathBuf>,
    /// Present if the reader is the model.
    is_withheld: Option<IsWithheld<'a>>,
}

impl<'a> Bounds<'a> {
    fn of(
        fs: &'a dyn FileSystem,
        skill: &'a Skill,
        is_withheld: Option<IsWithheld<'a>>,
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
        // The scan has followed a text link, which it takes an open to recognise.
        let linked = links::locate_file(fs, path, origin).ok().map(|(real, _)| real);
        let files =
            linked.as_deref().into_iter().chain(origin.real_path().filter(|real| *real != path));
        folders.extend(files.filter_map(skill_folder).map(Utf8Path::to_owned));
        Ok(Bounds { fs, dir, origin, folders, is_withheld })
    }

    /// The real path of the file that was `asked` for, if the reader may have it.
    fn resolve(&self, asked: &Utf8Path) -> Result<Utf8PathBuf, Diagnostic> {
        if asked.as_str().len() > PATH_BYTES {
            let problem = format!("the path is over the limit of {PATH_BYTES} bytes");
            return Err(Diagnostic::new(Code::Unreadable, problem)
                .with_remedy("give a path from the skill's folder"));
        }
        let path = &join_locally(self.dir, windows::plain(asked));
        let real = match self.is_withheld {
            Some(_) => self.follow_for_model(path)?,
            None => {
                let linked = links::through_text(self.fs, path, self.origin)?;
                let real = self.fs.resolve(linked.as_ref().unwrap_or(path));
                real.map_err(|error| unreadable(path, &error))?
            }
        };
        self.admit(path, &real).map(|()| real)
    }

    /// Follows `path`. If nothing is there, it is refused as it would be if something were.
    fn follow_for_model(&self, path: &Utf8Path) -> Result<Utf8PathBuf, Diagnostic> {
        // On the disk, `/other/../skill` would lead back in only if `/other` exists.
        let plain = join_plainly(&self.folders[0], path.strip_prefix(self.dir).unwrap_or(path));
        let linked = links::through_text(self.fs, &plain, self.origin);
        let target = linked.map_err(|_| leads_out(path))?.unwrap_or(plain);
        self.fs.resolve(&target).or_else(|error| {
            let known = target.ancestors().find(|above| self.fs.metadata(above).is_ok());
            let would_be = known.and_then(|known| {
                Some(self.fs.resolve(known).ok()?.join(target.strip_prefix(known).ok()?))
            });
            // A broken link may be there to find out whether its target exists.
            self.admit(path, &would_be.ok_or_else(|| leads_out(path))?)?;
            Err(unreadable(path, &error))
        })
    }

    /// Fails unless the reader may have the file at `real`, where `path` leads.
    fn admit(&self, path: &Utf8Path, real: &Utf8Path) -> Result<(), Diagnostic> {
        let holds = |folder: &Utf8Path| {
            real.strip_prefix(folder).is_ok_and(|inside| !links::is_in_git(inside))
        };
        let is_own = self.folders.iter().any(|folder| holds(folder));
        if !is_own && !self.origin.plugin().is_some_and(|plugin| holds(plugin.dir())) {
            return Err(leads_out(path));
        }
        let Some(is_withheld) = self.is_withheld else { return Ok(()) };
        let problem = if self.is_hidden(real) {
            "hidden files and `node_modules` are kept from the model"
        } else if self.passes_withheld(real, is_withheld) {
            "this file belongs to a skill, command or agent that the model may not use"
        } else {
            return Ok(());
        };
        Err(refusal(path, problem, "do without it"))
    }

    /// The folders on the way to the skill's own, such as `.claude`, hide nothing.
    fn is_hidden(&self, real: &Utf8Path) -> bool {
        let is_apart = |path: &&Utf8Path| !self.folders.iter().any(|own| own.starts_with(path));
        let mut parts = real.ancestors().take_while(is_apart);
        // A template such as `.env.example` is there to be read.
        let is_template =
            |path: &Utf8Path| path.extension().is_some_and(|ending| TEMPLATES.contains(&ending));
        parts.any(|path| path.file_name().is_some_and(chimera_fs::is_clutter) && !is_template(path))
    }

    /// Whether `real`, or a folder on the way to it from the skill's or its plugin's, is withheld.
    fn passes_withheld(&self, real: &Utf8Path, is_withheld: IsWithheld<'_>) -> bool {
        let plugin = self.origin.plugin().map(|plugin| plugin.dir());
        let way = real.ancestors().take_while(|path| !self.folders.iter().any(|own| own == path));
        for path in way {
            let within = self.folders.iter().find_map(|own| path.strip_prefix(own).ok());
            if is_withheld(path, within) {
                return true;
            }
            if within.is_none() && plugin == Some(path) {
                break;
            }
        }
        false
    }
}

fn leads_out(path: &Utf8Path) -> Diagnostic {
    refusal(path, "this path leads out of the skill", "read only files in its folder or its plugin")
}

fn refusal(path: &Utf8Path, problem: &str, remedy: &str) -> Diagnostic {
    Diagnostic::new(Code::LinkRefused, problem).with_remedy(remedy).with_path(path)
}

/// [`Discovery::list_resources`](crate::Discovery::list_resources), for a skill on the real disk.
pub fn list_resources(skill: &Skill) -> Vec<Resource> {
    list(&Disk, skill, None, MOST_LISTED)
}

/// [`Discovery::read_resource`](crate::Discovery::read_resource), for a skill on the real disk.
pub fn read_resource(skill: &Skill, path: &Utf8Path) -> Result<Vec<u8>, Diagnostic> {
    read_for_host(&Disk, skill, path)
}

pub(crate) fn read_for_host(
    fs: &dyn FileSystem,
    skill: &Skill,
    path: &Utf8Path,
) -> Result<Vec<u8>, Diagnostic> {
    pin::verify(fs, skill.into(), None)?;
    read(fs, skill, None, path, FILE_BYTES)
}

/// Whether the folder `name` in `dir` is an environment or a cache, whose files would fill the list.
pub fn is_made_by_python(fs: &dyn FileSystem, dir: &Utf8Path, name: &str) -> bool {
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
    is_withheld: Option<IsWithheld<'_>>,
    most: usize,
) -> Vec<Resource> {
    let Ok(bounds) = Bounds::of(fs, skill, is_withheld) else { return Vec::new() };
    let keep = |dir: &Utf8Path, name: &str, kind| {
        !(chimera_fs::is_clutter(name)
            || kind == FileKind::Folder && is_made_by_python(fs, dir, name))
    };
    let mut entries = chimera_fs::list(fs, bounds.dir, SKILL_DEPTH, keep).entries;
    entries.retain(|(path, kind)| *kind != FileKind::Folder && !is_skill_file(path.as_str()));
    if let Some(fingerprint) = skill.fingerprint() {
        entries.retain(|(path, _)| fingerprint.get(&chimera_fs::with_slashes(path)).is_some());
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
    is_withheld: Option<IsWithheld<'_>>,
    path: &Utf8Path,
    limit: usize,
) -> Result<Vec<u8>, Diagnostic> {
    let bytes = fs.read(&Bounds::of(fs, skill, is_withheld)?.resolve(path)?, limit)?;
    pin::verify_bytes(skill, &bytes)?;
    Ok(bytes)
}
