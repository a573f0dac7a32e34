//! A session refuses what its settings now switch off, whichever scan found it.

use crate::common::Machine;
use chimera_interop::{Call, Catalog, Key, Offer, SearchIndex, Session, Vocabulary};

fn open(machine: &Machine) -> (Catalog, Session) {
    machine.define("home/.claude/skills/wipe/SKILL.md", "description: Clears disks", "Wipe it.");
    machine.write("home/.claude/skills/wipe/notes.txt", "Notes.");
    machine.agent("home", "helper", "skills: [wipe]");
    let interop = machine.builder().argument(Key::ScanForeign, true).build();
    let offer = Offer::new(Vocabulary::Claude.tools(["Skill", "Agent"])).authorizing_each_call();
    (interop.scan(), interop.session(offer))
}

/// Whether each way to the skill is open.
fn ways_to_the_skill(catalog: &Catalog, session: &Session) -> [bool; 7] {
    let skill = catalog.skill("wipe").expect("a skill");
    let run = session.start(catalog.agent("helper").expect("an agent")).expect("it starts");
    [
        session.activate(skill, "").is_ok(),
        session.activate_as_owner(skill, "").is_ok(),
        session.read_resource_for_model(catalog, skill, "notes.txt", 100).is_ok(),
        session.skills_prompt(catalog).contains("wipe"),
        session
            .search_skills(&SearchIndex::new(catalog.skills()), "disks", 5)
            .text()
            .contains("wipe"),
        session.find_skill(catalog, "wpie").is_err_and(|error| error.to_string().contains("wipe")),
        run.system_prompt().to_string().contains("Wipe it."),
    ]
}

#[test]
fn a_skill_that_is_disabled_or_whose_source_is_off_is_refused() {
    for (key, value) in [(Key::DisabledSkills, "wipe"), (Key::ScanForeign, "false")] {
        let machine = Machine::new();
        let (catalog, session) = open(&machine);
        assert_eq!(ways_to_the_skill(&catalog, &session), [true; 7]);
        session.set_settings(&catalog.settings().clone().with(key, value).unwrap());
        assert_eq!(ways_to_the_skill(&catalog, &session), [false; 7], "{value}");
    }
}

#[test]
fn a_call_that_names_what_is_disabled_is_denied() {
    let machine = Machine::new();
    let (catalog, session) = open(&machine);
    let calls = [Call::new("Skill").with_skill("Wipe"), Call::new("Agent").with_agent("helper")];
    let decisions = || calls.each_ref().map(|call| session.authorize(call).as_str());
    assert_eq!(decisions(), ["allow"; 2]);

    let settings = catalog.settings().clone().with(Key::DisabledSkills, "wipe").unwrap();
    session.set_settings(&settings.with(Key::DisabledAgents, "helper").unwrap());
    assert_eq!(decisions(), ["deny"; 2]);
    assert!(session.start(catalog.agent("helper").unwrap()).is_err());
    assert!(!session.agents_prompt(&catalog).contains("helper"));
}
