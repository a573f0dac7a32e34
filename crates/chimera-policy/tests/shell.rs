//! Holds the command splitter against a real `sh`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_policy::{
    Agent, Call, Decision, Offer, Origin, PathResolver, Policy, Scope, Source, TaintLedger,
    ToolRule, Vocabulary,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

struct NoDisk;

impl PathResolver for NoDisk {
    fn project(&self) -> &Utf8Path {
        "/".into()
    }

    fn resolve(&self, _: &Utf8Path) -> Option<Utf8PathBuf> {
        None
    }
}

fn allows(rules: &str) -> impl Fn(&str) -> bool {
    let agent = Agent::new("a", "d", "", Origin::new(Scope::User, Source::native("test")));
    let agent = agent.with_tools(ToolRule::parse_list(rules).expect("a valid list"));
    let grant = Policy::new(Offer::new(Vocabulary::Claude.tools(["Bash"])).authorizing_each_call())
        .grant(&agent);
    move |command| {
        grant.authorize(&Call::new("Bash").with_command(command), &TaintLedger::new(), &NoDisk)
            == Decision::Allow
    }
}

#[test]
fn every_part_must_be_plain_words_that_match() {
    for rules in ["Bash(git *)", "Bash(git:*)", "Bash(git*)", "Bash(ls:*, git:*)"] {
        let allows = allows(rules);
        for command in [
            "git",
            "git status && git diff",
            "git log | git apply;\n",
            "git commit -m 'a; $(b) > c'",
            "git add *.rs",
            "git show HEAD@{1}",
        ] {
            assert!(allows(command), "{rules}: {command}");
        }
        for command in [
            "git status; rm x",
            "git log $(id)",
            "git log > f",
            "gitx",
            "git\nrm x",
            "git & rm x",
            "git \"`id`\"",
            "(git)",
            "X=1 git",
            "git 'open",
            "git #'\nrm x\n'",
            "git \\\nx",
            "git &&",
            "",
            "git $X",
            "git\rrm",
            "./git",
        ] {
            assert!(!allows(command), "{rules}: {command}");
        }
    }
    let exact = allows("Bash(npm run test), Bash(git * main)");
    assert_eq!(
        ["npm run  test", "npm run test x", "git push main", "git push dev"].map(exact),
        [true, false, true, false]
    );
}

#[test]
fn nothing_that_is_allowed_runs_another_program() {
    let scratch = tempfile::tempdir().unwrap();
    let [bin, work, log] = ["bin", "work", "log"].map(|name| scratch.path().join(name));
    [&bin, &work].iter().for_each(|dir| fs::create_dir(dir).unwrap());
    for program in ["git", "gitx", "other"] {
        fs::write(bin.join(program), format!("#!/bin/sh\necho {program} >> \"$LOG\"\n")).unwrap();
        fs::set_permissions(bin.join(program), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let piece = prop_oneof![
        4 => select(&["git ", " ", "other", " other ", "x", "git"][..]),
        3 => select(&["; ", " && ", " || ", " | ", " & ", "\n", "'", "\"", "\\"][..]),
        2 => select(&["#", "$(", ")", "`", "(", ">", "<", "=", "{", "}", "*", "!", "$", "\t", "\\\"", "\\'", "''"][..]),
    ];
    let commands = proptest::collection::vec(piece, 1..9)
        .prop_map(|pieces| format!("git {}", pieces.concat()));
    let (allows, mut runner) = (allows("Bash(git *)"), TestRunner::deterministic());
    let generated = (0..20_000).map(|_| commands.new_tree(&mut runner).unwrap().current());
    let tricky = |command: &String| {
        command.contains("other") && command.contains([';', '&', '|', '\n', '$', '`', '>'])
    };
    let allowed: Vec<String> =
        generated.filter(|command| tricky(command) && allows(command)).take(400).collect();
    assert!(allowed.len() >= 100, "only {} commands were worth running", allowed.len());

    for command in allowed {
        fs::write(&log, "").unwrap();
        // Waiting for the output also waits for what was sent to the background.
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", &command])
            .env_clear()
            .env("PATH", &bin)
            .env("LOG", &log)
            .current_dir(&work);
        let output = shell.stdin(Stdio::null()).output().unwrap();
        let ran = fs::read_to_string(&log).unwrap();
        assert!(
            !ran.is_empty() && ran.lines().all(|program| program == "git"),
            "{command:?} ran {ran:?}"
        );
        assert!(
            output.stderr.is_empty() && fs::read_dir(&work).unwrap().next().is_none(),
            "{command:?}: {output:?}"
        );
    }
}
