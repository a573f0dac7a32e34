//! The files that a hook, a server or a setting names, and those that they may load in turn.
//!
//! No shell is parsed. Any word that is the path of a file counts, from any folder that it could
//! start in, so that a mistake costs one needless approval and hides nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, FileKind, join_plainly, links, list};
use chimera_model::Node;
use chimera_model::limits::{FILE_BYTES, REVIEW_FILES};

use super::reviewed_file::Named;
use super::search::{Base, Reach, Search, Treatment};
use crate::review::content::{has_script_extension, is_script};
use crate::review::keys::Role;
use crate::survey::{DEEPEST, SKIPPED};

/// The programs that take what they run from a file that no argument names.
const RUNNERS: [(&[&str], &str); 3] = [
    (&["npm", "pnpm", "yarn", "bun"], "package.json"),
    (&["make"], "Makefile"),
    (&["just"], "justfile"),
];
/// A command may change to a folder that it names, but not to many.
const MOST_STARTS: usize = 8;
/// No path is longer.
const PATH_BYTES: usize = 1024;
/// What a lookup takes from the budget of bytes.
const LOOKUP_COST: u64 = 256;

/// `written` without a variable at its start, such as `${CLAUDE_PLUGIN_ROOT}/`.
pub(super) fn without_variable(written: &str) -> &str {
    written
        .split_once('/')
        .filter(|(first, _)| first.starts_with('$'))
        .map_or(written, |(_, rest)| rest)
}

/// Each piece of `text` that could be a relative path.
fn words(text: &str) -> BTreeSet<String> {
    let text = text.replace("${/}", "/").replace("${pathSeparator}", "/").replace("\\ ", "\0");
    let text = text.replace('\\', "/");
    let is_mark = |c: char| "\"'`;|&<>(){}[]=,:$%!\n\t".contains(c);
    // A path in quotes may have spaces.
    let pieces = text.split(is_mark).flat_map(|piece| piece.split(' ').chain([piece.trim()]));
    let mut words = BTreeSet::new();
    for piece in pieces.filter(|piece| piece.len() <= PATH_BYTES) {
        let piece = piece.replace('\0', " ");
        // What comes before the first slash may be a variable.
        let after_variable = piece.split_once('/').map(|(_, rest)| rest);
        let paths = [&piece[..]].into_iter().chain(after_variable);
        words.extend(paths.map(|path| path.trim_matches('/').to_owned()));
    }
    words.remove("");
    words
}

fn texts<'n>(value: &'n Node, all: &mut Vec<&'n str>) {
    all.extend(value.as_text());
    for inner in value.as_list().into_iter().flatten().chain(value.fields().map(|field| field.1)) {
        texts(inner, all);
    }
}

