//! The one walk. It gives the entries of folders, and its caller says which of them to enter.
//!
//! It goes breadth first, so that one huge folder cannot use up the limit on entries before its
//! neighbours are seen. A folder behind a link waits until the real ones are done, so that a
//! second way to a folder never renames what is in it.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::limits::ROOT_ENTRIES;
use chimera_model::{Code, Diagnostic};

use crate::file_system::FileSystem;
use crate::metadata::FileKind;
use crate::paths::path_order;
use crate::read::{not_utf8, unreadable};
use crate::way::Way;
use crate::{links, parallel};

/// Links remembered in order to name loops. Loops are survived without them.
const MOST_LINKS: usize = 256;

/// A name in a folder. Its kind is that of the entry itself, with no link followed.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: FileKind,
}

/// A folder that a [`Walk`] has listed.
#[derive(Debug)]
pub struct Folder {
    /// How it was reached.
    pub way: Way,
    /// How far below the top it lies. The top itself has 0.
    pub depth: usize,
    /// What is in it, sorted by name.
    pub entries: Vec<Entry>,
}

/// A bounded walk below one folder, in an order that does not depend on the threads.
///
/// ```
/// use chimera_fs::{FileKind, MemoryFs, Walk, Way};
///
/// let fs = MemoryFs::new().with_file("/top/a/b.md", "").with_file("/top/c.md", "");
/// let (mut walk, mut files) = (Walk::new(&fs, Way::direct("/top")), Vec::new());
/// while let Some(folders) = walk.next_level(|_, _, _| true) {
///     for folder in &folders {
///         for entry in &folder.entries {
///             match entry.kind {
///                 FileKind::Folder => walk.enter(folder, folder.way.child(&entry.name)),
///                 _ => files.push(entry.name.clone()),
///             }
///         }
///     }
/// }
/// assert_eq!(files, ["c.md", "b.md"]);
/// ```
pub struct Walk<'a> {
    fs: &'a dyn FileSystem,
    top: Utf8PathBuf,
    /// Absent once the limit has been passed.
    entries_left: Option<usize>,
    waiting: Vec<Folder>,
    behind_links: Vec<Folder>,
    visited: HashSet<Box<str>, foldhash::fast::RandomState>,
    is_new: &'a dyn Fn(&Utf8Path) -> bool,
    /// Each link to a folder so far: the real folder that it lies in, and where it leads.
    links: Vec<(Utf8PathBuf, Utf8PathBuf)>,
    /// What kept entries from being listed. The caller adds its own, so that all are in order.
    pub diagnostics: Vec<Diagnostic>,
}

/// One folder's entries, before the limit on all of them is applied.
struct Listed {
    entries: Vec<Entry>,
    problems: Vec<Diagnostic>,
    is_whole: bool,
}

