//! Runs the README's command and code, and compares them with the output that it shows.

use std::path::Path;
use std::process::Command;

const README: &str = include_str!("../../../README.md");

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
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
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

/// Runs an example of the facade in the demo's project, with the demo's home.
fn run_example(name: &str) -> String {
    let build = ["build", "--workspace", "--example", name, "--message-format=json"];
    let messages = stdout(Command::new(env!("CARGO")).args(build).current_dir(workspace()));
    let executable = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        Some(message["executable"].as_str()?.to_owned())
    };
    let mut example = Command::new(messages.lines().find_map(executable).expect("a program"));
    let demo = workspace().join("fixtures/demo");
    stdout(example.env_clear().env("HOME", demo.join("home")).current_dir(demo.join("project")))
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn the_host_with_its_own_roots_is_as_the_manual_shows() {
    let example = include_str!("../../../crates/chimera-interop/examples/own_roots.rs");
    assert!(
        include_str!("../../../docs/replace-your-loader.md")
            .contains(example.split_once("\n\n").unwrap().1)
    );
    assert_eq!(run_example("own_roots"), "commit (built-in)\n");
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn the_example_prints_what_is_shown() {
    assert!(
        include_str!("../../../crates/chimera-interop/examples/quickstart.rs")
            .ends_with(first_block("rust"))
    );
    assert_eq!(run_example("quickstart"), first_block("text"));
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn the_help_has_each_entry_for_the_server_that_the_manual_has() {
    let bare = |text: &str| text.replace(['\\', ' ', '\n'], "");
    let run = ["run", "-q", "--", "mcp", "--help"];
    let help = bare(&stdout(Command::new(env!("CARGO")).args(run).current_dir(workspace())));
    let manual = include_str!("../../../docs/mcp.md");
    let section = manual.split("\n## ").find(|own| own.starts_with("Add it to a harness")).unwrap();
    let blocks = Vec::from_iter(section.split("```").skip(1).step_by(2));
    assert!(blocks.len() >= 6);
    for block in blocks {
        let entry = block.split_once('\n').unwrap().1;
        assert!(help.contains(&bare(entry)), "{entry}");
    }
}
