//! The programs that start other programs, and so need more than a match on their words.

use super::syntax::{Word, WordKind};

/// These run another program, but their options are not read here, so they need an exact rule.
const LAUNCHERS: [&str; 4] = ["flock", "ionice", "setsid", "watch"];

/// With these, `find` runs a program, or deletes or writes a file.
const FIND_ACTIONS: [&str; 9] =
    ["-delete", "-exec", "-execdir", "-fls", "-fprint", "-fprint0", "-fprintf", "-ok", "-okdir"];

/// The words that may come before a script, as in `uv run python`, less any version number.
#[rustfmt::skip]
const RUNNERS: &[&str] = &[
    "bash", "dash", "powershell", "pwsh", "sh", "zsh",
    "Rscript", "bun", "deno", "lua", "node", "perl", "php", "py", "python", "ruby", "ts-node", "tsx",
    "bunx", "exec", "npx", "pipenv", "pnpm", "poetry", "run", "uv",
];

/// The command that `words` run unchanged, if they start with a wrapper such as `timeout 5`.
///
/// A wrapper with an option that is not listed here stays on: `time -o` writes a file.
pub(super) fn unwrap<'w, 'a>(words: &'w [Word<'a>]) -> Option<&'w [Word<'a>]> {
    let plain = |at: usize| {
        words.get(at).filter(|word| word.kind == WordKind::Plain).map(|word| &*word.text)
    };
    let wrapper = plain(0)?;
    let (flags, options): (&[&str], &[&str]) = match wrapper {
        "builtin" | "command" | "nohup" | "xargs" => (&[], &[]),
        "time" => (&["-p"], &[]),
        "nice" => (&[], &["-n", "--adjustment"]),
        "stdbuf" => (&[], &["-i", "-o", "-e", "--input", "--output", "--error"]),
        "timeout" => (
            &["-v", "--verbose", "--foreground", "--preserve-status"],
            &["-k", "-s", "--kill-after", "--signal"],
        ),
        _ => return None,
    };
    let mut at = 1;
    while let Some(word) = plain(at).filter(|word| word.starts_with('-')) {
        let is_niceness = wrapper == "nice" && word[1..].parse::<u8>().is_ok();
        if options.contains(&word) {
            plain(at + 1)?;
            at += 2;
        } else if is_niceness
            || flags.contains(&word)
            || options.iter().any(|name| word.starts_with(name))
        {
            at += 1;
        } else {
            return None;
        }
    }
    if wrapper == "timeout" {
        plain(at).filter(|duration| duration.starts_with(|c: char| c.is_ascii_digit()))?;
        at += 1;
    }
    words.get(at..).filter(|inner| inner.first().is_some_and(Word::can_be_program))
}

/// Whether the wrapper at the start of `words` adds words of its own to the command.
pub(super) fn adds_words(words: &[Word<'_>]) -> bool {
    words.first().is_some_and(|program| program.text == "xargs")
}

/// The word that keeps a rule with a `*` from allowing `words`.
pub(super) fn needs_exact_rule<'w>(words: &'w [Word<'_>]) -> Option<&'w str> {
    let program = name(words.first()?);
    if is_find(words) {
        words.iter().map(|word| &*word.text).find(|word| FIND_ACTIONS.contains(word))
    } else {
        LAUNCHERS.contains(&program).then_some(program)
    }
}

/// Whether the program is `find`, in which any word not known in advance could be an action.
pub(super) fn is_find(words: &[Word<'_>]) -> bool {
    words.first().is_some_and(|program| name(program) == "find")
}

/// Whether the word after `words` is what is run: a program, or the script of a runner.
pub(super) fn run_the_next_word(mut words: &[Word<'_>]) -> bool {
    while let Some(inner) = unwrap(words) {
        words = inner;
    }
    words.iter().filter(|word| !word.text.starts_with('-')).all(|word| {
        let name = name(word).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        RUNNERS.contains(&name)
    })
}

/// A program's name, without its folder.
fn name<'w>(program: &'w Word<'_>) -> &'w str {
    program.text.rsplit('/').next().unwrap_or_default()
}
