//! Which folders below the project count as its own, such as a monorepo's packages.

use std::collections::{BTreeMap, HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, FileKind, Walk, Way, is_clutter};
use chimera_model::limits::{FILE_BYTES, ROOT_ENTRIES};
use chimera_model::{Code, Diagnostic};

use super::layout::{Layout, NestedFolder};
use super::patterns::{Case, Patterns};

/// How far below the project a nested folder may lie.
const DEEPEST: usize = 16;

/// The project's folders that are touched, and then the rest of those that are `foreseen`.
pub(crate) fn folders(layout: &Layout<'_>, foreseen: &[Utf8PathBuf]) -> Vec<NestedFolder> {
    // All that lies in the home is not one project.
    if layout.own_top().is_none() {
        return Vec::new();
    }
    let (mut border, mut nested) = (Border::new(layout), Vec::new());
    let mut inside = HashSet::from([layout.project.as_path()]);
    // A folder sorts before all that it holds.
    for dir in layout.touched.iter().flat_map(BTreeMap::keys) {
        if dir.parent().is_some_and(|parent| inside.contains(parent))
            && layout.fs.metadata(dir).is_ok_and(|metadata| metadata.kind() == FileKind::Folder)
            && border.admits(dir)
        {
            inside.insert(dir);
            nested.push((dir, true));
        }
    }
    let untouched = foreseen.iter().filter(|dir| !inside.contains(dir.as_path()));
    nested.extend(untouched.map(|dir| (dir, false)));
    let folder = |(dir, is_touched): (&Utf8PathBuf, bool)| {
        Some(NestedFolder { dir: dir.strip_prefix(&layout.project).ok()?.to_owned(), is_touched })
    };
    nested.into_iter().filter_map(folder).collect()
}

/// Searches the project for the folders that hold one of `markers`, such as `.claude`.
///
/// The warning says that it has stopped short.
pub(crate) fn search(
    layout: &Layout<'_>,
    markers: &HashSet<&str>,
) -> (Vec<Utf8PathBuf>, Option<Diagnostic>) {
    let mut found = Vec::new();
    if layout.own_top().is_none() {
        return (found, None);
    }
    let mut border = Border::new(layout);
    let mut walk = Walk::new(layout.fs, Way::direct(&layout.project));
    let matters = |_: &Utf8Path, name: &str, kind| {
        markers.contains(name) || (kind == FileKind::Folder && !is_clutter(name))
    };
    while let Some(folders) = walk.next_level(matters) {
        for folder in &folders {
            if folder.depth > 0 && folder.entries.iter().any(|entry| markers.contains(&*entry.name))
            {
                found.push(folder.way.path().to_owned());
            }
            for entry in folder.entries.iter().filter(|entry| entry.kind == FileKind::Folder) {
                let way = folder.way.child(&entry.name);
                if border.admits(way.path()) {
                    walk.enter(folder, way);
                }
            }
        }
    }
    let limit = walk.diagnostics.into_iter().find(|problem| problem.code() == Code::EntryLimit);
    let problem = format!("the search for nested definitions stopped after {ROOT_ENTRIES} folders");
    let remedy = "say which files are touched, or have git ignore the folders that are generated";
    (found, limit.map(|limit| limit.with_problem(problem).with_remedy(remedy)))
}

/// Where the project's own files end, and those of its dependencies and tools begin.
struct Border<'a> {
    layout: &'a Layout<'a>,
    /// The `.gitignore` of each folder that has been asked about.
    ignores: HashMap<Utf8PathBuf, Option<Patterns>>,
}

impl<'a> Border<'a> {
    fn new(layout: &'a Layout<'a>) -> Border<'a> {
        Border { layout, ignores: HashMap::new() }
    }

    /// Whether the real folder `dir` is the project's own, given that its parent is.
    fn admits(&mut self, dir: &Utf8Path) -> bool {
        let Layout { fs, project, .. } = self.layout;
        dir.strip_prefix(project).is_ok_and(|below| below.iter().count() <= DEEPEST)
            && !dir.file_name().is_some_and(is_clutter)
            && !self.is_ignored(dir)
            && fs.metadata(&dir.join(".git")).is_err()
    }

    /// The nearest `.gitignore` that has a say decides.
    fn is_ignored(&mut self, dir: &Utf8Path) -> bool {
        let layout = self.layout;
        let mut above = dir.ancestors().skip(1).take_while(|above| above.starts_with(&layout.top));
        let verdict = above.find_map(|above| {
            let ignores =
                self.ignores.entry(above.to_owned()).or_insert_with(|| ignores_in(above, layout));
            ignores.as_ref()?.verdict(dir.strip_prefix(above).ok()?, FileKind::Folder)
        });
        verdict == Some(true)
    }
}

/// As in git, a file that is a link or cannot be read ignores nothing.
fn ignores_in(dir: &Utf8Path, layout: &Layout<'_>) -> Option<Patterns> {
    let path = dir.join(".gitignore");
    layout.fs.metadata(&path).ok().filter(|metadata| metadata.kind() == FileKind::File)?;
    let bytes = layout.fs.read(&path, FILE_BYTES).ok()?;
    Some(Patterns::new(Decoded::new(&bytes).as_str().lines(), Case::Matters))
}
