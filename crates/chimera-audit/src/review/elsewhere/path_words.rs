//! The pieces of a command or a script that could be paths.
//!
//! No shell is parsed. A wrong guess names no file, or costs one needless approval.

use std::collections::BTreeSet;

use camino::Utf8Path;

use crate::review::content::has_script_extension;

/// No path is longer.
const PATH_BYTES: usize = 1024;

pub(super) type Words = BTreeSet<String>;

/// Each piece of `text` that could be a relative path.
pub(super) fn in_command(text: &str) -> Words {
    let text = text.replace("${/}", "/").replace("${pathSeparator}", "/");
    // A NUL stands for a space that a backslash has made part of a word.
    let text = text.replace("\\ ", "\0").replace('\\', "/");
    let is_mark = |c: char| "\"'`;|&<>(){}[]=,:$%!\n\t".contains(c);
    // A path in quotes may have spaces.
    let pieces = text.split(is_mark).flat_map(|piece| piece.split(' ').chain([piece.trim()]));
    let unquoted = text.split(|c: char| c.is_whitespace() || "\"'".contains(c));
    let (pieces, mut words) = (pieces.chain(unquoted), Words::new());
    for piece in pieces.filter(|piece| piece.len() <= PATH_BYTES) {
        let piece = piece.replace('\0', " ");
        // What comes before the first slash may be a variable.
        let after_variable = piece.split_once('/').map(|(_, rest)| rest);
        let paths = [&piece[..]].into_iter().chain(after_variable);
        words.extend(paths.map(|path| path.trim_matches('/').to_owned()));
    }
    words.remove("");
    if words.contains("node") {
        words.extend(Vec::from_iter(words.iter().map(|word| format!("{word}.js"))));
    }
    if words.contains("-m") {
        words.extend(Vec::from_iter(words.iter().flat_map(|word| python_module(word))));
    }
    words
}

/// The paths of the other scripts that the `text` of a script may run or import.
pub(super) fn in_script(text: &str) -> Words {
    let mut words = in_command(text);
    words.retain(|word| word.contains('/') || has_script_extension(word.as_str().into()));
    // JavaScript leaves the ending out of an import.
    let is_import =
        |word: &&String| word.starts_with('.') && Utf8Path::new(word).extension().is_none();
    let endings = [".js", ".ts", "/index.js", "/index.ts"];
    let imports =
        words.iter().filter(is_import).flat_map(|to| endings.map(|end| format!("{to}{end}")));
    words.extend(Vec::from_iter(imports));

    for line in text.lines().filter(|line| line.len() <= PATH_BYTES) {
        let mut names = line.split([' ', '\t', ',', '(', ')']).filter(|name| !name.is_empty());
        match names.next() {
            Some("import") => words.extend(names.flat_map(python_module)),
            Some("from") => {
                let package = names.next().unwrap_or_default();
                words.extend(python_module(package));
                words.extend(names.flat_map(|name| python_module(&format!("{package}.{name}"))));
            }
            _ => {}
        }
    }
    words
}

/// The files that Python may load for the module `name`.
fn python_module(name: &str) -> [String; 3] {
    let path = name.trim_start_matches('.').replace('.', "/");
    [".py", "/__init__.py", "/__main__.py"].map(|end| format!("{path}{end}"))
}
