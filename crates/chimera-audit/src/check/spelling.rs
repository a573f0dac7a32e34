//! How the files in a skill's folder are really spelled.
//!
//! Folders are listed, since macOS and Windows would open `forms.md` when asked for `FORMS.md`.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::FileSystem;
use chimera_model::text;

/// Each mention is compared with each name.
const MOST_NAMES: usize = 1000;

pub(super) struct Spelling<'a> {
    fs: &'a dyn FileSystem,
    dir: &'a Utf8Path,
    listed: HashMap<Utf8PathBuf, Vec<String>>,
}

impl<'a> Spelling<'a> {
    pub(super) fn new(fs: &'a dyn FileSystem, dir: &'a Utf8Path) -> Spelling<'a> {
        Spelling { fs, dir, listed: HashMap::new() }
    }

    /// The file that `path` names if letter case does not count.
    pub(super) fn in_any_case(&mut self, path: &str) -> Option<String> {
        self.find(path, same_letters)
    }

    /// The file that `path` may be a slip for.
    pub(super) fn nearest(&mut self, path: &str) -> Option<String> {
        self.find(path, |part, names| same_letters(part, names).or_else(|| near(part, names)))
    }

    /// Follows `path`, and has `pick` choose a name for each part that is not there as written.
    fn find(&mut self, path: &str, pick: fn(&str, &[String]) -> Option<String>) -> Option<String> {
        let (fs, mut dir, mut found) = (self.fs, self.dir.to_owned(), Vec::new());
        for part in path.split('/') {
            let names = self.listed.entry(dir.clone()).or_insert_with(|| names_in(fs, &dir));
            let is_there = part == ".." || names.iter().any(|name| name == part);
            let name = if is_there { part.to_owned() } else { pick(part, names)? };
            dir.push(&name);
            found.push(name);
        }
        Some(found.join("/"))
    }
}

fn names_in(fs: &dyn FileSystem, dir: &Utf8Path) -> Vec<String> {
    let entries = fs.entries(dir).into_iter().flatten().take(MOST_NAMES);
    let mut names: Vec<_> = entries.filter_map(|entry| entry.ok()?.0.into_string().ok()).collect();
    names.sort_unstable();
    names
}

fn same_letters(part: &str, names: &[String]) -> Option<String> {
    names.iter().find(|name| name.eq_ignore_ascii_case(part)).cloned()
}

/// Extensions are left out, or `a.md` would be near `b.md`, and `a.json` far from `a.yaml`.
fn near(part: &str, names: &[String]) -> Option<String> {
    fn stem(name: &str) -> &str {
        Utf8Path::new(name).file_stem().unwrap_or(name)
    }
    // A folder is no answer for a file.
    let mut alike = names.iter().filter(|name| name.contains('.') == part.contains('.'));
    let nearest = *text::near(stem(part), alike.clone().map(|name| stem(name))).first()?;
    let is_telling = nearest.len() > 2 || nearest == stem(part);
    alike.find(|name| is_telling && stem(name) == nearest).cloned()
}
