//! Whether a harness would take a plugin's manifest, hooks and servers, and a marketplace.
//!
//! Loading is lenient, so here each `file` is held to the `rules` of its own `harness`. Those are
//! tables of `shape`s, which the `judge` applies. `marketplace` relates an entry to its plugin, and
//! `scripts` finds what a hook or a server runs.

mod file;
mod harness;
mod judge;
mod marketplace;
mod rules;
mod scripts;
mod shape;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::PluginFiles;
use chimera_fs::{FileKind, FileSystem, links};
use chimera_model::{Code, Diagnostic, Manifest, Node, Origin, PluginFormat};

use self::file::JudgedFile;
use self::judge::{Judge, Subject};
use self::rules::Rules;
use self::shape::{Outcome, Shape};
use crate::survey::Packages;

/// What loading says of a plugin's own files.
const FROM_LOADING: [Code; 4] =
    [Code::PluginFileInvalid, Code::PluginMissing, Code::PluginPathRefused, Code::PluginConflict];
const COMPONENT_FOLDERS: [&str; 4] = ["skills", "commands", "agents", "hooks"];

/// Judges `packages`. Of the files that it reads, its word replaces loading's in `found`.
pub(super) fn lint(fs: &dyn FileSystem, packages: &Packages, found: &mut Vec<Diagnostic>) {
    let origin = &packages.origin;
    let (files, manifests, misplaced) = Default::default();
    let mut lint = Lint { fs, origin, files, manifests, misplaced };
    // A marketplace comes first, since it can change the rules for its plugins.
    for marketplace in &packages.marketplaces {
        lint.marketplace(marketplace);
    }
    for dir in packages.plugins.iter().filter_map(|dir| fs.resolve(dir).ok()) {
        for manifest in PluginFiles::new(fs).manifests_in(&dir, origin) {
            lint.plugin(&dir, Some(manifest), harness::rules(manifest.format));
        }
    }
    for dir in packages.projects.iter().filter_map(|dir| fs.resolve(dir).ok()) {
        lint.project(&dir);
    }

    let real = |path: &Utf8Path| Some(fs.resolve(path.parent()?).ok()?.join(path.file_name()?));
    if let Some(only) = packages.only.as_deref().and_then(real) {
        lint.files.retain(|path, _| *path == only);
        lint.misplaced.clear();
    }
    let is_judged = |path: &Utf8Path| real(path).is_some_and(|real| lint.files.contains_key(&real));
    found.retain(|old| !FROM_LOADING.contains(&old.code()) || !old.path().is_some_and(is_judged));
    found.extend(lint.files.into_iter().flat_map(|(path, file)| file.diagnostics(&path)));
    found.extend(lint.misplaced);
}

struct Lint<'a> {
    fs: &'a dyn FileSystem,
    origin: &'a Origin,
    files: BTreeMap<Utf8PathBuf, JudgedFile>,
    /// The manifest of each plugin that has been held to a format's rules, if it could be read.
    manifests: HashMap<(Utf8PathBuf, PluginFormat), Option<Rc<Node>>>,
    misplaced: Vec<Diagnostic>,
}

impl<'a> Lint<'a> {
    /// Holds the plugin in `dir` to `rules`, unless that has been done, and gives its manifest.
    fn plugin(
        &mut self,
        dir: &Utf8Path,
        manifest: Option<Manifest>,
        rules: &'a Rules,
    ) -> Option<Rc<Node>> {
        let key = (dir.to_owned(), rules.format);
        if let Some(object) = self.manifests.get(&key) {
            return object.clone();
        }
        let path = manifest.map(|manifest| dir.join(manifest.path));
        let object = path.as_ref().and_then(|path| self.hold(path, &rules.manifest, dir, rules));
        for (key, usual, shape) in rules.usual_files {
            let is_listed = object.as_ref().is_some_and(|object| object.get(key).is_some());
            let mut usual = usual.iter().map(|path| dir.join(path));
            let usual = usual.find(|path| !links::is_missing(self.fs, path, self.origin));
            if let Some(path) = usual.filter(|_| !is_listed || rules.keys_add_files) {
                self.hold(&path, shape, dir, rules);
            }
        }
        if let Some((path, object)) = path.zip(object.as_ref()) {
            self.find_misplaced(&path, object);
        }
        self.manifests.insert(key, object.clone());
        object
    }

