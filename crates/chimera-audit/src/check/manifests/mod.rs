//! Whether a harness would take a plugin's manifest, hooks and servers, and a marketplace.
//!
//! Loading is lenient, so here each `file` is held to the `rules` of its own `harness`. Those are
//! tables of `shape`s, which the `judge` applies. `marketplace` relates an entry to its plugin, and
//! `scripts` finds what a hook or a server runs.

mod file;
mod harness;
mod judge;
pub(crate) mod loading;
mod marketplace;
mod rules;
mod scripts;
mod shape;
mod user_config;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::PluginFiles;
use chimera_fs::{FileKind, FileSystem, links};
use chimera_model::{Code, Diagnostic, Manifest, Node, Origin, PluginFormat};

use self::file::Reading;
use self::judge::{Fault, Judge, Subject};
use self::rules::Rules;
use self::shape::Outcome;
use crate::survey::Packages;

/// What loading says of a plugin's own files.
const FROM_LOADING: [Code; 4] =
    [Code::PluginFileInvalid, Code::PluginMissing, Code::PluginPathRefused, Code::PluginConflict];
const COMPONENT_FOLDERS: [&str; 4] = ["skills", "commands", "agents", "hooks"];

/// Judges `packages`. Of the files that it reads, its word replaces loading's in `found`.
pub(super) fn lint(fs: &dyn FileSystem, packages: &Packages, found: &mut Vec<Diagnostic>) {
    let origin = &packages.origin;
    let (files, followed, misplaced) = Default::default();
    let mut lint = Lint { fs, origin, files, followed, misplaced };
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
    found.extend(lint.files.into_iter().flat_map(|(path, faults)| distinct(&path, faults)));
    found.extend(lint.misplaced);
}

struct Lint<'a> {
    fs: &'a dyn FileSystem,
    origin: &'a Origin,
    /// Each file that has been read, with what any harness minds there.
    files: BTreeMap<Utf8PathBuf, Vec<Fault>>,
    /// The files that have been held to a format's rules.
    followed: HashSet<(Utf8PathBuf, PluginFormat)>,
    misplaced: Vec<Diagnostic>,
}

impl<'a> Lint<'a> {
    /// Holds the plugin in `dir` to `rules`, and gives its manifest.
    fn plugin(
        &mut self,
        dir: &Utf8Path,
        manifest: Option<Manifest>,
        rules: &'static Rules,
    ) -> Option<Node> {
        let path = manifest.map(|manifest| dir.join(manifest.path));
        let object = path.as_ref().and_then(|path| self.read(path, rules, Outcome::Rejects).object);
        let mut judge = self.judge(rules, Code::ManifestInvalid, dir);
        judge.options = object.as_ref().map(user_config::declared_in);
        judge.named.extend(path.clone().map(|path| (path, &rules.manifest)));
        for (key, usual, shape) in rules.usual_files {
            let is_listed = object.as_ref().is_some_and(|object| object.get(key).is_some());
            let mut usual = usual.iter().map(|path| dir.join(path));
            let usual = usual.find(|path| !links::is_missing(self.fs, path, self.origin));
            let usual = usual.filter(|_| !is_listed || rules.keys_add_files);
            judge.named.extend(usual.map(|path| (path, shape)));
        }
        self.follow(judge);
        if let Some((path, object)) = path.zip(object.as_ref()) {
            self.find_misplaced(&path, object);
        }

        object
    }

    /// Any harness may read a project's files, so they need only be JSON.
    fn project(&mut self, dir: &Utf8Path) {
        let rules = harness::rules(PluginFormat::Claude);
        let paths = rules.usual_files.iter().flat_map(|(_, paths, _)| *paths);
        for path in paths.map(|path| dir.join(path)) {
            if !self.files.contains_key(&path) && !links::is_missing(self.fs, &path, self.origin) {
                let faults = self.read(&path, rules, Outcome::Rejects).locate(Vec::new());
                self.files.insert(path, faults);
            }
        }
    }

    /// Holds each file that `judge` has been given to its shape, and then those that they name.
    fn follow(&mut self, mut judge: Judge<'a>) {
        while let Some((path, shape)) = judge.named.pop() {
            if !self.followed.insert((path.clone(), judge.rules.format)) {
                continue;
            }
            let outcome = shape.outcome().unwrap_or(Outcome::Rejects);
            let mut reading = self.read(&path, judge.rules, outcome);
            if let Some(object) = &reading.object {
                judge.hold(Subject::file(object, outcome), shape);
                judge.scripts(object);
            }
            let faults = reading.locate(std::mem::take(&mut judge.faults));
            self.files.entry(path).or_default().extend(faults);
        }
    }

    fn judge(&self, rules: &'static Rules, code: Code, dir: &Utf8Path) -> Judge<'a> {
        let (dir, faults, named) = (Some(dir.to_owned()), Vec::new(), Vec::new());
        Judge { fs: self.fs, origin: self.origin, rules, code, dir, options: None, faults, named }
    }

    fn read(&self, path: &Utf8Path, rules: &Rules, outcome: Outcome) -> Reading {
        Reading::of(self.fs, path, self.origin, rules, outcome)
    }

    /// Warns of components in a folder such as `.claude-plugin`, unless the manifest lists them there.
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

/// Of the faults that several harnesses share, only the gravest is given.
fn distinct(path: &Utf8Path, mut faults: Vec<Fault>) -> Vec<Diagnostic> {
    faults.sort_by_key(|fault| Reverse(fault.diagnostic.severity()));
    let mut seen = HashSet::new();
    faults.retain(|fault| seen.insert((fault.span.clone(), fault.cause.clone())));
    faults.into_iter().map(|fault| fault.diagnostic.with_path(path)).collect()
}

/// Whether any text in `value` holds `word`.
fn mentions(value: &Node, word: &str) -> bool {
    let items = value.as_list().unwrap_or_default().iter();
    let mut inside = items.chain(value.fields().map(|(_, field)| field));
    value.written().contains(word) || inside.any(|inner| mentions(inner, word))
}
