//! The ways to write one command that differ only in a `./` before a path.
//!
//! A `./` often changes the meaning: `./git` is not `git`, and to `npm install`, `a/b` is a
//! repository. So it is dropped only from a plain path, and added only to a path that is run.

use std::borrow::Cow;

use super::programs;
use super::syntax::{END, Shell, Word};

/// `words` as they are written, and then in each other spelling, all [`joined`].
pub(super) fn all(words: &[Word<'_>], shell: Shell) -> Vec<String> {
    let written: Vec<Cow<'_, str>> = words.iter().map(|word| Cow::from(&word.text)).collect();
    let (mut bare, mut dotted) = (written.clone(), written.clone());
    let script = programs::script(words);
    for (at, word) in words.iter().enumerate() {
        let path = without_dots(&word.text, shell);
        let is_script = script == Some(at);
        if starts_with_folder(path, shell) {
            bare[at] = path.into();
            if at == 0 || is_script {
                dotted[at] = format!("./{path}").into();
            }
        } else if is_script && is_plain_name(path) && path.contains('.') {
            bare[at] = path.into();
        }
    }
    let mut spellings = Vec::from([written, bare, dotted].map(|words| joined(words, shell)));
    spellings.dedup();
    spellings
}

/// `words` as one text, in which [`END`] closes each.
pub(super) fn joined(words: impl IntoIterator<Item: AsRef<str>>, shell: Shell) -> String {
    let mut text = String::new();
    for (at, word) in words.into_iter().enumerate() {
        text.push_str(word.as_ref());
        // PowerShell finds a command whatever its case.
        if shell == Shell::Power && at == 0 {
            text.make_ascii_lowercase();
        }
        text.push(END);
    }
    text
}

fn without_dots(mut path: &str, shell: Shell) -> &str {
    while let Some((".", rest)) = path.split_once(separators(shell)) {
        path = rest;
    }
    path
}

fn starts_with_folder(path: &str, shell: Shell) -> bool {
    path.split_once(separators(shell)).is_some_and(|(folder, _)| is_plain_name(folder))
}

/// Whether `name` cannot be taken for an option, a URL, a home folder or a command line.
fn is_plain_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "._-".contains(c);
    !name.is_empty() && !name.starts_with('-') && name.chars().all(is_plain)
}

fn separators(shell: Shell) -> &'static [char] {
    match shell {
        Shell::Posix => &['/'],
        Shell::Power => &['/', '\\'],
    }
}
