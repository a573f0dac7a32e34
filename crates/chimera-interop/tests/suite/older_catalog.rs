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

#[test]
fn a_disabled_list_that_cannot_be_read_leaves_every_skill_to_the_owner() {
    let machine = Machine::new();
    let (catalog, session) = open(&machine);
    machine.write("home/.chimera/config.toml", "skills.disabled = 3");
    let newer = machine.builder().argument(Key::ScanForeign, true).build().scan();
    assert!(!chimera_interop::format_skills_for_prompt(newer.skills()).contains("wipe"));

    session.set_settings(newer.settings());
    let skill = catalog.skill("wipe").unwrap();
    assert!(session.activate(skill, "").is_err() && session.activate_as_owner(skill, "").is_ok());
    assert_eq!(session.authorize(&Call::new("Skill").with_skill("wipe")).as_str(), "deny");
}

#[test]
fn an_agent_that_is_switched_off_stops_running_and_is_not_suggested() {
    let machine = Machine::new();
    let (catalog, session) = open(&machine);
    let run = session.start(catalog.agent("helper").unwrap()).unwrap();
    let state = || {
        let miss = session.find_agent(&catalog, "hleper").unwrap_err().to_string();
        (run.authorize(&Call::new("Skill").with_skill("wipe")).as_str(), miss.contains("helper"))
    };
    assert_eq!(state(), ("allow", true));
    session.set_settings(&catalog.settings().clone().with(Key::DisabledAgents, "helper").unwrap());
    assert_eq!(state(), ("deny", false));
}

#[test]
fn a_call_is_denied_for_a_name_that_its_harness_switches_off_and_not_for_an_unknown_one() {
    let machine = Machine::new();
    machine.write("home/.claude/settings.json", r#"{"skillOverrides": {"wipe": "off"}}"#);
    let (catalog, session) = open(&machine);
    let decide =
        |name| session.authorize_in(&catalog, &Call::new("Skill").with_skill(name)).as_str();
    assert_eq!(["wipe", "built-in"].map(decide), ["deny", "allow"]);
}
