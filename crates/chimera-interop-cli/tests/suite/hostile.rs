//! The real binary on hostile files: within a memory limit, and with nothing that a terminal would obey.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn write(home: &Path, path: &str, content: impl AsRef<[u8]>) {
    let path = home.join(path);
    fs::create_dir_all(path.parent().expect("a parent")).expect("a new folder");
    fs::write(path, content).expect("a written file");
}

fn run(home: &Path, arguments: &[&str]) -> Output {
    let mut shell = Command::new("/bin/sh");
    shell.args([
        "-c",
        "ulimit -v 500000; exec \"$0\" \"$@\"",
        env!("CARGO_BIN_EXE_chimera-interop"),
    ]);
    shell
        .args(arguments)
        .env_clear()
        .env("HOME", home)
        .current_dir(home)
        .output()
        .expect("sh starts")
}

/// Makes one kind of hostile file at the given path.
type Maker = fn(&Path) -> std::io::Result<()>;

const HOSTILE: [(&str, Maker); 9] = [
    ("sparse", |path| fs::File::create(path)?.set_len(1 << 30)),
    ("endless header", |path| fs::write(path, format!("---\n{}", "a: b\n".repeat(100_000)))),
    ("anchors", |path| {
        let levels: String =
            (1..100).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
        fs::write(path, format!("---\na0: &a0 x\n{levels}---\n"))
    }),
    ("brackets", |path| fs::write(path, format!("---\na: {}\n---\n", "[".repeat(60_000)))),
    ("noise", |path| {
        fs::write(
            path,
            (0..100_000_u32)
                .map(|n| n.wrapping_mul(2_654_435_761).to_be_bytes()[0])
                .collect::<Vec<_>>(),
        )
    }),
    ("cycle", |path| symlink(path, path)),
    ("zero", |path| symlink("/dev/zero", path)),
    ("fifo", |path| Command::new("mkfifo").arg(path).status().map(drop)),
    ("folder", |path| fs::create_dir(path)),
];

/// Makes `path` with `make`, and requires a diagnostic that names it beside a loaded neighbour.
fn survives(path: &str, what: &str, make: impl Fn(&Path) -> std::io::Result<()>) {
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let home = scratch.path();
    write(home, ".chimera/skills/good/SKILL.md", "---\ndescription: d\n---\n");
    write(home, ".chimera/agents/good.md", "---\ndescription: d\ntools: grep\n---\n");
    write(home, ".chimera/config.toml", "agents.harnesses = 'codex'");
    write(home, path, "");
    fs::remove_file(home.join(path)).and_then(|()| make(&home.join(path))).expect("a hostile file");

    let json = |arguments: &[&str]| -> Value {
        let output = run(home, arguments);
        serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{what} at {path}: {output:?}"))
    };
    let good = json(&["why", "good", "--json"]);
    assert_eq!(
        good["candidates"]
            .as_array()
            .map(|all| all.iter().filter(|one| one["outcome"] == "loaded").count()),
        Some(2)
    );
    let report = json(&["check", "--json"]);
    let mut paths = report["diagnostics"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|found| found["path"].as_str());
    assert!(paths.any(|named| named.ends_with(path)), "{what} at {path}: {report}");
}

#[test]
fn each_hostile_file_gets_a_diagnostic_and_spares_its_neighbours() {
    let places = [
        ".chimera/skills/bad/SKILL.md",
        ".claude/agents/bad.md",
        ".codex/agents/bad.toml",
        ".chimera/config.toml",
        ".claude/plugins/installed_plugins.json",
    ];
    for path in places {
        // Among agents, a folder is a folder whatever it is called.
        for (what, make) in
            HOSTILE.iter().filter(|(what, _)| *what != "folder" || !path.contains("agents"))
        {
            survives(path, what, make);
        }
    }
}

