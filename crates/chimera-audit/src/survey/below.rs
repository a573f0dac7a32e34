//! What lies below a folder that is checked, less what is excluded or ignored.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::misnamed;
use chimera_fs::{Decoded, Entry, FileKind, FileSystem, Tree, Walk, Way, child, path_order};
use chimera_model::limits::FILE_BYTES;
use chimera_model::{Diagnostic, Harness, Manifest, Row, is_skill_file};
use foldhash::HashMap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::exclusion::Excluded;
use super::guess;
use super::tracked::Tracked;

pub(crate) const DEEPEST: usize = 16;
/// Folders that hold other people's files, or generated ones.
pub(crate) const SKIPPED: [&str; 5] = [".git", "node_modules", "target", ".venv", "__pycache__"];
const IGNORE_FILE: &str = ".gitignore";

#[derive(Default)]
pub(super) struct PathsBelow {
    /// The folders and links, and the files whose names say what they are. They are sorted.
    pub(super) paths: Vec<Utf8PathBuf>,
    /// The links among them.
    pub(super) links: Vec<Utf8PathBuf>,
    /// What is excluded or ignored, both as it was reached and as it really lies.
    pub(super) left_out: BTreeSet<Utf8PathBuf>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl PathsBelow {
    /// Lists `top`. If that is a whole repository, its `.gitignore` files apply to what git does not track.
    pub(super) fn of(fs: &dyn FileSystem, top: &Utf8Path, excluded: &Excluded) -> PathsBelow {
        let heeds_ignores = is_repository(fs, top);
        let tracked = LazyCell::new(|| Tracked::of(fs, top));
        let (mut found, mut walk) = (PathsBelow::default(), Walk::new(fs, Way::direct(top)));
        // The `.gitignore` files that apply in each folder that is yet to be listed, outermost first.
        let mut inherited = HashMap::<Utf8PathBuf, Vec<Rc<Gitignore>>>::default();
        let mut entered_though_ignored = BTreeSet::new();
        // Other files do not count towards the limit on entries, but may be left out too.
        let others = Mutex::new(HashMap::<Utf8PathBuf, Vec<String>>::default());
        let others = || others.lock().unwrap_or_else(PoisonError::into_inner);
        let keep = |dir: &Utf8Path, name: &str, kind| {
            let matters = matters(name, kind);
            if !matters {
                others().entry(dir.to_owned()).or_default().push(name.to_owned());
            }
            matters
        };
        while let Some(folders) = walk.next_level(keep) {
            for folder in &folders {
                let dir = folder.way.path();
                let others = others().remove(dir).unwrap_or_default();
                let mut ignores = inherited.remove(dir).unwrap_or_default();
                if heeds_ignores && others.iter().any(|name| name == IGNORE_FILE) {
                    match read_ignores(fs, dir) {
                        Ok(own) => ignores.push(Rc::new(own)),
                        Err(reason) => found.diagnostics.push(reason),
                    }
                }
                let is_in_ignored = entered_though_ignored.remove(dir);
                let is_ignored = |path: &Utf8Path, is_folder| {
                    // The nearest `.gitignore` that has a say decides.
                    let mut verdicts =
                        ignores.iter().rev().map(|file| file.matched(path, is_folder));
                    is_in_ignored
                        || verdicts
                            .find(|verdict| !verdict.is_none())
                            .is_some_and(|verdict| verdict.is_ignore())
                };
                let is_left_out = |path: &Utf8Path, is_folder| {
                    excluded.covers(path, is_folder)
                        || (is_ignored(path, is_folder) && !tracked.has(path))
                };
                let others = others.iter().map(|name| child(dir, name));
                found.left_out.extend(others.filter(|path| is_left_out(path, false)));
                for Entry { name, kind } in &folder.entries {
                    let (path, is_folder) = (child(dir, name), *kind == FileKind::Folder);
                    if is_left_out(&path, is_folder) {
                        let is_skill = is_skill_file(name) && folder.depth > 0;
                        found.left_out.insert(if is_skill { dir.to_owned() } else { path });
                        continue;
                    }
                    if is_folder && folder.depth + 1 < DEEPEST {
                        inherited
                            .extend((!ignores.is_empty()).then(|| (path.clone(), ignores.clone())));
                        entered_though_ignored
                            .extend(is_ignored(&path, true).then(|| path.clone()));
                        walk.enter(folder, Way::direct(&path));
                    }
                    found.add(path, *kind);
                }
            }
        }
        // A plugin's sites have their links resolved.
        if let Some(real) = fs.resolve(top).ok().filter(|real| real != top) {
            let below = found.left_out.iter().filter_map(|path| path.strip_prefix(top).ok());
            found.left_out.extend(Vec::from_iter(below.map(|below| real.join(below))));
        }
        found.paths.sort_unstable_by(|a, b| path_order(a, b));
        found.diagnostics.extend(walk.diagnostics);
        found
    }

    fn add(&mut self, path: Utf8PathBuf, kind: FileKind) {
        self.links.extend((kind == FileKind::Link).then(|| path.clone()));
        self.paths.push(path);
    }

    /// What matters in `tree`, which is a listing of `top`. Nothing is left out.
    pub(super) fn listed(top: &Utf8Path, tree: &Tree) -> PathsBelow {
        let mut found = PathsBelow::default();
        for (path, kind) in &tree.entries {
            if matters(path.file_name().unwrap_or_default(), *kind) {
                found.add(top.join(path), *kind);
            }
        }
        found
    }
}

/// Whether an entry may be a definition by its name alone, or may lead to one.
pub(crate) fn matters(name: &str, kind: FileKind) -> bool {
    match kind {
        FileKind::File => {
            is_skill_file(name)
                || is_settings_name(name)
                || misnamed::stands_out(name)
                || guess::by_name(name).is_some()
                || Manifest::starts_with(name)
        }
        _ => !SKIPPED.contains(&name),
    }
}

/// Whether a project's file called `name` is OpenCode's settings, which may hold definitions.
pub(super) fn is_settings_name(name: &str) -> bool {
    Row::of(Harness::OpenCode).settings.project.contains(&name)
}

/// Whether a listing of `top` would not look into `dir`.
pub(super) fn is_passed_over(dir: &Utf8Path, top: &Utf8Path) -> bool {
    let below = dir.strip_prefix(top).unwrap_or(dir);
    below.iter().any(|name| SKIPPED.contains(&name)) || below.iter().count() >= DEEPEST - 1
}

pub(super) fn is_repository(fs: &dyn FileSystem, dir: &Utf8Path) -> bool {
    fs.kind(&dir.join(".git")).is_some()
}

fn read_ignores(fs: &dyn FileSystem, dir: &Utf8Path) -> Result<Gitignore, Diagnostic> {
    let bytes = fs.read(&dir.join(IGNORE_FILE), FILE_BYTES)?;
    let mut builder = GitignoreBuilder::new(dir);
    for line in Decoded::new(&bytes).as_str().lines() {
        // As in git, a line that is no pattern matches nothing.
        builder.add_line(None, line).ok();
    }
    Ok(builder.build().unwrap_or_else(|_| Gitignore::empty()))
}
