//! Resolving paths for the policy, which may not touch the disk itself.

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use chimera_config::file;
use chimera_policy::PathResolver;

/// As many links as Linux follows in one path.
const MOST_LINKS: usize = 40;

#[derive(Debug)]
pub(crate) struct Disk {
    project: Utf8PathBuf,
    home: Option<Utf8PathBuf>,
}

impl Disk {
    pub(crate) fn new(project: &Utf8Path, home: Option<&Utf8Path>) -> Disk {
        let project = project.canonicalize_utf8().unwrap_or_else(|_| project.to_owned());
        Disk { project, home: home.map(Utf8Path::to_owned) }
    }
}

impl PathResolver for Disk {
    fn project(&self) -> &Utf8Path {
        &self.project
    }

    fn home(&self) -> Option<&Utf8Path> {
        self.home.as_deref()
    }

    fn resolve(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        resolve(path, &mut { MOST_LINKS })
    }
}

/// Like `canonicalize`, for a path whose end need not exist: a file about to be
/// written, or a dangling link that a write would follow.
fn resolve(path: &Utf8Path, links_left: &mut usize) -> Option<Utf8PathBuf> {
    let mut missing = Vec::new();
    for known in path.ancestors() {
        let real = match known.canonicalize_utf8() {
            Ok(real) => real,
            Err(error) if !file::is_absent(&error) => return None,
            Err(_) if known.is_symlink() => {
                *links_left = links_left.checked_sub(1)?;
                resolve(&known.parent()?.join(known.read_link_utf8().ok()?), links_left)?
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
