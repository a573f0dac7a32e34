//! The programs that start other programs, and so need more than a match on their words.

use super::syntax::{Word, WordKind};

/// These run another program, but their options are not read here, so they need an exact rule.
const LAUNCHERS: [&str; 4] = ["flock", "ionice", "setsid", "watch"];

/// With these, `find` runs a program, or deletes or writes a file.
const FIND_ACTIONS: [&str; 9] =
    ["-delete", "-exec", "-execdir", "-fls", "-fprint", "-fprint0", "-fprintf", "-ok", "-okdir"];

/// The programs whose first argument is a script, less any version number.
#[rustfmt::skip]
const INTERPRETERS: &[&str] = &[
    "bash", "dash", "powershell", "pwsh", "sh", "zsh",
    "Rscript", "bun", "deno", "lua", "node", "perl", "php", "py", "python", "ruby", "ts-node", "tsx",
];

/// The other words that may come before a script, as in `uv run python`.
const RUNNERS: [&str; 8] = ["bunx", "exec", "npx", "pipenv", "pnpm", "poetry", "run", "uv"];

/// These too run a program that some later word names. Only an exception looks behind them.
#[rustfmt::skip]
const OTHER_LAUNCHERS: &[&str] = &[
    ".", "builtin", "busybox", "chroot", "chrt", "command", "doas", "env", "exec", "nice", "nohup",
    "source", "stdbuf", "strace", "sudo", "taskset", "time", "timeout", "unshare", "xargs",
];

/// These run their input or an argument as commands, unless they are given a script first.
const SHELLS: [&str; 7] = ["bash", "dash", "fish", "ksh", "pwsh", "sh", "zsh"];

/// These run text as commands, or give a command another name.
const EVALUATORS: [&str; 8] =
    ["alias", "cmd", "eval", "iex", "invoke-expression", "powershell", "su", "trap"];

/// What a command may start, other than its own program.
pub(super) enum Starts {
    Nothing,
    /// A command that begins at any of its later words.
    LaterWord,
    /// Commands that its words do not show.
    Unseen,
}

/// What `program`, which is a bare name in lower case, may start when given `arguments`.
pub(super) fn starts(program: &str, arguments: &[Word<'_>]) -> Starts {
    let is_script =
        |word: &Word<'_>| !word.text.starts_with(['-', '+']) && !word.text.starts_with("/dev/");
    let may_be_action = |word: &Word<'_>| {
        word.kind != WordKind::Plain
            || word.text.starts_with("-exec")
            || word.text.starts_with("-ok")
    };
    let is_shell = SHELLS.contains(&program);
    if EVALUATORS.contains(&program) || (is_shell && !arguments.first().is_some_and(is_script)) {
        Starts::Unseen
    } else if is_shell
        || LAUNCHERS.contains(&program)
        || OTHER_LAUNCHERS.contains(&program)
        || (program == "find" && arguments.iter().any(may_be_action))
    {
        // In `env -S 'rm x'` or `flock f -c 'a;b'`, one word is a command line.
        let is_line = |word: &Word<'_>| {
            word.text != ";"
                && word.text.contains(|c: char| c.is_whitespace() || ";&|`$".contains(c))
        };
        if arguments.iter().any(is_line) { Starts::Unseen } else { Starts::LaterWord }
    } else {
        Starts::Nothing
    }
}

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
///
/// In bash, `printf -v` and `test -v` take a variable, and run any `$(…)` in its subscript.
pub(super) fn needs_exact_rule<'w>(words: &'w [Word<'_>]) -> Option<&'w str> {
    let mut arguments = words.iter().skip(1).map(|word| &*word.text);
    match name(words.first()?) {
        "find" => arguments.find(|word| FIND_ACTIONS.contains(word)),
        "printf" => arguments.next()?.starts_with("-v").then_some("-v"),
        "test" | "[" => arguments.find(|word| *word == "-v"),
        program => LAUNCHERS.contains(&program).then_some(program),
    }
}

/// Whether a word that is not known in advance could turn out to be one that needs an exact rule.
pub(super) fn may_hide_an_action(words: &[Word<'_>]) -> bool {
    let Some((program, arguments)) = words.split_first() else { return false };
    let is_unknown = |word: &Word<'_>| word.kind != WordKind::Plain;
    match name(program) {
        "find" => true,
        "printf" => arguments.first().is_some_and(is_unknown),
        // A hidden `-v` does harm only if the word after it can have a subscript.
        "test" | "[" => arguments.iter().enumerate().any(|(at, word)| {
            let next = arguments.get(at + 1);
            let has_operand = next.is_some_and(|next| is_unknown(next) || next.text.contains('['));
            is_unknown(word) && (has_operand || !stays_one_word(word))
        }),
        _ => false,
    }
}

fn stays_one_word(word: &Word<'_>) -> bool {
    let quoted = word.source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.is_some_and(|quoted| !quoted.contains(['"', '@']))
}

/// The place in `words` of the script, if the program is an interpreter that is given one first.
pub(super) fn script(words: &[Word<'_>]) -> Option<usize> {
    INTERPRETERS.contains(&unversioned(words.first()?)).then_some(1)
}

/// Whether the word after `words` is what is run: a program, or the script of a runner.
pub(super) fn run_the_next_word(mut words: &[Word<'_>]) -> bool {
    while let Some(inner) = unwrap(words) {
        words = inner;
    }
    words.iter().filter(|word| !word.text.starts_with('-')).all(|word| {
        let name = unversioned(word);
        INTERPRETERS.contains(&name) || RUNNERS.contains(&name)
    })
}

fn unversioned<'w>(program: &'w Word<'_>) -> &'w str {
    name(program).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// A program's name, without its folder.
fn name<'w>(program: &'w Word<'_>) -> &'w str {
    program.text.rsplit('/').next().unwrap_or_default()
}
