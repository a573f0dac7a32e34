//! Finding the main checkout of a linked git worktree.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, FileSystem, join_locally};

/// Enough for one path.
const RECORD_BYTES: usize = 8192;

/// The main checkout of the worktree at `top`, if each names the other.
///
/// An archive can ship a `.git` file that names any repository, but cannot add itself to that
/// repository's records.
pub(crate) fn main_checkout(fs: &dyn FileSystem, top: &Utf8Path) -> Option<Utf8PathBuf> {
    let dot_git = top.join(".git");
    let records = path_in(fs, &dot_git, "gitdir: ")?;
    let main = records.ancestors().nth(3)?;
    let is_linked = records.parent()? == main.join(".git/worktrees")
        && path_in(fs, &records.join("gitdir"), "")? == dot_git;
    is_linked.then(|| main.to_owned())
}

/// Where the path after `prefix` in `file` leads. Git may write it relative to that file.
fn path_in(fs: &dyn FileSystem, file: &Utf8Path, prefix: &str) -> Option<Utf8PathBuf> {
    let bytes = fs.read(file, RECORD_BYTES).ok()?;
    let text = Decoded::new(&bytes);
    fs.resolve(&join_locally(file.parent()?, text.as_str().trim_end().strip_prefix(prefix)?)).ok()
}