impl Search<'_> {
    /// Has each file that `value` names reviewed, and gives them. `value` is in the file at `path`.
    pub(super) fn named_in(
        &mut self,
        value: &Node,
        role: Role,
        path: &Utf8Path,
        base: &Base,
    ) -> Vec<Named> {
        let mut all = Vec::new();
        texts(value, &mut all);
        let mut words = words(&all.join("\n"));
        for (programs, file) in RUNNERS {
            words.extend(
                programs.iter().any(|program| words.contains(*program)).then(|| file.into()),
            );
        }
        if words.contains("-m") {
            let modules = words.iter().map(|word| word.replace('.', "/"));
            words.extend(Vec::from_iter(
                modules.flat_map(|to| [format!("{to}.py"), to + "/__main__.py"]),
            ));
        }

        let mut starts = vec![base.dir.clone()];
        starts.extend(path.parent().filter(|dir| dir.starts_with(&base.dir)).map(Into::into));
        starts.extend((!base.is_plugin()).then(|| self.layout.top.clone()));
        let folders = self.existing(&words, &starts, base, FileKind::Folder);
        let folders = Vec::from_iter(folders.into_iter().filter(|dir| !path.starts_with(dir)));
        starts.extend(folders.iter().take(MOST_STARTS).cloned());

        let mut leads = BTreeSet::new();
        for file in self.existing(&words, &starts, base, FileKind::File) {
            // A script may load those beside it, but a folder above the settings holds everything.
            let folder = file
                .parent()
                .filter(|dir| !base.dir.starts_with(dir) && self.is_script(&file, base));
            leads.extend(folder.map(|dir| (dir.to_owned(), Reach::Scripts)));
            leads.insert((file, Reach::Chain));
        }
        leads.extend(
            folders.into_iter().filter(|_| role == Role::Loads).map(|dir| (dir, Reach::All)),
        );
        leads.into_iter().map(|(path, reach)| self.led_to(path, reach, base)).collect()
    }

    /// What `words` name from each of `starts`, where that is of `kind` and within bounds.
    fn existing(
        &mut self,
        words: &BTreeSet<String>,
        starts: &[Utf8PathBuf],
        base: &Base,
        kind: FileKind,
    ) -> BTreeSet<Utf8PathBuf> {
        let boundary = base.origin.boundary().unwrap_or(&base.dir);
        let is_inside = |path: &Utf8PathBuf| {
            path.strip_prefix(boundary).is_ok_and(|below| !links::is_in_git(below))
        };
        let starts = BTreeSet::from_iter(starts);
        if let Err(why) = self.spend(LOOKUP_COST * (starts.len() * words.len()) as u64) {
            self.file_of(&base.dir, base).refuse(&why);
            return BTreeSet::new();
        }
        let paths =
            starts.into_iter().flat_map(|start| words.iter().map(|word| join_plainly(start, word)));
        paths.filter(is_inside).filter(|path| self.layout.fs.kind(path) == Some(kind)).collect()
    }

    fn bytes_of(&self, file: &Utf8Path, base: &Base) -> Option<Arc<Vec<u8>>> {
        self.texts.read(&links::resolve(self.layout.fs, file, &base.origin).ok()?, FILE_BYTES).ok()
    }

    fn is_script(&self, file: &Utf8Path, base: &Base) -> bool {
        has_script_extension(file)
            || file.extension().is_none()
                && self.bytes_of(file, base).is_some_and(|bytes| is_script(file, &bytes))
    }

    fn led_to(&mut self, path: Utf8PathBuf, reach: Reach, base: &Base) -> Named {
        let key = (path, base.dir.clone(), reach);
        if let Some(known) = self.named.get(&key) {
            return Arc::clone(known);
        }
        let mut files = match reach {
            Reach::Chain => self.chain(&key.0, base),
            Reach::Scripts | Reach::All => self.below(&key.0, reach, base),
        };
        if files.len() > REVIEW_FILES {
            files.truncate(REVIEW_FILES);
            self.file_of(&key.0, base).refuse(&format!("it leads to over {REVIEW_FILES} files"));
        }
        for file in &files {
            self.treat(file, Treatment::Named, &base.origin);
        }
        Arc::clone(self.named.entry(key).or_insert(files.into()))
    }

    /// `first`, and each script that it or one of those names.
    fn chain(&mut self, first: &Utf8Path, base: &Base) -> Vec<Utf8PathBuf> {
        let mut files = vec![first.to_owned()];
        // Such a file names all of a project's scripts, which between them load all of its code.
        if RUNNERS.iter().any(|(_, name)| first.ends_with(name)) {
            files.extend(self.scripts_in(first, base));
            return files;
        }
        let (mut seen, mut next) =
            (BTreeSet::from_iter(files.clone()), usize::from(!self.is_script(first, base)));
        while let Some(file) = files.get(next).filter(|_| files.len() <= REVIEW_FILES).cloned() {
            files.extend(
                self.scripts_in(&file, base)
                    .into_iter()
                    .filter(|script| seen.insert(script.clone())),
            );
            next += 1;
        }
        files
    }

    /// The scripts that the text of `file` names.
    fn scripts_in(&mut self, file: &Utf8Path, base: &Base) -> Vec<Utf8PathBuf> {
        let Some(bytes) = self.bytes_of(file, base) else { return Vec::new() };
        let mut words = words(Decoded::new(&bytes).as_str());
        words.retain(|word| word.contains('/') || has_script_extension(word.as_str().into()));
        // JavaScript leaves the ending out of an import.
        let imports = words
            .iter()
            .filter(|word| word.starts_with('.') && Utf8Path::new(word).extension().is_none());
        words.extend(Vec::from_iter(
            imports.flat_map(|to| [format!("{to}.js"), format!("{to}.ts")]),
        ));
        let starts = [file.parent().unwrap_or(&base.dir).to_owned(), base.dir.clone()];
        let found = self.existing(&words, &starts, base, FileKind::File).into_iter();
        found.filter(|file| self.is_script(file, base)).collect()
    }

    fn below(&mut self, dir: &Utf8Path, reach: Reach, base: &Base) -> Vec<Utf8PathBuf> {
        let Ok(real) = links::resolve(self.layout.fs, dir, &base.origin) else { return Vec::new() };
        // Python runs a planted `.pyc` in place of its source.
        let is_entered = |name: &str| !SKIPPED.contains(&name) || name == "__pycache__";
        let tree = list(self.layout.fs, &real, DEEPEST, |_, name, _| is_entered(name));
        let spent = self.spend(LOOKUP_COST * tree.entries.len() as u64).err();
        if let Some(why) = spent.or(tree.diagnostics.first().map(|why| why.problem().to_owned())) {
            self.file_of(dir, base).refuse(&why);
        }
        let files = tree.entries.into_iter().filter(|(_, kind)| *kind != FileKind::Folder);
        let files = files.map(|(below, _)| dir.join(below));
        files.filter(|file| reach == Reach::All || self.is_script(file, base)).collect()
    }
}
