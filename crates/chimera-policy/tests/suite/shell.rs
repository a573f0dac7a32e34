//! What a real `sh` and `bash` do with the command lines that a scope allows.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::common::decides;
use chimera_policy::Decision;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const SCOPES: &str =
    "Bash(git log *), Bash(git * --dry-run), Bash(git status), Bash(tidy build/*), Bash(CI=1 make)";

/// Whether `SCOPES` names what a stub logged: its name, `$CI`, and then its arguments.
fn is_named(run: &[&str]) -> bool {
    let in_build =
        |path: &str| path.starts_with("build/") && !path.split('/').any(|part| part == "..");
    match run {
        ["git", "", "log", ..]
        | ["git", "", _, .., "--dry-run"]
        | ["git", "", "status"]
        | ["make", "1"] => true,
        ["tidy", "", first, rest @ ..] => {
            in_build(first) && rest.iter().all(|word| word.starts_with('-') || in_build(word))
        }
        _ => false,
    }
}

/// Each must be in enough of the commands that are run.
const CONSTRUCTS: &[&str] = &[
    " 2>&1",
    " >/dev/null",
    " </dev/null",
    " &>/dev/null",
    "\\\n",
    " # other '",
    " |& git log",
    " <<'END'\n$(other) `other`\nEND\n",
    " <<-\\END\n\tother\\\n\tEND\n",
    " \"$(cat <<'END'\nit's ) \"; $(other)\nEND\n)\"",
    " $X",
    " ${Y:-${X#a}/$X}",
    " \"${X}\"",
    " *",
    " {other,--dry-run}",
    " $(git log)",
    " \"$(git log other)\"",
    "; timeout 9 git log",
    "\nnice git status",
    " | xargs git log",
    "; CI=1 make",
];

fn commands() -> impl Strategy<Value = String> {
    let start = || {
        select(&["git log ", "git log ", "git status", "git x", "tidy build/a", "CI=1 make"][..])
    };
    let piece = prop_oneof![
        6 => select(CONSTRUCTS),
        2 => start(),
        3 => select(&[" ", "other", " other ", " --dry-run", " build/", "..", "/", " -v", "END", "\nEND\n"][..]),
        3 => select(&["; ", " && ", " || ", " | ", " & ", "\n", "'", "\"", "\\"][..]),
        3 => select(&[
            "#", "$(", ")", "`", "(", ">", "<", "&", "2", "=", "{", "}", ",", "[", "]", "?", "!", "$", "\t",
            "\\\"", "\\'", "''", "<<'END'", "\"$(cat <<'END'\n", "\nEND\n)\"",
        ][..]),
    ];
    (start(), proptest::collection::vec(piece, 1..7))
        .prop_map(|(start, pieces)| start.to_owned() + &pieces.concat())
}

#[test]
fn what_is_allowed_runs_only_what_the_scope_names_and_writes_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    let [bin, work, log] = ["bin", "work", "log"].map(|name| scratch.path().join(name));
    [&bin, &work].iter().for_each(|dir| fs::create_dir(dir).unwrap());
    // A glob finds this file, and a redirection that opens it changes it.
    fs::write(work.join("other"), "kept").unwrap();
    for program in ["git", "tidy", "make", "other"] {
        // Each process has its own log, since those of a pipeline run together.
        let stub = format!(
            "#!/bin/sh\nprintf '%s\\0' {program} \"$CI\" \"$@\" > \"$LOG/$$\"\necho other\n"
        );
        fs::write(bin.join(program), stub).unwrap();
        fs::set_permissions(bin.join(program), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let installed = |program: &str| {
        let path = std::env::var_os("PATH").unwrap();
        let mut places = std::env::split_paths(&path).map(|dir| dir.join(program));
        places
            .find(|place| place.is_file())
            .unwrap_or_else(|| panic!("`{program}` is not installed"))
    };
    for program in ["cat", "nice", "timeout", "xargs"] {
        std::os::unix::fs::symlink(installed(program), bin.join(program)).unwrap();
    }

    let (decide, commands, mut runner) =
        (decides("Bash", SCOPES), commands(), TestRunner::deterministic());
    let generated = (0..50_000).map(|_| commands.new_tree(&mut runner).unwrap().current());
    let mut seen = std::collections::HashSet::new();
    let is_new_and_allowed =
        |command: &String| decide(command) == Decision::Allow && seen.insert(command.clone());
    let allowed: Vec<String> = generated.filter(is_new_and_allowed).take(600).collect();
    assert_eq!(allowed.len(), 600, "too few commands were allowed");

    for shell in ["sh", "bash"] {
        let mut ran = Vec::new();
        for command in &allowed {
            fs::create_dir(&log).unwrap();
            // A job in the background may have closed its output, so the shell waits for it.
            let output = Command::new(installed(shell))
                .args(["-c", &format!("trap wait EXIT\n{command}")])
                .env_clear()
                .env("PATH", &bin)
                .env("LOG", &log)
                .env("X", "; other $(other) ../..")
                .current_dir(&work)
                .stdin(Stdio::null())
                .output()
                .unwrap();
            let context = format!("{shell}: {command:?}: {output:?}");
            for entry in fs::read_dir(&log).unwrap() {
                let logged = fs::read_to_string(entry.unwrap().path()).unwrap();
                let run: Vec<&str> = logged.split_terminator('\0').collect();
                assert!(is_named(&run), "{context} ran {run:?}");
                ran.push(command);
            }
            assert!(!String::from_utf8_lossy(&output.stderr).contains("not found"), "{context}");
            assert_eq!(fs::read_dir(&work).unwrap().count(), 1, "{context}");
            assert_eq!(fs::read_to_string(work.join("other")).unwrap(), "kept", "{context}");
            fs::remove_dir_all(&log).unwrap();
        }
        ran.dedup();
        // To a plain `sh`, `|&` is a syntax error.
        for construct in
            CONSTRUCTS.iter().filter(|construct| shell == "bash" || !construct.contains("|&"))
        {
            let count = ran.iter().filter(|command| command.contains(construct)).count();
            assert!(count >= 10, "{shell} ran only {count} commands with {construct:?}");
        }
    }
}
