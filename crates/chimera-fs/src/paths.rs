//! Paths by their spelling alone.

use camino::{Utf8Path, Utf8PathBuf};

/// Joins paths, resolving `.` and `..` without a look at the disk.
pub fn join_plainly(base: &Utf8Path, relative: impl AsRef<Utf8Path>) -> Utf8PathBuf {
    path_clean::clean(base.join(relative)).to_string_lossy().into_owned().into()
}

/// `dir.join(name)`, in one allocation rather than two.
pub fn child(dir: &Utf8Path, name: &str) -> Utf8PathBuf {
    let mut path = Utf8PathBuf::with_capacity(dir.as_str().len() + 1 + name.len());
    path.push(dir);
    path.push(name);
    path
}

/// A relative path as it is written on every system.
pub fn with_slashes(path: &Utf8Path) -> String {
    Vec::from_iter(path).join("/")
}

/// Whether a file or folder of this name is never a definition or a resource.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}
