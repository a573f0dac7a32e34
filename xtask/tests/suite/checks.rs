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
#[cfg_attr(windows, ignore = "Wine has no cargo")]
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
#[cfg_attr(windows, ignore = "Wine has no cargo")]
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

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn an_async_runtime_under_the_facade_fails() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("src")).unwrap();
    fs::write(dir.path().join("src/lib.rs"), "").unwrap();
    let manifest = "[workspace]\n[package]\nname = 'chimera-interop'\n[dependencies]\ntokio = '1'";
    fs::write(dir.path().join("Cargo.toml"), manifest).unwrap();
    let (passed, output) = xtask(&["layers", "--workspace", dir.path().to_str().unwrap()]);
    assert!(!passed && output.contains("chimera-interop must not depend on tokio"), "{output}");
}

/// Runs `layers` on a facade that has this `code`, over a `chimera-audit` that may be `optional`.
fn layers_of_facade(optional: bool, code: &str) -> (bool, String) {
    let dir = tempfile::tempdir().expect("a scratch folder");
    let audit = format!("chimera-audit = {{ path = 'audit', optional = {optional} }}");
    let manifest =
        format!("[workspace]\n[package]\nname = 'chimera-interop'\n[dependencies]\n{audit}");
    for (file, text) in [
        ("Cargo.toml", manifest.as_str()),
        ("src/lib.rs", code),
        ("audit/Cargo.toml", "[package]\nname = 'chimera-audit'"),
        ("audit/src/lib.rs", "pub mod view { pub struct Check; }"),
    ] {
        let path = dir.path().join(file);
        fs::create_dir_all(path.parent().expect("a parent")).expect("the folder is made");
        fs::write(path, text).expect("the file is written");
    }
    xtask(&["layers", "--workspace", dir.path().to_str().expect("a UTF-8 path")])
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn a_facade_that_always_has_the_auditors_fails() {
    let (passed, output) = layers_of_facade(false, "");
    assert!(!passed && output.contains("pulls in chimera-audit without its default"), "{output}");
    assert!(layers_of_facade(true, "").0);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn a_facade_that_exports_a_whole_module_fails() {
    for code in [
        "pub use chimera_audit;",
        "pub use chimera_audit as audit;",
        "pub use chimera_audit::view;",
        "pub use chimera_audit::view::{self, Check};",
        "pub mod audit { pub use chimera_audit::*; }",
    ] {
        let (passed, output) = layers_of_facade(true, code);
        assert!(!passed && output.contains("exports all of chimera_audit"), "{code}: {output}");
    }
    assert!(layers_of_facade(true, "pub mod view { pub use chimera_audit::view::{Check,}; }").0);
}

/// Runs `layers` on a workspace of one library, which has these files in `src`.
fn layers_of(layer: &str, files: &[(&str, &str)]) -> (bool, String) {
    let dir = tempfile::tempdir().expect("a scratch folder");
    let manifest = format!("[workspace]\n[package]\nname = 'chimera-{layer}'");
    fs::write(dir.path().join("Cargo.toml"), manifest).expect("the manifest is written");
    for (file, code) in files {
        let path = dir.path().join("src").join(file);
        fs::create_dir_all(path.parent().expect("a parent")).expect("the folder is made");
        fs::write(path, code).expect("the file is written");
    }
    xtask(&["layers", "--workspace", dir.path().to_str().expect("a UTF-8 path")])
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn a_library_that_reads_the_disk_fails() {
    let with = |layer, code| layers_of(layer, &[("lib.rs", "mod write;"), ("write.rs", code)]);
    for code in [
        "use std::{fmt, fs as disk};",
        "fn f() { std::fs::read(path); }",
        "fn f() { assert!(path.exists()); }",
        "fn f() { paths.any(Utf8Path::is_dir); }",
    ] {
        let (passed, output) = with("discovery", code);
        assert!(!passed && output.contains("write.rs reaches the disk"), "{code}: {output}");
    }
    assert!(with("fs", "use std::fs;").0);
    assert!(with("config", "use std::fs;").0);
    assert!(with("discovery", "/// Not `std::fs`.\n#[cfg(test)] mod tests { use std::fs; }").0);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn an_import_circle_fails() {
    let with = |code| {
        let lib = "mod plan; mod rank; mod walk; pub use rank::Catalog;";
        layers_of(
            "discovery",
            &[
                ("lib.rs", lib),
                ("rank.rs", "use crate::walk::Candidate;"),
                ("walk.rs", "use crate::plan::Root;"),
                ("plan/mod.rs", "mod root; pub use self::root::Root;"),
                ("plan/root.rs", code),
            ],
        )
    };
    for code in [
        "use crate::rank::Catalog;",
        "use crate::Catalog;",
        "use crate::{plan, rank::{self, Catalog}};",
        "use super::super::rank::*;",
        "fn f() { vec![crate::Catalog::new()]; }",
    ] {
        let (passed, output) = with(code);
        let circle = "plan/root.rs → rank.rs → walk.rs → plan/root.rs";
        assert!(!passed && output.contains(circle), "{code}: {output}");
    }
    assert!(with("/// See [`crate::Catalog`].\npub struct Root;").0);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn a_hidden_item_fails() {
    let (passed, output) = layers_of("model", &[("lib.rs", "#[doc(hidden)] pub fn f() {}")]);
    assert!(!passed && output.contains("lib.rs has a `doc(hidden)` item"), "{output}");
    assert!(layers_of("model", &[("lib.rs", "/// Not `doc(hidden)`.\npub fn f() {}")]).0);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no cargo")]
fn a_library_that_names_a_command_fails() {
    let with = |code| layers_of("model", &[("lib.rs", code)]);
    for code in [
        r#"const A: &str = "run `chimera-interop check`";"#,
        r#"fn f() { format!("pass `--exclude {folder}`"); }"#,
        r#"#[error("run chimera-interop review")] struct E;"#,
    ] {
        let (passed, output) = with(code);
        assert!(!passed && output.contains("lib.rs names a command or flag"), "{code}: {output}");
    }
    assert!(with("/// See `chimera-interop check`.\nconst A: &str = \"add `---`\";").0);
}
