//! A `config.toml` with a slip in it restricts no less than its author meant.

use crate::common::Machine;
use chimera_interop::{Call, Vocabulary};

/// Whether the model may use the skill `wipe`, and the tool Bash.
fn is_open(config: &str) -> (bool, bool) {
    let machine = Machine::new();
    machine.define("project/.chimera/skills/wipe/SKILL.md", "description: d", "Go.");
    machine.write("home/.chimera/config.toml", config);
    let interop = machine.builder().all_sources().build();
    let session = interop.session(Vocabulary::Claude.tools(["Bash", "Skill"]));
    let has_skill =
        interop.scan().skill("wipe").is_ok_and(|skill| session.activate(skill, "").is_ok());
    (has_skill, session.authorize(&Call::new("Bash")).as_str() == "allow")
}

#[test]
fn a_skill_stays_off_with_or_without_a_typo_elsewhere() {
    const TYPO: &str = "\n[other]\nx = flase";
    for config in [
        "[skills]\ndisabled = ['wipe']",
        "[skills]\n\"disabled\" = ['wipe']",
        "[skills]\ndisabled = 'tidy, wipe'",
        "[skills]\ndisabled = [\n  'tidy'\n  'wipe',\n]",
        "[skills]\ndisabled = {wipe = true}",
        "[skills]\ndisabled.wipe = true",
        "[skills.disabled]\nwipe = true",
        "skills = ['wipe']",
        "disabled = ['wipe', 3]",
        "[skills]\ndisable = ['wipe', 3]",
        "[skills]\ndisabled_skills = ['wipe']",
        "[skills\ndisable = ['wipe']",
        "[theme]\ndark = true\n{skills]\ndisabled = ['wipe']",
        "[policy]\n'review' = 'required'",
        "review = 'require'",
    ] {
        assert!(!is_open(config).0, "{config}");
        assert!(!is_open(&format!("{config}{TYPO}")).0, "{config}{TYPO}");
    }
    assert_eq!(is_open(TYPO), (true, false));
}

#[test]
fn a_misplaced_denial_holds_and_another_tools_table_is_left_alone() {
    assert_eq!(is_open("deny = ['Bash', 3]"), (true, false));
    assert_eq!(
        is_open("[lint]\ndeny = ['Bash']\ndisabled = ['wipe']\n[review]\nx = 1"),
        (true, true)
    );
}

#[test]
fn a_call_is_denied_by_its_plugins_name() {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", "skills.disabled = ['kit']");
    let session = machine.builder().build().session(Vocabulary::Claude.tools(["Skill"]));
    let decide = |name| session.authorize(&Call::new("Skill").with_skill(name)).as_str();
    assert_eq!(["kit:wipe", "other:wipe"].map(decide), ["deny", "allow"]);
}

#[test]
fn a_key_that_nests_too_deeply_is_not_parsed() {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", format!("{}a = 1", "a.".repeat(40)));
    let settings = machine.open("project").settings();
    let problems = Vec::from_iter(settings.diagnostics().iter().map(|problem| problem.problem()));
    assert!(problems.iter().any(|problem| problem.contains("nests too deeply")), "{problems:?}");
}
