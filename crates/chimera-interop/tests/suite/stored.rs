//! What each release wrote to disk, byte for byte. Every later release must open it.

use crate::common::Machine;
use chimera_interop::config::Layer;
use chimera_interop::{
    Call, ExportOptions, Harness, Key, Offer, Taint, TaintKind, TaintLedger, Vocabulary,
};

const CONFIG: &str = include_str!("../stored/0.1.0/config.toml");
const LEDGER: &str = include_str!("../stored/0.1.0/ledger.json");
const LEDGER_1: &str = include_str!("../stored/0.1.1/ledger-1.json");
const LEDGER_2: &str = include_str!("../stored/0.1.1/ledger-2.json");
const APPROVALS: &str = include_str!("../stored/approvals-1/approved.toml");
const EXPORT_MD: &str = include_str!("../stored/export-1/cafe.md");
const EXPORT_TOML: &str = include_str!("../stored/export-1/reader.toml");
const INDEX: &str = include_str!("../stored/0.1.0/memory/MEMORY.md");
const TOPIC: &str = include_str!("../stored/0.1.0/memory/topics/build.md");

fn offer() -> Offer {
    Offer::new(Vocabulary::Claude.tools(["Read", "Write", "Edit"])).authorizing_each_call()
}

#[test]
fn a_config_file_keeps_each_value() {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", CONFIG);
    let settings = machine.builder().build().settings();
    assert_eq!(settings.diagnostics(), []);
    let is_stored = |key: &Key| matches!(settings.layers(key), [Layer::File(_)]);
    let stored = settings.keys().into_iter().filter(is_stored);
    assert_eq!(
        stored.map(|key| format!("{key} {}", settings.value(&key))).collect::<Vec<_>>(),
        [
            "skills.scan-foreign true",
            r#"skills.foreign-dirs ["~/.codex/skills", "~/team skills"]"#,
            "skills.scan-project true",
            "skills.scan-plugins true",
            "skills.bundled false",
            r#"skills.disabled ["deploy", "kit:café"]"#,
            "agents.claude false",
            r#"agents.harnesses ["codex", "copilot"]"#,
            r#"agents.disabled ["reviewer"]"#,
            "agents.max-files 50",
            r#"agents.plugin-tools.review_kit ["Read", "Bash(git log *)"]"#,
            r#"models.haiku "mid""#,
            r#"models.top "big-model""#,
            r#"policy.reach "workspace""#,
            r#"policy.approval "manual""#,
            r#"policy.deny ["WebFetch", "mcp__db"]"#,
            "policy.trust-workspace false",
        ]
    );
}

#[test]
fn a_memory_directory_of_each_scope_is_found_and_read() {
    for (scope, dir) in [
        ("user", "home/.claude/agent-memory/Keeper"),
        ("project", "project/.claude/agent-memory/Keeper"),
        ("local", "project/.claude/agent-memory-local/Keeper"),
    ] {
        let machine = Machine::new();
        machine.agent("home", "Keeper", &format!("memory: {scope}"));
        machine.write(&format!("{dir}/MEMORY.md"), INDEX);
        machine.write(&format!("{dir}/topics/build.md"), TOPIC);
        let interop = machine.builder().build();
        let run = interop.session(offer()).start_as_owner(&interop.scan().agents()[0]);
        assert!(run.system_prompt().contains("\n- The café build is slow: topics/build.md\n"));
        assert_eq!(run.read_memory("topics/build.md").unwrap(), "Run `make -j2`.\n");
    }
}

#[test]
fn a_ledger_keeps_its_taint() {
    let session = Machine::new().builder().build().session(offer());
    assert_eq!(session.authorize(&Call::new("Write")).as_str(), "allow");
    session.taint().restore(serde_json::from_str(LEDGER).unwrap());
    assert_eq!(session.authorize(&Call::new("Write")).as_str(), "ask");
    let expected = [
        (TaintKind::Agent, "/repo/.claude/agents/a.md"),
        (TaintKind::Memory, "/repo/.claude/agent-memory/a/MEMORY.md"),
        (TaintKind::Skill, "/repo/.chimera/skills/s/SKILL.md"),
        (TaintKind::Description, "/repo/.chimera/skills/s/SKILL.md"),
        (TaintKind::Host, "https://example.com/café"),
    ];
    assert_eq!(session.taint().entries(), expected.map(|(kind, source)| Taint::new(kind, source)));
}