impl<'a> Walk<'a> {
    /// A walk whose first level is `top` alone.
    pub fn new(fs: &'a dyn FileSystem, top: Way) -> Walk<'a> {
        Walk {
            fs,
            top: top.path().to_owned(),
            entries_left: Some(ROOT_ENTRIES),
            visited: [top.real().as_str().into()].into_iter().collect(),
            waiting: vec![Folder { way: top, depth: 0, entries: Vec::new() }],
            behind_links: Vec::new(),
            is_new: &|_| true,
            links: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    /// Passes over a linked folder unless `is_new` says that no other walk has had it.
    #[must_use]
    pub fn sharing_links(self, is_new: &'a dyn Fn(&Utf8Path) -> bool) -> Walk<'a> {
        Walk { is_new, ..self }
    }

    /// Lists the folders that have been entered since the last call.
    ///
    /// `keep` picks entries by their folder, name and kind. Only those count towards the limit.
    pub fn next_level(
        &mut self,
        keep: impl Fn(&Utf8Path, &str, FileKind) -> bool + Sync,
    ) -> Option<Vec<Folder>> {
        let mut left = self.entries_left?;
        let mut level = std::mem::take(&mut self.waiting);
        if level.is_empty() {
            level = std::mem::take(&mut self.behind_links);
            level.retain(|folder| self.visit(&folder.way) && (self.is_new)(folder.way.real()));
        }
        if level.is_empty() {
            return None;
        }

        // Threads stop soon after the limit. Exactly where it lies is decided in order below.
        let (fs, taken) = (self.fs, AtomicUsize::new(0));
        let has_room = || taken.load(Ordering::Relaxed) <= left;
        let listings = parallel::map_while(&level, has_room, |folder| {
            let listed = list_folder(fs, &folder.way, &keep);
            taken.fetch_add(listed.entries.len(), Ordering::Relaxed);
            listed
        });
        for (index, Listed { mut entries, problems, is_whole }) in listings.into_iter().enumerate()
        {
            self.diagnostics.extend(problems);
            self.entries_left = left.checked_sub(entries.len()).filter(|_| is_whole);
            entries.truncate(left);
            left -= entries.len();
            level[index].entries = entries;
            if self.entries_left.is_none() {
                let problem = format!(
                    "this folder holds more than {ROOT_ENTRIES} entries, and the rest were not searched"
                );
                self.diagnostics
                    .push(Diagnostic::new(Code::EntryLimit, problem).with_path(&*self.top));
                level.truncate(index + 1);
                break;
            }
        }
        Some(level)
    }

    /// Has a later level list the folder at `way`, which is an entry of `parent`.
    ///
    /// No folder is listed twice, and a link that makes a loop is reported.
    pub fn enter(&mut self, parent: &Folder, way: Way) {
        let is_link = way.real().parent() != Some(parent.way.real())
            || way.real().file_name() != way.path().file_name();
        let folder = Folder { way, depth: parent.depth + 1, entries: Vec::new() };
        if !is_link {
            if self.visit(&folder.way) {
                self.waiting.push(folder);
            }
        } else if self.leads_back(folder.way.real(), parent.way.real()) {
            self.diagnostics.push(links::cycle(folder.way.path(), folder.way.real().as_str()));
        } else {
            if self.links.len() < MOST_LINKS {
                self.links.push((parent.way.real().to_owned(), folder.way.real().to_owned()));
            }
            self.behind_links.push(folder);
        }
    }

    fn visit(&mut self, folder: &Way) -> bool {
        self.visited.insert(folder.real().as_str().into())
    }

    /// Whether the walk would come from `target` to `parent`, by folders and the links so far.
    fn leads_back(&self, target: &Utf8Path, parent: &Utf8Path) -> bool {
        let mut reached = vec![target];
        let mut unused: Vec<_> = self.links.iter().collect();
        while let Some(dir) = reached.pop() {
            if parent.starts_with(dir) {
                return true;
            }
            let onward = unused.extract_if(.., |(from, _)| from.starts_with(dir));
            reached.extend(onward.map(|(_, to)| to.as_path()));
        }
        false
    }
}

impl std::fmt::Debug for Walk<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Walk").field("top", &self.top).finish_non_exhaustive()
    }
}

fn list_folder(
    fs: &dyn FileSystem,
    folder: &Way,
    keep: impl Fn(&Utf8Path, &str, FileKind) -> bool,
) -> Listed {
    let dir = folder.path();
    let (mut entries, mut problems) = (Vec::new(), Vec::new());
    // A path through a text link can name a folder, but cannot open it.
    let mut listing = match fs.entries(folder.real()) {
        Ok(listing) => listing,
        Err(error) => {
            let mut problem = unreadable(dir, &error);
            if fs.kind(folder.real()) == Some(FileKind::File) {
                problem = problem
                    .with_problem("it is a file, where a folder is searched")
                    .with_remedy("give the folder that holds it, or move the file away");
            }
            return Listed { entries, problems: vec![problem], is_whole: true };
        }
    };
    for entry in listing.by_ref().take(ROOT_ENTRIES) {
        match entry.map(|(name, kind)| (name.into_string(), kind)) {
            Ok((Ok(name), kind)) if keep(dir, &name, kind) => entries.push(Entry { name, kind }),
            Ok((Ok(_), _)) => {}
            Ok((Err(name), _)) => problems.push(not_utf8(dir.as_std_path().join(name))),
            Err(error) => problems.push(unreadable(dir, &error)),
        }
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    problems.sort_by(|a, b| a.path().cmp(&b.path()));
    Listed { entries, problems, is_whole: listing.next().is_none() }
}

/// What [`list`] found.
#[derive(Debug, Default)]
pub struct Tree {
    /// Paths from the top, sorted.
    pub entries: Vec<(Utf8PathBuf, FileKind)>,
    /// What kept others from being listed.
    pub diagnostics: Vec<Diagnostic>,
}

/// Walks `top` down to entries that are `depth` deep, entering each folder that `keep` picks.
///
/// It follows no link.
pub fn list(
    fs: &dyn FileSystem,
    top: &Utf8Path,
    depth: usize,
    keep: impl Fn(&Utf8Path, &str, FileKind) -> bool + Sync,
) -> Tree {
    let (mut walk, mut entries) = (Walk::new(fs, Way::direct(top)), Vec::new());
    while let Some(folders) = walk.next_level(&keep) {
        for folder in &folders {
            let relative = folder.way.path().strip_prefix(top).unwrap_or(top);
            for Entry { name, kind } in &folder.entries {
                if *kind == FileKind::Folder && folder.depth + 1 < depth {
                    walk.enter(folder, folder.way.child(name));
                }
                entries.push((relative.join(name), *kind));
            }
        }
    }
    entries.sort_unstable_by(|a, b| path_order(&a.0, &b.0));
    Tree { entries, diagnostics: walk.diagnostics }
}
