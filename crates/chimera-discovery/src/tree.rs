//! A bounded, sorted listing of a folder tree that follows no link.

use std::fs::FileType;
use std::io;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::file;
use chimera_model::Diagnostic;
use chimera_model::limits::ROOT_ENTRIES;

use crate::links;
use crate::scan::entry_limit;

pub(crate) struct Entry {
    pub(crate) relative: Utf8PathBuf,
    pub(crate) kind: FileType,
}

#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) entries: Vec<Entry>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Whether a file or folder of this name is never a definition or a resource.
pub(crate) fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}

/// Lists `dir` to `depth`, without clutter.
pub(crate) fn list(dir: &Utf8Path, depth: usize) -> Tree {
    list_where(dir, depth, |name, _| !is_clutter(name))
}

/// Lists what `keep` picks by name and kind. A folder that it does not pick is not entered.
pub(crate) fn list_where(dir: &Utf8Path, depth: usize, keep: fn(&str, FileType) -> bool) -> Tree {
    let (mut tree, complete) = walk(dir, depth, keep);
    if !complete {
        // The walk goes depth first, so one huge folder may have hidden its neighbours.
        let shallower =
            (1..depth).map(|depth| walk(dir, depth, keep)).take_while(|(_, complete)| *complete);
        tree.entries.extend(shallower.last().into_iter().flat_map(|(tree, _)| tree.entries));
    }
    tree.entries.sort_unstable_by(|a, b| a.relative.cmp(&b.relative));
    tree.entries.dedup_by(|a, b| a.relative == b.relative);
    tree.diagnostics.sort_by(|a, b| a.path().cmp(&b.path()));
    tree.diagnostics.extend((!complete).then(|| entry_limit(dir)));
    tree
}

/// Also says whether it saw every entry.
fn walk(dir: &Utf8Path, depth: usize, keep: fn(&str, FileType) -> bool) -> (Tree, bool) {
    let mut tree = Tree::default();
    if let Err(error) = dir.read_dir() {
        tree.diagnostics.push(file::unreadable(dir, &error));
        return (tree, true);
    }
    let mut walk = ignore::WalkBuilder::new(dir)
        .standard_filters(false)
        .max_depth(Some(depth))
        .filter_entry(move |entry| {
            entry.file_type().is_none_or(|kind| keep(&entry.file_name().to_string_lossy(), kind))
        })
        .build()
        .skip(1);
    for entry in walk.by_ref().take(ROOT_ENTRIES) {
        match entry {
            Ok(entry) => match (Utf8Path::from_path(entry.path()), entry.file_type()) {
                (Some(path), Some(kind)) => {
                    tree.entries.push(Entry {
                        relative: path.strip_prefix(dir).unwrap_or(path).to_owned(),
                        kind,
                    });
                }
                _ => tree.diagnostics.push(links::not_utf8(entry.path())),
            },
            Err(error) => tree.diagnostics.push(describe(&error, dir)),
        }
    }
    (tree, walk.next().is_none())
}

fn describe(error: &ignore::Error, path: &Utf8Path) -> Diagnostic {
    match error {
        ignore::Error::WithPath { path: inner, err } => {
            describe(err, Utf8Path::from_path(inner).unwrap_or(path))
        }
        _ => file::unreadable(path, error.io_error().unwrap_or(&io::ErrorKind::Other.into())),
    }
}