#[test]
fn deep_or_dense_json_and_toml_are_refused() {
    let json = ".claude/plugins/installed_plugins.json";
    for (path, start, unit, times) in [
        (json, "", "[", 8_000_000),
        (json, "", "{\"a\":", 1_000_000),
        (json, "{\"plugins\": [", "{\"\":0},", 1_100_000),
        (".chimera/config.toml", "a = ", "[", 8_000_000),
        (".chimera/config.toml", "a = ", "{a=", 10_000),
        (".chimera/config.toml", "[", "a.", 100_000),
        (".chimera/config.toml", "a = [", "{a=1},", 1_300_000),
        (".codex/agents/bad.toml", "a = ", "[", 1_000_000),
        (".codex/agents/bad.toml", "a = [", "{a=1},", 170_000),
    ] {
        survives(path, unit, |path| fs::write(path, start.to_owned() + &unit.repeat(times)));
    }
}

#[test]
fn a_root_of_too_many_entries_stops_with_a_warning() {
    let scratch = tempfile::tempdir().unwrap();
    let home = scratch.path();
    write(home, "root/zz-good/SKILL.md", "---\ndescription: d\n---\n");
    write(home, "root/zz-good.md", "---\nname: good\ndescription: d\n---\n");
    write(home, "root/junk/0", "");
    // Hard links are the cheapest entries to make, but a file may have only so many.
    for number in 1..=100_000 {
        let (first, next) = (
            home.join(format!("root/junk/{}", number / 10_000 * 10_000)),
            home.join(format!("root/junk/{number}")),
        );
        if first == next { fs::write(next, "") } else { fs::hard_link(first, next) }.unwrap();
    }
    fs::create_dir(home.join(".claude")).unwrap();
    for (kind, good) in [("skills", "zz-good"), ("agents", "good")] {
        symlink("../root", home.join(".claude").join(kind)).unwrap();
        let listing: Value =
            serde_json::from_slice(&run(home, &[kind, "--json", "--foreign"]).stdout).unwrap();
        assert!(
            listing[kind].as_array().unwrap().iter().any(|found| found["name"] == good),
            "{listing}"
        );
        assert!(
            listing["diagnostics"]
                .as_array()
                .unwrap()
                .iter()
                .any(|found| found["code"] == "entry-limit")
        );
    }
}

#[test]
fn no_text_from_a_file_name_or_path_reaches_the_terminal_raw() {
    const EVIL: &str = "x\u{1b}[2J\u{9b}\u{7}\u{202e}";
    const IN_YAML: &str = r"x\e[2J\x9b\a\u202e";
    let scratch = tempfile::tempdir().unwrap();
    let home = &scratch.path().join(EVIL);
    write(
        home,
        &format!(".chimera/skills/{EVIL}/SKILL.md"),
        format!("---\nname: s\ndescription: {EVIL}\n{EVIL}: a\n---\n{EVIL}"),
    );
    write(home, &format!(".chimera/skills/{EVIL}/{EVIL}"), "");
    let header = ["name", "description", "model", "permissionMode", "skills"]
        .map(|key| format!("{key}: \"{IN_YAML}\"\n"))
        .concat();
    write(
        home,
        &format!(".claude/agents/{EVIL}.md"),
        format!("---\n{header}tools: \"Read({IN_YAML}), {IN_YAML}\"\n---\n{EVIL}"),
    );
    write(
        home,
        ".chimera/config.toml",
        r#"skills = { scan-foreign = true, foreign-dirs = ["\u001b[2J"], "\u001b" = 1 }"#,
    );
    symlink(EVIL, home.join(".claude/agents/link.md")).unwrap();

    let commands: [&[&str]; 14] = [
        &[],
        &["skills", "-v"],
        &["skills", "show", "s", EVIL],
        &["skills", "prompt"],
        &["agents", "-v"],
        &["agents", "show", EVIL],
        &["agents", "prompt"],
        &["agents", "authorize", EVIL, "Read", "--path", "a"],
        &["why", EVIL],
        &["why", "s"],
        &["why", "x"],
        &["check"],
        &["config"],
        &["config", "set", EVIL, EVIL],
    ];
    for command in commands {
        for format in [&[][..], &["--json"]] {
            let output = run(home, &[command, format].concat());
            let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(
                !shown.contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}']),
                "{command:?}: {shown:?}"
            );
            assert!(
                !shown.is_empty() && output.status.code().is_some_and(|status| status <= 1),
                "{command:?}: {shown}"
            );
        }
    }
}
