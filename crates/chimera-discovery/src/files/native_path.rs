//! Paths that a host gives as the standard library's, which need not be UTF-8.

use std::path::Path;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::FileSystem;
use chimera_model::Diagnostic;

use crate::files::links;

/// `path` as text. If that changes it, [`check`] says so when it is used.
pub(crate) fn lossy(path: impl AsRef<Path>) -> Utf8PathBuf {
    path.as_ref().to_string_lossy().into_owned().into()
}

/// Fails if `path` leads nowhere since it was not UTF-8, so that it does not pass for missing.
pub(crate) fn check(fs: &dyn FileSystem, path: &Utf8Path) -> Result<(), Diagnostic> {
    if path.as_str().contains(char::REPLACEMENT_CHARACTER) && fs.is_missing(path) {
        return Err(links::not_utf8(path));
    }
    Ok(())
}
