//! `mcp`, as a whole process.

use std::fs;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

fn serve(flags: &[&str], input: &str) -> Output {
    serve_in(&tempfile::tempdir().expect("a folder"), flags, input)
}

fn serve_in(home: &TempDir, flags: &[&str], input: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_chimera-interop"));
    command
        .arg("mcp")
        .args(flags)
        .env_clear()
        .envs([("HOME", home.path()), ("USERPROFILE", home.path())])
        .current_dir(home.path());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut server = command.spawn().expect("it starts");
    server.stdin.take().expect("a pipe").write_all(input.as_bytes()).expect("it reads");
    server.wait_with_output().expect("it ends")
}

fn initialize() -> Value {
    let client = json!({ "name": "test", "version": "1" });
    let hello =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello })
}

#[test]
fn a_typo_in_the_settings_switches_nothing_on_and_is_reported() {
    let home = tempfile::tempdir().unwrap();
    for name in ["wipe", "tidy"] {
        let dir = home.path().join(".chimera/skills").join(name);
        fs::create_dir_all(&dir).unwrap();
        fs::write(dir.join("SKILL.md"), "---\ndescription: d\n---\nGo.").unwrap();
    }
    let config = "[skills]\ndisabled = [\"wipe\"]\nbundled = flase\n";
    fs::write(home.path().join(".chimera/config.toml"), config).unwrap();
    let output = serve_in(&home, &["--all"], &format!("{}\n", initialize()));
    let [greeting, problems] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(greeting.contains("tidy") && !greeting.contains("wipe"), "{greeting}");
    assert!(problems.contains("config.toml:3"), "{problems}");
}

#[test]
fn the_bundled_skills_are_served_only_if_the_owner_has_set_them() {
    let home = tempfile::tempdir().unwrap();
    let namesake = home.path().join(".claude/skills/algo-sliding-window");
    fs::create_dir_all(&namesake).unwrap();
    fs::write(namesake.join("SKILL.md"), "---\ndescription: My own\n---\nGo.").unwrap();
    let greeting = || {
        let output = serve_in(&home, &["--all"], &format!("{}\n", initialize()));
        String::from_utf8(output.stdout).unwrap()
    };
    let unset = greeting();
    assert!(unset.contains("My own") && unset.matches("algo-").count() == 1, "{unset}");

    fs::create_dir(home.path().join(".chimera")).unwrap();
    fs::write(home.path().join(".chimera/config.toml"), "skills.bundled = true").unwrap();
    assert!(greeting().matches("algo-").count() > 1);
}

#[test]
fn only_the_protocol_is_printed_and_it_ends_with_its_input() {
    let start = initialize();
    let output = serve(&["-v", "--color=always", "--except=gemini"], &format!("{start}\n"));
    assert!(output.status.success() && !output.stderr.is_empty());
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answer["result"]["protocolVersion"], "2025-06-18");

    for (flags, status) in [(&[][..], 0), (&["--ledger=chat.json"], 2), (&["--except=vim"], 2)] {
        let output = serve(flags, "");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(status), 0), "{flags:?}");
    }
}
