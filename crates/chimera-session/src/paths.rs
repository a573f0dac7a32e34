//! Resolving paths for the policy, which may not touch the disk itself.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use chimera_fs::{FileSystem, is_absent};
use chimera_model::limits::PATH_LINKS;
use chimera_policy::PathResolver;

#[derive(Clone, Debug)]
pub(crate) struct ProjectPaths {
    fs: Arc<dyn FileSystem>,
    project: Utf8PathBuf,
    home: Option<Utf8PathBuf>,
}

// A file system is only read, so a panic cannot leave it half changed.
impl UnwindSafe for ProjectPaths {}
impl RefUnwindSafe for ProjectPaths {}

impl ProjectPaths {
    pub(crate) fn new(
        fs: Arc<dyn FileSystem>,
        project: &Utf8Path,
        home: Option<&Utf8Path>,
    ) -> ProjectPaths {
        let project = fs.resolve(project).unwrap_or_else(|_| project.to_owned());
        ProjectPaths { fs, project, home: home.map(Utf8Path::to_owned) }
    }
}

impl PathResolver for ProjectPaths {
    fn project(&self) -> &Utf8Path {
        &self.project
    }

    fn home(&self) -> Option<&Utf8Path> {
        self.home.as_deref()
    }

    fn resolve(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        resolve(&*self.fs, path, &mut { PATH_LINKS })
    }
}

/// Like [`FileSystem::resolve`], for a path whose end need not exist: a file about to be
/// written, or a dangling link that a write would follow.
fn resolve(fs: &dyn FileSystem, path: &Utf8Path, links_left: &mut usize) -> Option<Utf8PathBuf> {
    let mut missing = Vec::new();
    for known in path.ancestors() {
        let real = match fs.resolve(known) {
            Ok(real) => real,
            Err(error) if !is_absent(&error) => return None,
            Err(_) if fs.metadata(known).is_ok() => {
                *links_left = links_left.checked_sub(1)?;
                resolve(fs, &known.parent()?.join(fs.read_link(known).ok()?), links_left)?
            }
            // Where `missing/..` leads depends on what `missing` becomes.
            Err(_) => match known.components().next_back()? {
                Utf8Component::Normal(name) => {
                    missing.push(name);
                    continue;
                }
                _ => return None,
            },
        };
        return Some(missing.iter().rev().fold(real, |path, name| path.join(name)));
    }
    None
}
