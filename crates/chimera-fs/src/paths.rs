//! Paths by their spelling alone.

use std::cmp::Ordering;
use std::path::is_separator;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::text::windows;

/// Resolves `.` and `..` without a look at the disk.
pub fn tidy(path: &Utf8Path) -> Utf8PathBuf {
    windows::plain(path_clean::clean(path).to_string_lossy().into_owned())
}

/// Joins a path that a file or a model has `written`, and so must not lead to another machine.
///
/// As on other systems, `//server/share` is then a local folder on Windows, unless `base` is there.
pub fn join_locally(base: &Utf8Path, written: impl AsRef<Utf8Path>) -> Utf8PathBuf {
    let path = base.join(written);
    if windows::is_on_other_share(&path, base) {
        return base.join(format!(r"\{}", windows::plain(path).as_str().trim_start_matches('\\')));
    }
    path
}

/// [`join_locally`], and then [`tidy`].
pub fn join_plainly(base: &Utf8Path, written: impl AsRef<Utf8Path>) -> Utf8PathBuf {
    tidy(&join_locally(base, written))
}

/// `dir.join(name)`, in one allocation rather than two.
pub fn child(dir: &Utf8Path, name: &str) -> Utf8PathBuf {
    let mut path = Utf8PathBuf::with_capacity(dir.as_str().len() + 1 + name.len());
    path.push(dir);
    path.push(name);
    windows::plain(path)
}

/// Orders paths that have no `.` or doubled separator as `Ord` does, and several times as fast.
pub fn path_order(a: &Utf8Path, b: &Utf8Path) -> Ordering {
    let (a, b) = (a.as_str().as_bytes(), b.as_str().as_bytes());
    // A folder's contents come before a neighbour whose name only starts with the folder's.
    let rank = |byte: &u8| if is_separator(char::from(*byte)) { 0 } else { *byte };
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    a[shared..].iter().map(rank).cmp(b[shared..].iter().map(rank))
}

/// A relative path as it is written on every system.
pub fn with_slashes(path: &Utf8Path) -> String {
    Vec::from_iter(path).join("/")
}

/// Whether a file or folder of this name is never a definition or a resource.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn path_order_agrees_with_ord() {
        let paths =
            ["a", "a/b", "a/b/c", "a b", "a-b", "a.b/c", "ab", "é/a", "B"].map(Utf8Path::new);
        for a in paths {
            for b in paths {
                assert_eq!(path_order(a, b), a.cmp(b), "{a} and {b}");
            }
        }
    }
}
