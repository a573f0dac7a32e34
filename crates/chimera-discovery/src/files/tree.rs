//! Bounded, sorted listings of folders, which follow no link.

use std::collections::VecDeque;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{FileKind, FileSystem, unreadable};
use chimera_model::limits::ROOT_ENTRIES;
use chimera_model::{Code, Diagnostic};

use crate::files::links;

/// Whether a file or folder of this name is never a definition or a resource.
pub(crate) fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}

/// Lists the folders below one top, until it has given as many entries as the limit allows.
pub(crate) struct Lister<'a> {
    fs: &'a dyn FileSystem,
    top: &'a Utf8Path,
    /// Absent once the limit has been passed.
    entries_left: Option<usize>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl<'a> Lister<'a> {
    pub(crate) fn new(fs: &'a dyn FileSystem, top: &'a Utf8Path) -> Lister<'a> {
        Lister { fs, top, entries_left: Some(ROOT_ENTRIES), diagnostics: Vec::new() }
    }

    /// The entries of `dir` that `keep` picks, sorted by name.
    pub(crate) fn list(
        &mut self,
        dir: &Utf8Path,
        mut keep: impl FnMut(&str, FileKind) -> bool,
    ) -> Vec<(String, FileKind)> {
        let Some(left) = self.entries_left else { return Vec::new() };
        let (mut entries, mut problems) = (Vec::new(), Vec::new());
        let listing = self.fs.entries(dir).map_err(|error| problems.push(unreadable(dir, &error)));
        let mut listing = listing.into_iter().flatten();
        for entry in listing.by_ref().take(ROOT_ENTRIES) {
            match entry.map(|(name, kind)| (name.into_string(), kind)) {
                Ok((Ok(name), kind)) if keep(&name, kind) => entries.push((name, kind)),
                Ok((Ok(_), _)) => {}
                Ok((Err(name), _)) => problems.push(links::not_utf8(dir.as_std_path().join(name))),
                Err(error) => problems.push(unreadable(dir, &error)),
            }
        }
        self.entries_left = left.checked_sub(entries.len()).filter(|_| listing.next().is_none());
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        entries.truncate(left);
        problems.sort_by(|a, b| a.path().cmp(&b.path()));
        self.diagnostics.extend(problems);
        if self.entries_left.is_none() {
            let problem = format!(
                "this folder holds more than {ROOT_ENTRIES} entries, and the rest were not searched"
            );
            self.diagnostics.push(Diagnostic::new(Code::EntryLimit, problem).with_path(self.top));
        }
        entries
    }
}

pub(crate) struct Tree {
    /// Paths from the top, sorted.
    pub(crate) entries: Vec<(Utf8PathBuf, FileKind)>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Lists `top` to `depth`, without clutter.
pub(crate) fn list(fs: &dyn FileSystem, top: &Utf8Path, depth: usize) -> Tree {
    list_where(fs, top, depth, |_, name, _| !is_clutter(name))
}

/// Lists what `keep` picks by its folder, name and kind. Other folders are not entered.
///
/// It goes breadth first, so that one huge folder cannot hide its neighbours.
pub(crate) fn list_where(
    fs: &dyn FileSystem,
    top: &Utf8Path,
    depth: usize,
    keep: impl Fn(&Utf8Path, &str, FileKind) -> bool,
) -> Tree {
    let (mut lister, mut entries) = (Lister::new(fs, top), Vec::new());
    let mut queue = VecDeque::from([(top.to_owned(), Utf8PathBuf::new(), 1)]);
    while let Some((dir, relative, level)) = queue.pop_front() {
        for (name, kind) in lister.list(&dir, |name, kind| keep(&dir, name, kind)) {
            if kind == FileKind::Folder && level < depth {
                queue.push_back((dir.join(&name), relative.join(&name), level + 1));
            }
            entries.push((relative.join(name), kind));
        }
    }
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Tree { entries, diagnostics: lister.diagnostics }
}

/// `dir.join(name)`, in one allocation rather than two.
pub(crate) fn child(dir: &Utf8Path, name: &str) -> Utf8PathBuf {
    let mut path = Utf8PathBuf::with_capacity(dir.as_str().len() + 1 + name.len());
    path.push(dir);
    path.push(name);
    path
}
