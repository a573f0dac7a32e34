//! The scripts of its own that a plugin's hooks and servers run.
//!
//! No shell is parsed, so a path counts only where little else could be meant.

use std::ops::Range;

use camino::Utf8Path;
use chimera_model::Node;

/// The keys that hold a command, or its words.
const COMMAND_KEYS: [&str; 5] = ["command", "args", "bash", "powershell", "exec"];
const ENDINGS: [&str; 12] =
    ["sh", "bash", "py", "js", "mjs", "cjs", "ts", "rb", "ps1", "cmd", "bat", "jar"];
/// A command with one of these may write the file, look for it first, or run somewhere else.
const DOUBTS: [&str; 5] = ["[ ", "test -", "Test-Path", "cd ", "cp "];
const COMMAND_BYTES: usize = 4096;

/// Each script below one of the `roots` that a command anywhere in `value` runs, with that command's place.
pub(super) fn run_by(value: &Node, roots: &[&str]) -> Vec<(Range<usize>, String)> {
    let mut found = Vec::new();
    for (key, field) in value.fields().filter(|(key, _)| COMMAND_KEYS.contains(key)) {
        for command in field.items() {
            let paths = paths_in(command.written(), roots, key == "args");
            found.extend(paths.into_iter().map(|path| (command.span(), path)));
        }
    }
    let fields = value.fields().map(|(_, field)| field);
    for inner in fields.chain(value.as_list().unwrap_or_default()) {
        found.append(&mut run_by(inner, roots));
    }
    found
}

fn paths_in(command: &str, roots: &[&str], is_argument: bool) -> Vec<String> {
    if command.len() > COMMAND_BYTES || DOUBTS.iter().any(|doubt| command.contains(doubt)) {
        return Vec::new();
    }
    let command = command.replace("${/}", "/").replace("${pathSeparator}", "/");
    let words = if is_argument { vec![command] } else { words(&command) };
    let script = |(position, word): (usize, &String)| {
        let path = roots.iter().find_map(|root| word.strip_prefix(root)?.strip_prefix('/'))?;
        let is_program = position == 0 && !is_argument;
        let is_script = Utf8Path::new(path).extension().is_some_and(|end| ENDINGS.contains(&end));
        let is_plain = !path.contains(['$', '*', '{', '%', '\\']) && !path.contains("..");
        // A word with a space may be a whole command, as after `sh -c`.
        let is_one_path = !path.contains(' ') || path.matches('.').count() == 1 && is_script;
        (is_plain && is_one_path && (is_program || is_script)).then(|| path.to_owned())
    };
    words.iter().enumerate().filter_map(script).collect()
}

/// The words of `command` up to any redirection, without their quotes.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    for c in command.chars() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            (None, '>') => break,
            (None, _) if c.is_whitespace() || ";|&()".contains(c) => {
                words.push(std::mem::take(&mut word));
            }
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_plainly_run_counts() {
        let cases: [(&str, &[&str]); 9] = [
            (r#""$ROOT"/bin/run start"#, &["bin/run"]),
            (r#"node "$ROOT/my hooks/a.js"; sh $ROOT/b.sh"#, &["my hooks/a.js", "b.sh"]),
            ("node $ROOT${/}a.js", &["a.js"]),
            ("run --log $ROOT/out.log", &[]),
            ("make > $ROOT/made.sh", &[]),
            ("[ -f $ROOT/a.sh ] && $ROOT/a.sh", &[]),
            ("sh -c '$ROOT/a.sh b.sh'", &[]),
            ("$ROOT/$OS/a.sh", &[]),
            ("$ROOTS/a.sh", &[]),
        ];
        for (command, paths) in cases {
            assert_eq!(paths_in(command, &["$ROOT"], false), paths, "{command}");
        }
    }
}
