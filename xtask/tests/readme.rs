//! Runs the README's command and code, and compares them with the output that it shows.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

const README: &str = include_str!("../../README.md");

fn workspace() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn first_block(language: &str) -> &'static str {
    let start = README.split_once(&format!("```{language}\n")).expect("a code block").1;
    start.split_once("```").expect("its end").0
}

fn stdout(command: &mut Command) -> String {
    let output = command.output().expect("it starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
fn the_first_command_prints_the_skills_section() {
    let mut shell = Command::new("sh");
    let steers_the_product = |name: &String| {
        ["CHIMERA_", "CLAUDE_", "CODEX_"].iter().any(|start| name.starts_with(start))
    };
    for name in std::env::vars_os()
        .filter_map(|(name, _)| name.into_string().ok())
        .filter(steers_the_product)
    {
        shell.env_remove(name);
    }
    let section = stdout(shell.args(["-c", first_block("sh")]).current_dir(workspace()));
    assert!(section.lines().count() == 6 && first_block("text").starts_with(&section), "{section}");
}

#[test]
fn the_example_prints_what_is_shown() {
    assert!(
        include_str!("../../crates/chimera-interop/examples/quickstart.rs")
            .ends_with(first_block("rust"))
    );
    let build = ["build", "--workspace", "--example=quickstart", "--message-format=json"];
    let messages = stdout(Command::new(env!("CARGO")).args(build).current_dir(workspace()));
    let executable = |line: &str| {
        Some(
            serde_json::from_str::<serde_json::Value>(line).ok()?["executable"]
                .as_str()?
                .to_owned(),
        )
    };
    let mut example = Command::new(messages.lines().find_map(executable).unwrap());
    let demo = workspace().join("fixtures/demo");
    example.env_clear().env("HOME", demo.join("home")).current_dir(demo.join("project"));
    assert_eq!(stdout(&mut example), first_block("text"));
}
