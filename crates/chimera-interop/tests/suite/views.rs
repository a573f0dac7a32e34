//! The views, as a Rust host reads them. The fixtures hold their JSON.

use crate::common::Machine;
use chimera_interop::discovery::{Outcome, PlaceState};
use chimera_interop::view::{self, Cause, Refusal};
use chimera_interop::{Actor, Call, Decision, Key, Offer, Removal, Strictness, Vocabulary};
use serde_json::json;

#[test]
fn why_names_the_setting_and_the_whole_path_of_its_file() {
    let machine = Machine::new();
    machine.define("home/.chimera/skills/deploy/SKILL.md", "description: d", "Ship it.");
    machine.write("home/.chimera/config.toml", "[skills]\ndisabled = [\"deploy\"]\n");
    let catalog = machine.builder().build().scan();

    let why = view::Why::new("deploy", &catalog);
    let file = machine.path("home/.chimera/config.toml");
    assert_eq!(why.candidates[0].outcome, Outcome::Disabled);
    assert_eq!(why.candidates[0].reason, format!("it is in `skills.disabled` (set by {file})"));
    assert_eq!(Refusal::from(catalog.skill("deploy").unwrap_err()).cause, Cause::Disabled);

    let miss = view::Why::new("deplyo", &catalog);
    assert_eq!(miss.near[0].as_str(), "deploy");
    let codex =
        miss.sources.iter().find(|entry| entry.source.as_str() == "~/.codex/skills").unwrap();
    assert_eq!(codex.state, PlaceState::Off(vec![Key::ScanForeign]));
    assert_eq!(codex.switch_on, ["set `skills.scan-foreign` to true"]);
}

#[test]
fn views_outlive_the_session_and_serialise_on_another_thread() {
    let machine = Machine::new();
    machine.agent("project", "reviewer", "tools: Read");
    let (detail, verdict, check) = {
        let interop = machine.builder().build();
        let catalog = interop.scan();
        let session = interop.session(Offer::new(Vocabulary::Claude.tools(["Read", "Edit"])));
        let run = session.start_as_owner(catalog.agent("reviewer").unwrap());
        (
            view::AgentDetail::new(&run, &catalog),
            view::Verdict::new(run.authorize(&Call::new("Edit")), catalog.settings()),
            view::Check::new(&interop.check(Strictness::Lenient)),
        )
    };
    assert_eq!(detail.entry.tools, ["Read"]);
    assert_eq!(detail.removed[0].rule, Removal::NotListed);
    assert!(matches!(verdict.decision, Decision::Deny(_)));

    let json = std::thread::spawn(move || json!([detail, verdict, check])).join().unwrap();
    assert_eq!(json[0]["removed"][0]["rule"], "not-listed");
    assert_eq!(json[1]["decision"], "deny");
    assert_eq!(json[2]["checked"], json!({"agents": 1, "commands": 0, "skills": 0}));
}

#[test]
fn a_review_is_summed_up_in_order_of_attention() {
    let machine = Machine::new();
    machine.folder("project/.git");
    let hook = r#"{"hooks": {"Stop": [{"hooks": [{"command": "true"}]}]}}"#;
    for file in [".claude/settings.json", "app/.claude/settings.json", "samples/on-stop.json"] {
        machine.write(&format!("project/{file}"), hook);
    }
    machine.write("project/.mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    machine.agent("project", "reviewer", "tools: Read");
    let interop = machine.builder().build();
    interop.approve(Actor::Owner, &mut interop.review()).unwrap();
    machine.agent("project", "reviewer", "tools: Read, Grep");

    let sources = interop.review().by_source();
    assert_eq!(
        json!(sources[0]),
        json!({"source": ".claude/agents", "definitions": {"changed": 1}, "asks": {}})
    );
    assert_eq!(
        Vec::from_iter(sources[1..].iter().map(|entry| entry.source.as_str())),
        ["./.claude/settings.json", "./.mcp.json", "./app/.claude/settings.json", "templates"]
    );
}
