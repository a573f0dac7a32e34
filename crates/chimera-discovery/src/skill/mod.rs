//! The files of one skill, which are read when it is listed and again when it is used.

pub(crate) mod body;
pub(crate) mod bundle;
pub mod misnamed;
pub(crate) mod resources;
pub(crate) mod sidecar;

use camino::Utf8Path;
use chimera_fs::{FileKind, FileSystem, Metadata, is_absent};

/// Describes a file that may lie beside a skill and restrict it, unless there surely is none.
fn look_up(fs: &dyn FileSystem, path: &Utf8Path) -> Option<Metadata> {
    match fs.metadata(path) {
        Ok(link) if link.kind() == FileKind::Link => Some(fs.follow(path).unwrap_or(link)),
        Ok(metadata) => Some(metadata),
        Err(error) if is_absent(&error) => None,
        // A folder that cannot be entered may hold a restriction, so it stands for the file.
        Err(_) => fs.metadata(path.parent()?).ok(),
    }
}
