//! A search through a session: what it may find, and what it records.

use crate::common::Machine;
use chimera_interop::{Key, Listing, SearchIndex, SkillNarrowing, ToolSchema, Vocabulary};

fn machine() -> Machine {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", "skills.bundled = false");
    for (name, description) in [("ship", "Deploy it"), ("undo", "Take back a bad deploy")] {
        let path = format!("project/.chimera/skills/{name}/SKILL.md");
        machine.define(&path, &format!("description: {description}"), "");
    }
    machine
}

#[test]
fn only_the_matches_that_are_shown_are_taint() {
    let machine = machine();
    let interop = machine.builder().argument(Key::TrustWorkspace, false).build();
    let index = SearchIndex::new(interop.scan().skills());
    let session = interop.session([]);
    assert!(session.search_skills(&index, "zebra", 10).text().starts_with("No skill matches"));
    assert_eq!(session.taint().entries(), []);

    let matches = session.search_skills(&index, "deploy", 1);
    assert_eq!(matches.text(), "## Available Skills\n- **ship**: Deploy it");
    let entries = session.taint().entries();
    assert!(entries.len() == 1 && entries[0].to_string().contains("ship"), "{entries:?}");

    session.skills_section_for(&index, "deploy", Listing::new());
    assert_eq!(session.taint().entries().len(), 2);
}

#[test]
fn a_kept_index_follows_the_sessions_rules() {
    let machine = machine();
    let header = "description: d\nallowed-tools: Skill(undo)";
    machine.define("home/.chimera/skills/careful/SKILL.md", header, "");
    let interop = machine.builder().build();
    let catalog = interop.scan();
    let index = SearchIndex::new(catalog.skills());
    let offer = chimera_interop::Offer::new(Vocabulary::Claude.tools(["Skill"]));
    let session = interop.session(offer.authorizing_each_call());
    let best = || session.search_skills(&index, "deploy", 1).skills()[0].name().to_string();

    let careful =
        session.narrow_by(catalog.skill("careful").unwrap(), SkillNarrowing::AllButAllowed);
    assert_eq!(best(), "undo");
    drop(careful);
    assert_eq!(best(), "ship");
}

#[test]
fn the_search_tool_needs_only_a_query() {
    let schema = serde_json::to_value(ToolSchema::for_search()).unwrap();
    assert_eq!(schema["required"], serde_json::json!(["query"]));
    assert_eq!(schema["properties"]["limit"]["type"], "integer");
}