    /// Any harness may read a project's files, so they need only be JSON.
    fn project(&mut self, dir: &Utf8Path) {
        let rules = harness::rules(PluginFormat::Claude);
        let paths = rules.usual_files.iter().flat_map(|(_, paths, _)| *paths);
        for path in paths.map(|path| dir.join(path)) {
            if !self.files.contains_key(&path) && !links::is_missing(self.fs, &path, self.origin) {
                self.file(&path).open(rules, Outcome::Rejects);
            }
        }
    }

    /// Holds the file at `path` to `shape`, and each file that it names to theirs.
    fn hold(
        &mut self,
        path: &Utf8Path,
        shape: &Shape,
        dir: &Utf8Path,
        rules: &'a Rules,
    ) -> Option<Rc<Node>> {
        let outcome = if let Shape::Else(outcome, _) = shape { *outcome } else { Outcome::Rejects };
        let object = self.file(path).open(rules, outcome)?;
        let mut judge = self.judge(rules, Code::ManifestInvalid, dir);
        judge.hold(Subject::file(&object, outcome), shape);
        judge.scripts(&object);
        self.follow(&mut judge);
        self.file(path).faults.append(&mut judge.faults);
        Some(object)
    }

    /// Judges the files that `judge` has seen named.
    fn follow(&mut self, judge: &mut Judge<'a>) {
        let mut named = std::mem::take(&mut judge.named);
        named.sort_by(|(one, _), (other, _)| one.cmp(other));
        named.dedup_by(|(one, _), (other, _)| one == other);
        for (path, shape) in named {
            self.hold(&path, shape, judge.dir.as_deref().unwrap_or(&path), judge.rules);
        }
    }

    fn judge(&self, rules: &'a Rules, code: Code, dir: &Utf8Path) -> Judge<'a> {
        let (dir, faults, named) = (Some(dir.to_owned()), Vec::new(), Vec::new());
        Judge { fs: self.fs, origin: self.origin, rules, code, dir, faults, named }
    }

    fn file(&mut self, path: &Utf8Path) -> &mut JudgedFile {
        let read = || JudgedFile::read(self.fs, path, self.origin);
        self.files.entry(path.to_owned()).or_insert_with(read)
    }

    /// Warns of the folders of components that lie beside a manifest in its own folder, unless it lists them there.
    fn find_misplaced(&mut self, manifest: &Utf8Path, object: &Node) {
        let own_folder = manifest.parent().and_then(Utf8Path::file_name);
        let Some(own) = own_folder.filter(|own| own.starts_with('.') && own.ends_with("plugin"))
        else {
            return;
        };
        for name in COMPONENT_FOLDERS.into_iter().filter(|name| !mentions(&object[*name], own)) {
            let dir = manifest.with_file_name(name);
            if self.fs.kind(&dir) == Some(FileKind::Folder) {
                let problem = format!("nothing is loaded from a folder in `{own}`");
                let misplaced = Diagnostic::new(Code::FileMisnamed, problem).with_path(&*dir);
                self.misplaced.push(misplaced.with_remedy(format!("move it up, beside `{own}`")));
            }
        }
    }
}

/// Whether any text in `value` holds `word`.
fn mentions(value: &Node, word: &str) -> bool {
    let items = value.as_list().unwrap_or_default().iter();
    let mut inside = items.chain(value.fields().map(|(_, field)| field));
    value.written().contains(word) || inside.any(|inner| mentions(inner, word))
}