/// What both ledgers of 0.1.1 hold. All but the last is repository text.
fn conversation() -> [Taint; 5] {
    [
        (TaintKind::Agent, "/home/owner/project/.claude/agents/Keeper.md"),
        (TaintKind::Memory, "/home/owner/project/.claude/agent-memory/Keeper/MEMORY.md"),
        (TaintKind::Skill, "/home/owner/project/.claude/skills/deploy/SKILL.md"),
        (TaintKind::Description, "/home/owner/project/.claude/agents/Keeper.md"),
        (TaintKind::Host, "https://example.com/café"),
    ]
    .map(|(kind, source)| Taint::new(kind, source))
}

/// Opens a ledger in a trusted workspace, and then opens what that one saves.
fn opened_and_reopened(json: &str) -> [TaintLedger; 2] {
    let open = |json: &str| {
        let ledger = TaintLedger::new();
        ledger.set_trust_workspace(true);
        ledger.restore(serde_json::from_str(json).expect("a readable ledger"));
        ledger
    };
    let opened = open(json);
    let reopened = open(&serde_json::to_string(&opened.save()).expect("a saved ledger"));
    [opened, reopened]
}

#[test]
fn a_ledger_of_version_1_is_all_taint_even_under_trust() {
    for ledger in opened_and_reopened(LEDGER_1) {
        assert_eq!(ledger.entries(), conversation());
    }
}

#[test]
fn a_ledger_of_version_2_keeps_trusted_text_until_trust_is_withdrawn() {
    for ledger in opened_and_reopened(LEDGER_2) {
        assert_eq!(ledger.entries(), conversation()[4..]);
        ledger.set_trust_workspace(false);
        assert_eq!(ledger.entries(), conversation());
    }
}

#[test]
fn a_record_still_approves_the_same_bytes_and_knows_what_they_asked_for() {
    let machine = Machine::new();
    let skill = "project/.claude/skills/deploy/SKILL.md";
    machine.write("home/.chimera/approved.toml", APPROVALS);
    machine.agent("project", "Keeper", "");
    machine.define(skill, "description: Deploy\nallowed-tools: Read", "Go.");
    machine.write("project/.claude/skills/deploy/scripts/café.sh", "true\n");
    let report = machine.builder().build().review();
    assert_eq!((report.items.len(), report.passes()), (2, true));

    machine.define(skill, "description: Deploy\nallowed-tools: Read, Bash", "Go.");
    let item = machine.builder().build().review().items.remove(0);
    assert_eq!(item.changes, ["changed SKILL.md"]);
    assert_eq!(Vec::from_iter(item.new_asks.iter().map(|ask| ask.detail())), ["Bash"]);
}

#[test]
fn an_export_of_version_1_is_skipped_and_stays_for_as_long_as_its_source() {
    let cafe = "project/.claude/agents/café --- crème.md";
    for (target, path, text, source) in [
        (Harness::OpenCode, "project/.opencode/agents/cafe.md", EXPORT_MD, cafe),
        (
            Harness::Codex,
            "home/.codex/agents/reader.toml",
            EXPORT_TOML,
            "home/.claude/agents/reader.md",
        ),
    ] {
        let machine = Machine::new();
        machine.write(path, text);
        let interop = machine.builder().all_sources().argument(Key::ClaudeAgents, false).build();
        assert_eq!(interop.scan().agents().len(), 0);
        let report = || interop.plan_export(&ExportOptions::new(target)).unwrap().report().clone();
        assert_eq!(report().removed, [machine.path(path)]);
        machine.write(source, "");
        assert_eq!(report().kept[0].path, machine.path(path));
    }
}
