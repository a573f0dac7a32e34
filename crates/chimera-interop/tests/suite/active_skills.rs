//! Skills that narrow, for a host that asks for it.

use crate::common::Machine;
use chimera_interop::{
    Call, Catalog, Decision, Offer, Removal, Session, SkillNarrowing, Vocabulary,
};

const ALL: [&str; 5] = ["Read", "Edit", "Bash", "Skill", "Agent"];

fn start(header: &str) -> (Machine, Catalog, Session) {
    let machine = Machine::new();
    machine.define("home/.chimera/skills/s/SKILL.md", &format!("description: d\n{header}"), "");
    machine.agent("home", "a", "memory: user");
    let interop = machine.builder().build();
    let session =
        interop.session(Offer::new(Vocabulary::Claude.tools(ALL)).authorizing_each_call());
    (machine, interop.scan(), session)
}

#[test]
fn each_header_leaves_what_it_should_and_only_while_the_skill_is_active() {
    let cases: [(&str, &[&str], &[&str]); 7] = [
        ("", &ALL, &ALL),
        ("disallowed-tools: Bash Edit", &["Read", "Skill", "Agent"], &["Read", "Skill", "Agent"]),
        ("allowed-tools: Read WebFetch Bash(git *)", &ALL, &["Read", "Bash(git *)"]),
        (
            "disallowed-tools: shell Ｅｄｉｔ",
            &["Read", "Skill", "Agent"],
            &["Read", "Skill", "Agent"],
        ),
        ("allowed-tools: []", &ALL, &[]),
        ("allowed-tools: Bash(git", &ALL, &[]),
        ("disallowed-tools: Bash(rm", &["Read", "Skill"], &["Read", "Skill"]),
    ];
    for (header, disallowed, all_but_allowed) in cases {
        let (_machine, catalog, session) = start(header);
        let activation = session.activate(catalog.skill("s").unwrap(), "").unwrap();
        for (how, left) in [
            (SkillNarrowing::Disallowed, disallowed),
            (SkillNarrowing::AllButAllowed, all_but_allowed),
        ] {
            assert_eq!(session.main_grant().labels(), ALL, "{header}");
            let _active = session.narrow_by(activation.skill(), how);
            assert_eq!(session.main_grant().labels(), left, "{header}");
        }
    }
}

#[test]
fn it_reaches_agents_below_its_user_and_no_others() {
    let (_machine, catalog, session) = start("disallowed-tools: Edit");
    let (skill, agent) = (catalog.skill("s").unwrap(), catalog.agent("a").unwrap());
    let (user, other) = (session.start(agent).unwrap(), session.start(agent).unwrap());
    let below = user.start(agent).unwrap();
    let active = user.narrow_by(skill, SkillNarrowing::Disallowed);
    session.set_tools(Vocabulary::Claude.tools(ALL));
    let why_not = [&user, &below, &other].map(|run| run.grant().why_not("Edit"));
    assert_eq!(why_not, [Some(Removal::Skill), Some(Removal::Parent), None]);
    assert_eq!(user.grant().memory_tools().count(), 0);
    assert_eq!(session.main_grant().labels(), ALL);

    drop(active);
    assert_eq!(below.grant().why_not("Edit"), None);
    let _active = session.narrow_by(skill, SkillNarrowing::Disallowed);
    assert_eq!(other.grant().why_not("Edit"), Some(Removal::Parent));
}

#[test]
fn a_scope_knows_the_skills_folder_and_spares_no_approval() {
    let (machine, catalog, session) = start("allowed-tools: Bash(${CLAUDE_SKILL_DIR}/run *)");
    let _active = session.narrow_by(catalog.skill("s").unwrap(), SkillNarrowing::AllButAllowed);
    session.set_approval(chimera_interop::Approval::Manual);
    let run = |command: &str| session.authorize(&Call::new("Bash").with_command(command));
    let script = format!("'{}' now", machine.path("home/.chimera/skills/s/run"));
    assert!(matches!(run(&script), Decision::Ask(_)), "{}", run(&script));
    assert!(matches!(run("/run now"), Decision::Deny(_)));
}

#[test]
fn a_scope_on_the_skill_tool_holds_for_the_main_agent() {
    let (_machine, catalog, session) = start("allowed-tools: Skill(algo-dfs)");
    let _active = session.narrow_by(catalog.skill("s").unwrap(), SkillNarrowing::AllButAllowed);
    let activates = |name| session.activate(catalog.skill(name).unwrap(), "").is_ok();
    assert!(activates("algo-dfs") && !activates("algo-bfs"));
    assert!(session.start(catalog.agent("a").unwrap()).is_err());
}
