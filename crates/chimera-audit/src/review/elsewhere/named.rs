//! The files that a hook, a server or a setting names, and those that they may load in turn.
//!
//! Any word that is the path of a file counts, from any folder that it could start in.

use std::collections::BTreeSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::document;
use chimera_fs::{Decoded, FileKind, join_plainly, links, list};
use chimera_model::limits::{FILE_BYTES, REVIEW_FILES};
use chimera_model::{Ask, AskKind, Origin};

use super::path_words::{self, Words};
use super::search::{Base, Lead, Search, Treatment};
use crate::review::content::has_script_extension;
use crate::review::keys::Role;
use crate::review::known::KNOWN;
use crate::survey::{DEEPEST, SKIPPED};
use crate::view::Named;

const PACKAGE_FILE: &str = "package.json";
/// The programs that take what they run from a file that no argument names.
const RECIPES: [(&[&str], &str); 3] = [
    (&["npm", "pnpm", "yarn", "bun"], PACKAGE_FILE),
    (&["make"], "Makefile"),
    (&["just"], "justfile"),
];
/// The programs that run a file in a folder if they are given the folder.
const ENTRY_POINTS: [(&[&str], &[&str]); 3] = [
    (&["node", "bun", "tsx"], &["index.js", "index.ts"]),
    (&["python", "python3"], &["__main__.py"]),
    (&["go"], &["main.go"]),
];
/// A command may change to a folder that it names, but not to many.
const MOST_STARTS: usize = 8;
/// How deep the scripts of a package are taken to run one another.
const SCRIPT_NESTING: usize = 8;

/// A file with no extension can be run or sourced, whatever its first line.
fn may_be_script(file: &Utf8Path) -> bool {
    let is_plain = |name: &str| !name.contains('.') && !KNOWN.is_harmless_name(name);
    has_script_extension(file) || file.file_name().is_some_and(is_plain)
}

