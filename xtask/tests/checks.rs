//! Runs the workspace's checks under `cargo test`, and shows that each can fail.

use std::fs;
use std::process::Command;

/// Runs a task, and returns whether it passed and what it printed.
fn xtask(arguments: &[&str]) -> (bool, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_xtask")).args(arguments).output().expect("xtask starts");
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
    )
}

#[test]
fn fixtures_match_their_snapshots() {
    let (passed, output) = xtask(&["fixtures"]);
    assert!(passed, "{output}");
}

#[test]
fn crates_keep_to_their_layers() {
    let (passed, output) = xtask(&["layers"]);
    assert!(passed, "{output}");
}

#[test]
fn the_page_of_diagnostic_codes_is_true() {
    let (passed, output) = xtask(&["codes"]);
    assert!(passed, "{output}");
}

#[test]
fn a_changed_expectation_fails_with_a_diff() {
    let dir = tempfile::tempdir().unwrap();
    let fixture =
        "$ skills list --json | description\n==> home/.chimera/skills/a/SKILL.md\nThe real text.\n";
    fs::write(dir.path().join("a.fixture"), fixture).unwrap();
    let check = ["fixtures", "--dir", dir.path().to_str().unwrap()];
    assert!(!xtask(&check).0, "a fixture with no snapshot must fail");
    assert!(xtask(&[&check[..], &["--bless"]].concat()).0);
    assert!(xtask(&check).0);
    assert!(!xtask(&[&check[..], &["no-such-fixture"]].concat()).0);

    let snapshot = dir.path().join("a.snap");
    fs::write(&snapshot, fs::read_to_string(&snapshot).unwrap().replace("real", "wrong")).unwrap();
    let (passed, output) = xtask(&check);
    assert!(!passed);
    assert!(output.contains("-description=\"The wrong text.\""), "{output}");
    assert!(output.contains("+description=\"The real text.\""), "{output}");
}

#[test]
fn a_dependency_that_points_the_wrong_way_fails() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("Cargo.toml"), "[workspace]\nmembers = ['config', 'prompt']")
        .unwrap();
    for (name, dependencies) in [("config", ""), ("prompt", "chimera-config.path = '../config'")] {
        fs::create_dir_all(dir.path().join(name).join("src")).unwrap();
        fs::write(dir.path().join(name).join("src/lib.rs"), "").unwrap();
        let manifest =
            format!("[package]\nname = 'chimera-{name}'\n[dependencies]\n{dependencies}");
        fs::write(dir.path().join(name).join("Cargo.toml"), manifest).unwrap();
    }
    let (passed, output) = xtask(&["layers", "--workspace", dir.path().to_str().unwrap()]);
    assert!(!passed);
    assert!(output.contains("chimera-prompt must not depend on chimera-config"), "{output}");
}
