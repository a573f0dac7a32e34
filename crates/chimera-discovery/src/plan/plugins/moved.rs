//! Harnesses record absolute paths, which go stale when a home is mounted or copied elsewhere.

use camino::Utf8PathBuf;
use chimera_fs::FileKind;
use chimera_model::text::windows;

use crate::files::layout::Layout;

/// The folder that a record calls `written`: that one if it is there, or else its like in this home.
pub(super) fn folder(written: &str, layout: &Layout<'_>) -> Option<Utf8PathBuf> {
    let is_whole =
        |path: &Utf8PathBuf| path.has_root() && !windows::lacks_drive(path, &layout.project);
    let expand = |path: &str| layout.environment.expand(path).filter(is_whole);
    let moved = in_this_home(written);
    let mut places = [Some(written), moved.as_deref()].into_iter().flatten().filter_map(expand);
    let there = places.clone().find(|dir| layout.fs.kind(dir) == Some(FileKind::Folder));
    there.or_else(|| places.next())
}

/// `written` from `~`, if it is an absolute path of any platform that seems to lie in a home.
fn in_this_home(written: &str) -> Option<String> {
    let parts: Vec<&str> = written.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let is_absolute = written.starts_with(['/', '\\']) || parts.first()?.ends_with(':');
    if !is_absolute || parts.contains(&"..") {
        return None;
    }
    // A harness's folder may have had any name, but what it keeps there is laid out one way.
    let store = (0..parts.len()).find_map(|at| match parts[at..] {
        ["plugins", "cache" | "marketplaces", ..] => Some(("~/.claude", at)),
        ["installed-plugins", ..] => Some(("~/.copilot", at)),
        _ => None,
    });
    if let Some((folder, at)) = store {
        return Some(format!("{folder}/{}", parts[at..].join("/")));
    }
    let start = parts.iter().enumerate().find_map(|(at, part)| match *part {
        ".claude" => Some(at),
        "root" if at == 0 => Some(1),
        "home" | "Users" => Some(at + 2),
        _ => None,
    })?;
    Some(format!("~/{}", parts.get(start..).filter(|rest| !rest.is_empty())?.join("/")))
}
