//! Recognising a link that git checked out as a file that holds only the link's target.
//!
//! Git does that where it cannot make links, as on Windows.

use camino::Utf8Path;

use crate::file_system::FileSystem;
use crate::metadata::{FileKind, Metadata};

/// The longest path that Windows takes by default.
const MOST_BYTES: u64 = 260;

/// Whether `file` is small enough to be one.
pub(crate) fn fits(file: &Metadata) -> bool {
    file.kind() == FileKind::File && (1..=MOST_BYTES).contains(&file.size())
}

/// Where the file at `path` leads, if its `bytes` make it a link. The target need not exist.
///
/// A one-line prompt or a version number has the shape of a path too, so shape is not enough.
pub fn text_target<'a>(
    fs: &dyn FileSystem,
    path: &Utf8Path,
    bytes: &'a [u8],
) -> Option<&'a Utf8Path> {
    if bytes.len() as u64 > MOST_BYTES {
        return None;
    }
    let text = str::from_utf8(bytes).ok()?;
    let line = text.trim_end_matches(['\r', '\n']);
    let is_path = line.starts_with(|c: char| c.is_alphanumeric() || "._".contains(c))
        && !line.contains(|c: char| c.is_control() || r#"\:*?"<>|`$"#.contains(c));
    if !is_path {
        return None;
    }
    let target = Utf8Path::new(line);

    let is_markdown =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"));
    let same_kind = target.extension() == path.extension();
    let same_name = target.file_name() == path.file_name();
    // Git adds no line end, so a data file that has one was typed, and is about the path.
    let climbs = target.starts_with("..") && (line == text || is_markdown || same_kind);
    let is_evident = climbs || (same_kind && is_markdown) || (same_name && line.contains('/'));
    let exists = || fs.metadata(&path.with_file_name(target)).is_ok();
    let is_link = (is_evident && !line.contains(' '))
        || ((climbs || (same_kind && Some(line) != path.file_name())) && exists());
    is_link.then_some(target)
}

/// Whether a file called `name` is worth opening, in case it is a text link to a folder.
pub fn may_stand_for_folder(name: &str) -> bool {
    // A folder may have a version in its name, but names in capitals are those of documents.
    let extension = Utf8Path::new(name).extension();
    extension.is_none_or(|extension| !extension.starts_with(char::is_alphabetic))
        && name.contains(char::is_lowercase)
}
