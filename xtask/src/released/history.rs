//! The release's files, read from git.

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::{RELEASE, stdout};
use crate::write;

fn git(arguments: &[&str]) -> Result<String> {
    stdout(std::process::Command::new("git").current_dir(crate::workspace()).args(arguments))
        .with_context(|| format!("could not read commit {RELEASE}, which a shallow clone may lack"))
}

pub(super) fn read(path: &str) -> Result<String> {
    git(&["cat-file", "blob", &format!("{RELEASE}:{path}")])
}

/// Lists the files below `dir`, relative to it. There is at least one.
pub(super) fn list(dir: &str) -> Result<Vec<Utf8PathBuf>> {
    let names = git(&["ls-tree", "-r", "-z", "--name-only", &format!("{RELEASE}:{dir}")])?;
    ensure!(!names.is_empty(), "{RELEASE} has nothing in {dir}");
    Ok(names.split_terminator('\0').map(Utf8PathBuf::from).collect())
}

pub(super) fn copy(path: &str, to: &Utf8Path) -> Result<()> {
    write(to, &read(path)?)
}

pub(super) fn copy_folder(dir: &str, to: &Utf8Path) -> Result<()> {
    list(dir)?.iter().try_for_each(|file| copy(&format!("{dir}/{file}"), &to.join(file)))
}
