//! Asking whether a harness loads a skill by itself.

use chimera_interop::Harness::{self, Claude, Codex, Copilot, Cursor, OpenCode};
use chimera_interop::config::all_sources;

use crate::common::Machine;

fn loaders(machine: &Machine, name: &str) -> Vec<Harness> {
    let builder =
        all_sources().into_iter().fold(machine.builder(), |builder, (k, v)| builder.argument(k, v));
    let interop = builder.build();
    let catalog = interop.scan();
    let skill = catalog.skill(name).expect("a loaded skill");
    let lacks = |harness| {
        interop
            .skills_lacked_by(harness, &catalog)
            .iter()
            .any(|lacked| lacked.name() == skill.name())
    };
    Harness::ALL.iter().copied().filter(|&harness| !lacks(harness)).collect()
}

#[test]
fn a_copy_counts_and_a_mere_namesake_does_not() {
    let machine = Machine::new();
    machine.define("project/.chimera/skills/a/SKILL.md", "name: a\ndescription: d", "Work.");
    machine.define("home/.codex/skills/a/SKILL.md", "name: a\ndescription: d", "Work.");
    machine.define("home/.gemini/skills/a/SKILL.md", "name: a\ndescription: d", "Rest.");
    assert_eq!(loaders(&machine, "a"), [Codex, Cursor]);
}

#[test]
fn a_skill_that_a_harness_drops_is_not_its_own() {
    let machine = Machine::new();
    machine.define("project/.claude/skills/a/SKILL.md", "description: d", "Work.");
    let loaders = loaders(&machine, "a");
    assert!(loaders.contains(&Claude) && loaders.contains(&Copilot), "{loaders:?}");
    assert!(!loaders.contains(&OpenCode), "{loaders:?}");
}

#[test]
fn a_command_belongs_to_the_harness_of_its_folder() {
    let machine = Machine::new();
    machine.write("home/.claude/commands/ship.md", "Ship it.");
    assert_eq!(loaders(&machine, "ship"), [Claude]);
    assert_eq!(loaders(&machine, "algo-bfs"), []);
}