impl Search<'_> {
    /// Has each file that `text` names reviewed, and gives them. `text` is a value in the file at `path`.
    pub(super) fn named_in(
        &mut self,
        text: &str,
        role: Role,
        path: &Utf8Path,
        base: &Base,
    ) -> Vec<Named> {
        let (files, folders) = self.paths_in(text, path, base);
        let mut leads = self.leads_of(files, text, &folders, base);
        if role == Role::Loads {
            leads.extend(folders.into_iter().map(Lead::All));
        }
        let follow = |lead| {
            let treatment =
                if matches!(lead, Lead::All(_)) { Treatment::Reached } else { Treatment::Named };
            self.follow_lead(lead, treatment, base)
        };
        leads.into_iter().map(follow).collect()
    }

    /// The same for the scripts that the definition at `origin` runs by its `asks`.
    pub(in crate::review) fn run_by(&mut self, origin: &Origin, asks: &[Ask]) -> Vec<Named> {
        use AskKind::{Hook, McpServer, Program, ShellSnippet};
        let running = asks
            .iter()
            .filter(|ask| matches!(ask.kind(), Hook | McpServer | Program | ShellSnippet));
        let text = Vec::from_iter(running.map(Ask::detail)).join("\n");
        if text.is_empty() {
            return Vec::new();
        }
        let Some(base) = self.base_of(origin) else { return Vec::new() };
        let (mut files, folders) = self.paths_in(&text, origin.path().unwrap_or(&base.dir), &base);
        // A snippet often only prints a file of the project.
        files.retain(|file| may_be_script(file));
        let leads = self.leads_of(files, &text, &folders, &base).into_iter();
        leads.map(|lead| self.follow_lead(lead, Treatment::Reached, &base)).collect()
    }

    /// Has the scripts reviewed that `programs` name, which a harness runs because of where they are.
    pub(super) fn loaded_by(&mut self, programs: &[Utf8PathBuf], base: &Base) {
        let mut scripts = BTreeSet::new();
        for program in programs {
            scripts.extend(self.scripts_in(program, base).iter().cloned());
        }
        self.follow_lead(Lead::Chain(scripts), Treatment::Reached, base);
    }

    /// The plugin or project folder that a definition's commands start in. One in the home has none.
    fn base_of(&self, origin: &Origin) -> Option<Base> {
        if let Some(plugin) = origin.plugin() {
            return self.plugins.get(plugin.dir()).cloned();
        }
        let top = origin.boundary()?;
        let inside = origin.path()?.ancestors().take_while(|dir| dir.starts_with(top));
        let mut folders =
            inside.filter(|dir| dir.file_name().is_some_and(|name| KNOWN.is_harness_folder(name)));
        let dir = folders.next().and_then(Utf8Path::parent).unwrap_or(top);
        Some(Base { dir: dir.to_owned(), origin: self.layout.repository_origin(dir) })
    }

    /// The files and the folders that `text`, which is in the file at `path`, names.
    fn paths_in(
        &mut self,
        text: &str,
        path: &Utf8Path,
        base: &Base,
    ) -> (BTreeSet<Utf8PathBuf>, Vec<Utf8PathBuf>) {
        let mut words = path_words::in_command(text);
        let mut starts = BTreeSet::from([base.dir.clone()]);
        starts.extend(path.parent().filter(|dir| dir.starts_with(&base.dir)).map(Into::into));
        if !base.is_plugin() {
            starts.insert(self.layout.top.clone());
        }
        // A pattern such as `hooks.d/*.sh` names its folder.
        words.extend(Vec::from_iter(
            words.iter().filter_map(|word| Some(word.split_once("/*")?.0.to_owned())),
        ));
        let folders = self.existing(&words, &starts, base, FileKind::Folder);
        let folders = Vec::from_iter(folders.into_iter().filter(|dir| !path.starts_with(dir)));
        starts.extend(folders.iter().take(MOST_STARTS).cloned());

        let uses =
            |words: &Words, programs: &[&str]| programs.iter().any(|name| words.contains(*name));
        for (programs, file) in RECIPES {
            if uses(&words, programs) {
                words.insert(file.to_owned());
            }
        }
        if words.contains(PACKAGE_FILE) {
            starts.iter().for_each(|dir| self.add_package_scripts(dir, &mut words, base));
        }
        let mut files = self.existing(&words, &starts, base, FileKind::File);
        let entry_points = ENTRY_POINTS.iter().filter(|(programs, _)| uses(&words, programs));
        let names = entry_points.flat_map(|(_, names)| names.iter().map(|name| name.to_string()));
        let within = folders.iter().take(MOST_STARTS).cloned().collect();
        files.extend(self.existing(&names.collect(), &within, base, FileKind::File));
        (files, folders)
    }

    /// Adds the words of each script of the package in `dir` that is among `words`, or comes to be.
    fn add_package_scripts(&self, dir: &Utf8Path, words: &mut Words, base: &Base) {
        let package =
            document::read(self.layout.fs, &dir.join(PACKAGE_FILE), &base.origin, &mut Vec::new());
        let package = package.unwrap_or_default();
        let mut waiting = Vec::from_iter(package["scripts"].fields());
        for _ in 0..SCRIPT_NESTING {
            // A `:` ends a word, so each part of a name such as `lint:fix` is one.
            let is_run = |name: &str| name.split(':').all(|part| words.contains(part));
            let own = |name: &'_ str| {
                is_run(name)
                    || ["pre", "post"]
                        .iter()
                        .filter_map(|start| name.strip_prefix(start))
                        .any(is_run)
            };
            let run = Vec::from_iter(waiting.extract_if(.., |(name, _)| own(name)));
            words.extend(
                run.iter().flat_map(|(_, command)| path_words::in_command(command.written())),
            );
        }
    }

    /// What `files` bring in. `text` names them, and the `folders` too.
    fn leads_of(
        &self,
        files: BTreeSet<Utf8PathBuf>,
        text: &str,
        folders: &[Utf8PathBuf],
        base: &Base,
    ) -> BTreeSet<Lead> {
        // A script may load those beside it, but a folder above the settings holds everything.
        let beside =
            files.iter().filter(|file| may_be_script(file)).filter_map(|file| file.parent());
        let is_globbed = |dir: &&Utf8Path| {
            dir.file_name().is_some_and(|name| text.contains(&format!("{name}/*")))
        };
        let globbed = folders.iter().take(MOST_STARTS).map(Utf8PathBuf::as_path).filter(is_globbed);
        let dirs = beside.chain(globbed).filter(|dir| !base.dir.starts_with(dir));
        let mut leads = BTreeSet::from_iter(dirs.map(|dir| Lead::Scripts(dir.to_owned())));
        if !files.is_empty() {
            leads.insert(Lead::Chain(files));
        }
        leads
    }

    /// What `words` name from each of `starts`, where that is of `kind` and within bounds.
    fn existing(
        &mut self,
        words: &Words,
        starts: &BTreeSet<Utf8PathBuf>,
        base: &Base,
        kind: FileKind,
    ) -> BTreeSet<Utf8PathBuf> {
        if !self.has_room_for(starts.len() * words.len(), &base.dir, base) {
            return BTreeSet::new();
        }
        let boundary = base.origin.boundary().unwrap_or(&base.dir);
        let is_inside = |path: &Utf8PathBuf| {
            path.strip_prefix(boundary).is_ok_and(|below| !links::is_in_git(below))
        };
        let paths =
            starts.iter().flat_map(|start| words.iter().map(|word| join_plainly(start, word)));
        paths.filter(is_inside).filter(|path| self.layout.fs.kind(path) == Some(kind)).collect()
    }

    /// Has all that `lead` brings in reviewed, for the reason in `treatment`.
    fn follow_lead(&mut self, lead: Lead, treatment: Treatment, base: &Base) -> Named {
        let key = (lead, base.dir.clone(), treatment);
        if let Some(known) = self.leads.get(&key) {
            return Arc::clone(known);
        }
        let files = match &key.0 {
            Lead::Chain(first) => self.chain(first, base),
            Lead::All(dir) => self.files_below(dir, base),
            Lead::Scripts(dir) => {
                let mut files = self.files_below(dir, base);
                files.retain(|file| may_be_script(file));
                // So large a folder is a whole program's source, of which the chain has what is used.
                if files.len() > REVIEW_FILES { Vec::new() } else { files }
            }
        };
        for file in &files {
            self.treat(file, key.2.clone(), &base.origin);
        }
        Arc::clone(self.leads.entry(key).or_insert(files.into()))
    }

    /// The `first` files, and each script that one of those names, or one of these.
    fn chain(&mut self, first: &BTreeSet<Utf8PathBuf>, base: &Base) -> Vec<Utf8PathBuf> {
        let mut files = first.clone();
        let mut waiting = Vec::from_iter(first.iter().filter(|file| may_be_script(file)).cloned());
        while let Some(file) = waiting.pop() {
            let named = self.scripts_in(&file, base);
            waiting.extend(named.iter().filter(|file| files.insert((*file).clone())).cloned());
        }
        if self.has_room_for(files.len(), &base.dir, base) {
            Vec::from_iter(files)
        } else {
            Vec::new()
        }
    }

    /// The scripts that the text of `file` names.
    fn scripts_in(&mut self, file: &Utf8Path, base: &Base) -> Named {
        let key = (file.to_owned(), base.dir.clone());
        if let Some(known) = self.mentions.get(&key) {
            return Arc::clone(known);
        }
        let real = links::resolve(self.layout.fs, file, &base.origin);
        let bytes = real.and_then(|real| self.texts.read(&real, FILE_BYTES)).unwrap_or_default();
        let words = path_words::in_script(Decoded::new(&bytes).as_str());
        let starts = [file.parent().unwrap_or(&base.dir).to_owned(), base.dir.clone()];
        let named = self.existing(&words, &starts.into(), base, FileKind::File).into_iter();
        Arc::clone(
            self.mentions.entry(key).or_insert(named.filter(|file| may_be_script(file)).collect()),
        )
    }

    fn files_below(&mut self, dir: &Utf8Path, base: &Base) -> Vec<Utf8PathBuf> {
        let Ok(real) = links::resolve(self.layout.fs, dir, &base.origin) else { return Vec::new() };
        // Python runs a planted `.pyc` in place of its source.
        let is_entered = |name: &str| !SKIPPED.contains(&name) || name == "__pycache__";
        let tree = list(self.layout.fs, &real, DEEPEST, |_, name, _| is_entered(name));
        if let Some(why) = tree.diagnostics.first() {
            self.file_of(dir, base).refuse(why.problem());
        }
        if !self.has_room_for(tree.entries.len(), dir, base) {
            return Vec::new();
        }
        let files = tree.entries.into_iter().filter(|(_, kind)| *kind != FileKind::Folder);
        files.map(|(below, _)| dir.join(below)).collect()
    }
}
