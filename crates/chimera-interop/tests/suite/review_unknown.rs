//! A key or a file that no list knows is always shown, wherever a harness could come to read it.

use chimera_interop::model::AskKind;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{Machine, approve_pending, review_here};

/// Files of each harness, with `@` wherever a key can be added. `#` is the same in TOML.
const SETTINGS: [(&str, &str); 17] = [
    (
        ".claude/settings.json",
        r#"{@"model": "x", "permissions": {@"deny": []}, "sandbox": {@"network": {@"deniedDomains": []}},
        "hooks": {"Stop": [{@"hooks": [{@"command": "a"}]}]}, "statusLine": {@"command": "a"}}"#,
    ),
    (".claude/launch.json", r#"{@"configurations": [{@"program": "a"}]}"#),
    (".mcp.json", r#"{@"mcpServers": {"a": {@"url": "a", "oauth": {@"clientId": "a"}}}}"#),
    (
        "kit/.claude-plugin/plugin.json",
        r#"{@"name": "kit", "author": {@"name": "a"}, "experimental": {@"themes": []}}"#,
    ),
    (
        ".claude-plugin/marketplace.json",
        r#"{@"name": "m", "plugins": [{@"name": "kit", "source": "./"}]}"#,
    ),
    (
        ".codex/config.toml",
        "#model = 'x'\n[tui]\n#theme = 'x'\n[features]\n#[mcp_servers.a]\n#command = 'a'\n",
    ),
    (".codex/hooks.json", r#"{@"hooks": {"Stop": [{@"hooks": [{@"command": "a"}]}]}}"#),
    ("kit/.codex-plugin/plugin.json", r#"{@"name": "kit", "interface": {@"category": "a"}}"#),
    (
        ".gemini/settings.json",
        r#"{@"ui": {@"footer": {@"hideCWD": true}}, "tools": {@"exclude": []}, "general": {@"vimMode": true}}"#,
    ),
    ("kit/gemini-extension.json", r#"{@"name": "kit", "mcpServers": {"a": {@"command": "a"}}}"#),
    (
        "opencode.jsonc",
        r#"{@"agent": {"a": {@"model": "x"}}, "provider": {"a": {@"options": {@"timeout": 1}}}, "mcp": {"a": {@"url": "a"}}}"#,
    ),
    (".github/copilot/settings.json", r#"{@"model": "x"}"#),
    (".github/hooks/a.json", r#"{@"version": 1, "hooks": {"sessionStart": [{@"bash": "a"}]}}"#),
    (
        ".vscode/settings.json",
        r#"{"chat": {@"agent": {@"maxRequests": 1}}, "github.copilot": {@"enable": {"a": false}}}"#,
    ),
    (".cursor/cli.json", r#"{@"permissions": {@"deny": []}}"#),
    (".cursor/hooks.json", r#"{@"hooks": {"stop": [{@"command": "a"}]}}"#),
    ("kit/.cursor-plugin/plugin.json", r#"{@"name": "kit"}"#),
];

const FOLDERS: [&str; 12] = [
    ".claude",
    ".claude/skills",
    ".codex",
    ".agents",
    ".gemini",
    ".opencode",
    ".github",
    ".github/copilot",
    ".cursor",
    "apps/web/.cursor",
    "kit",
    "kit/.claude-plugin",
];

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 256,
        rng_seed: RngSeed::Fixed(25),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// `template` with `key` at the mark that `place` picks, or with no key at all.
fn fill(template: &str, added: Option<(prop::sample::Index, &str, &str)>) -> String {
    let pieces = Vec::from_iter(template.split(['@', '#']));
    let mut text = pieces[0].to_owned();
    for (number, piece) in pieces[1..].iter().enumerate() {
        match added.filter(|(place, ..)| place.index(pieces.len() - 1) == number) {
            Some((_, key, value)) if template.contains('#') => {
                text += &format!("{key} = {}\n", value.replace(':', " ="))
            }
            Some((_, key, value)) => text += &format!("\"{key}\": {value}, "),
            None => {}
        }
        text += piece;
    }
    text
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_unknown_key_is_shown(
        (path, template) in prop::sample::select(&SETTINGS[..]),
        place: prop::sample::Index,
        key in "zq[a-zA-Z_]{1,10}",
        value in prop::sample::select(&["true", "false", "0", r#""""#, r#""text""#, "[]", r#"["a"]"#, "{}", r#"{"a": 1}"#, r#"[{"a": 1}]"#][..]),
    ) {
        let (machine, path) = (Machine::new(), &format!("project/{path}"));
        let interop = machine.open("project");
        machine.write(path, fill(template, None));
        approve_pending(&interop);
        prop_assert!(review_here(&interop).passes());

        machine.write(path, fill(template, Some((place, &key, value))));
        let report = review_here(&interop);
        let mut pending = report.elsewhere.iter().filter(|entry| entry.is_pending()).map(|entry| &entry.ask);
        prop_assert!(pending.any(|ask| ask.kind() == AskKind::Setting && ask.detail().contains(&key)), "{report:#?}");
    }

    #[test]
    fn an_unknown_file_is_shown(
        folder in prop::sample::select(&FOLDERS[..]),
        name in "(zq[a-z]{1,4}/){0,2}\\.?zq[a-z]{1,8}(\\.(json|toml|yaml|sh|js|cfg|bin))?",
    ) {
        let machine = Machine::new();
        machine.write("project/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
        let interop = machine.open("project");
        prop_assert!(review_here(&interop).passes());

        let path = format!("project/{folder}/{name}");
        machine.write(&path, "{}");
        let report = review_here(&interop);
        let found = Vec::from_iter(report.elsewhere.iter().map(|entry| (entry.ask.kind(), entry.file.clone())));
        prop_assert_eq!(found, [(AskKind::File, machine.path(&path))]);
        prop_assert!(!report.passes());
    }
}

#[test]
fn a_file_too_large_to_be_a_definition_is_shown_as_unread() {
    let machine = Machine::new();
    machine.write("project/.claude/notes/a.md", "x".repeat(1_200_000));
    let entries = review_here(&machine.open("project")).elsewhere;
    assert!(entries.iter().any(|entry| entry.ask.kind() == AskKind::Unread), "{entries:?}");
}

// The file is sparse, and so takes no room.
#[test]
#[cfg_attr(windows, ignore = "the file would not be sparse")]
fn a_review_that_has_spent_its_budget_approves_no_further_file() {
    let machine = Machine::new();
    machine.write("project/.claude/b.dat", "b");
    std::fs::File::create(machine.path("project/.claude/a.dat")).unwrap().set_len(1 << 30).unwrap();
    let entries = review_here(&machine.open("project")).elsewhere;
    let last = entries.iter().find(|entry| entry.file.ends_with("b.dat"));
    assert_eq!(last.map(|entry| entry.digest), Some(None), "{entries:?}");
}

/// A project whose hook runs `command`.
fn with_hook(command: &str) -> Machine {
    let machine = Machine::new();
    let hooks = serde_json::json!({"hooks": {"Stop": [{"hooks": [{"command": command}]}]}});
    machine.write("project/.claude/settings.json", hooks.to_string());
    machine.write("project/tools/a.py", "import b");
    machine
}

#[test]
fn a_hook_brings_in_the_compiled_files_beside_its_script_and_nothing_of_git() {
    let machine = with_hook("python tools/a.py .git/config");
    machine.write("project/tools/__pycache__/b.pyc", "");
    machine.write("project/.git/config", "");
    let entries = review_here(&machine.open("project")).elsewhere;
    let has = |file| entries.iter().any(|entry| entry.file.ends_with(file));
    assert_eq!((has("b.pyc"), has("config")), (true, false));
}

// Other systems cannot give a file such a name.
#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_all_be_listed_cannot_be_approved() {
    use std::os::unix::ffi::OsStrExt;

    for dir in ["project/tools", "project/.claude/hooks"] {
        let machine = with_hook("python tools/a.py");
        machine.folder(dir);
        let name = std::ffi::OsStr::from_bytes(b"\xFF.py");
        std::fs::write(machine.path(dir).as_std_path().join(name), "").unwrap();
        let entries = review_here(&machine.open("project")).elsewhere;
        let folder = entries.iter().find(|entry| entry.file == machine.path(dir));
        assert_eq!(folder.map(|entry| entry.digest), Some(None), "{dir}");
    }
}

#[test]
fn a_folder_too_deep_to_list_is_shown_whole() {
    let machine = Machine::new();
    let dir = format!("project/.claude{}", "/a".repeat(16));
    machine.write(&format!("{dir}/b/c.sh"), "");
    let entries = review_here(&machine.open("project")).elsewhere;
    assert!(entries.iter().any(|entry| entry.file == machine.path(&dir)), "{entries:?}");
}

#[test]
fn a_file_that_asks_for_too_much_to_list_says_so() {
    let many = |each: fn(usize) -> String| Vec::from_iter((0..10_001).map(each)).join(",");
    for (file, text) in [
        (".claude/settings.json", format!("{{{}}}", many(|number| format!("\"k{number}\": 1")))),
        ("opencode.json", format!("// {}\n{{}}", many(|number| format!("{{env:K{number}}}")))),
    ] {
        let machine = Machine::new();
        machine.write(&format!("project/{file}"), text);
        let entries = machine.open("project").review().elsewhere;
        let says_so = entries.iter().any(|entry| entry.ask.detail().contains("asks for 1 more"));
        assert!(says_so, "{file}");
    }
}
