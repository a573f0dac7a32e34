//! Runs what the README shows being run in the demo, and compares the output.

use std::path::Path;

use chimera_interop::Environment;
use chimera_interop_cli::Process;

const README: &str = include_str!("../../../README.md");

fn printed(folder: &str, command: &str) -> String {
    let demo = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("fixtures").join("demo");
    // Under Wine, the path from cargo has no drive.
    let demo = std::path::absolute(demo).expect("a whole path");
    let process = Process {
        arguments: command.split(' ').map(Into::into).collect(),
        environment: Environment::new().with_home(demo.join("home")),
        directory: Ok(demo.join(folder)),
        terminal_width: None,
        stdout_is_terminal: false,
        stderr_is_terminal: false,
    };
    let mut stdout = Vec::new();
    chimera_interop_cli::run(process, &mut stdout, &mut Vec::new());
    String::from_utf8_lossy(&stdout).replace(std::path::MAIN_SEPARATOR, "/")
}

#[test]
fn each_command_prints_what_the_readme_shows() {
    let blocks = Vec::from_iter(README.split("```console\n$ cd fixtures/demo/").skip(1));
    assert_eq!(blocks.len(), 2);
    for block in blocks {
        let (folder, rest) = block.split_once("\n$ ").unwrap();
        let (command, shown) = rest.split_once("```").unwrap().0.split_once('\n').unwrap();
        let (start, end) = shown.split_once("…\n").unwrap();
        let printed = printed(folder, command);
        assert!(printed.starts_with(start) && printed.ends_with(end), "{printed}");
    }
}
