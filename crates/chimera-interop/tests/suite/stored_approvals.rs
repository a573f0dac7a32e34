//! The record of approvals that 0.1.1 wrote, byte for byte. Every later release must honour it.

use crate::common::{Machine, approve_pending};
use chimera_config::ApprovedSet;
use chimera_interop::fs::Disk;
use chimera_interop::{Actor, Interop, Sources};

const RECORD: &str = include_str!("../stored/0.1.1/approved.toml");
const RECORD_PATH: &str = "home/.chimera/approved.toml";
const APPROVED: [&str; 6] = ["Keeper", "deploy", "kit:greet", "kit:lint", "kit:tidy", "ship"];

const CONFIG: &str = r#"
policy.review = "required"

[skills]
bundled = false
scan-foreign = true
scan-project = true
scan-commands = true
"#;

/// The files that were approved. With one link, they need each way of hashing a third party's text.
const FILES: [(&str, &str); 8] = [
    (
        "project/.claude/skills/deploy/SKILL.md",
        "---\ndescription: Deploy\nallowed-tools: Read\n---\nGo.\n",
    ),
    ("project/.claude/skills/deploy/scripts/café.sh", "true\n"),
    ("project/.claude/commands/ship.md", "---\ndescription: Ship\n---\nShip !`git status`.\n"),
    (
        "project/.claude/agents/Keeper.md",
        "---\nname: Keeper\ndescription: d\nmemory: project\n---\nDo the work.\n",
    ),
    (
        "kit/.claude-plugin/plugin.json",
        r#"{"name": "kit", "commands": {
            "greet": {"content": "Say hello.", "description": "Greet"},
            "tidy": {"source": "./tidy.md", "allowedTools": ["Edit"]}}}"#,
    ),
    ("kit/tidy.md", "---\ndescription: Tidy\n---\nTidy up.\n"),
    (
        "kit/skills/lint/SKILL.md",
        "---\ndescription: Lint\n---\nRun ${CLAUDE_PLUGIN_ROOT}/bin/lint.sh.\n",
    ),
    ("kit/bin/lint.sh", "true\n"),
];

fn machine() -> Machine {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", CONFIG);
    machine.write(RECORD_PATH, RECORD);
    for (path, content) in FILES {
        machine.write(path, content);
    }
    machine.link_as_written("project/.claude/skills/deploy/run", "scripts/café.sh");
    machine
}

fn open(machine: &Machine) -> Interop {
    machine.builder().sources(Sources::new().with_plugin(machine.path("kit"))).build()
}

fn loaded(machine: &Machine) -> Vec<String> {
    let catalog = open(machine).scan();
    let skills = catalog.skills().iter().map(|skill| skill.name().to_string());
    let agents = catalog.agents().iter().map(|agent| agent.name().to_string());
    let mut names: Vec<String> = skills.chain(agents).collect();
    names.sort();
    names
}

/// Describes each entry that the release wrote, as it is read now.
fn entries(machine: &Machine) -> Vec<String> {
    let record = ApprovedSet::read(&Disk, &machine.path(RECORD_PATH)).expect("a readable record");
    let released = record.entries().iter().take(APPROVED.len());
    released
        .map(|entry| {
            let path = entry.path.as_ref().map_or("no file", |path| path.as_str());
            let files = Vec::from_iter(entry.fingerprint.files().map(|(file, _)| file));
            format!("{path}\n  asks {:?}\n  covers {files:?}\n", entry.asks)
        })
        .collect()
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn each_entry_keeps_its_path_its_asks_and_its_files() {
    let expected = r#"/home/owner/project/.claude/commands/ship.md
  asks ["shell-snippet: git status"]
  covers ["ship.md"]
/home/owner/project/.claude/skills/deploy/SKILL.md
  asks ["pre-approved-tool: Read", "script: scripts/café.sh"]
  covers ["SKILL.md", "run", "run (link)", "scripts/café.sh"]
no file
  asks []
  covers ["(in memory)", "(manifest)", "(text)"]
/home/owner/kit/skills/lint/SKILL.md
  asks ["script: ${CLAUDE_PLUGIN_ROOT}/bin/lint.sh"]
  covers ["${CLAUDE_PLUGIN_ROOT}/bin/lint.sh", "SKILL.md"]
/home/owner/kit/tidy.md
  asks ["pre-approved-tool: Edit"]
  covers ["(manifest)", "tidy.md"]
/home/owner/project/.claude/agents/Keeper.md
  asks ["all-tools: every tool", "memory: project"]
  covers ["Keeper.md"]
"#;
    assert_eq!(entries(&machine()).concat(), expected);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn what_was_approved_loads_under_required_review_and_only_by_the_record() {
    let machine = machine();
    assert_eq!(loaded(&machine), APPROVED);
    machine.write(RECORD_PATH, "");
    assert_eq!(loaded(&machine), [""; 0]);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn each_entry_outlasts_a_later_approval() {
    let machine = machine();
    let before = entries(&machine);
    machine.agent("project", "scout", "");
    assert_eq!(loaded(&machine), APPROVED);

    let interop = open(&machine);
    let mut report = interop.review().to_approve(&["scout"], &[]).unwrap();
    interop.approve(Actor::Owner, &mut report).unwrap();
    assert_eq!(entries(&machine), before);
    assert!(machine.read(RECORD_PATH).starts_with("version = 2\n"));
    let mut expected = [&APPROVED[..], &["scout"]].concat();
    expected.sort_unstable();
    assert_eq!(loaded(&machine), expected);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_later_write_takes_a_credential_out_of_an_old_entry() {
    let machine = machine();
    machine.write(RECORD_PATH, RECORD.replace("git status", "api --token hunter2hunter2"));
    machine.agent("project", "scout", "");
    approve_pending(&open(&machine));
    assert!(machine.read(RECORD_PATH).contains("api --token hunt…"));
    assert_eq!(loaded(&machine).len(), APPROVED.len() + 1);
}
