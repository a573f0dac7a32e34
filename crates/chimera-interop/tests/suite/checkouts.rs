//! Checkouts as git itself makes them.

use chimera_interop::{Interop, Key, Offer, Scope, Vocabulary};

use crate::common::Machine;

fn commit(machine: &Machine, dir: &str) {
    machine.git(dir, &["init", "-q"]);
    machine.git(dir, &["add", "."]);
    machine.git(dir, &["commit", "-q", "-m", "start"]);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn a_worktree_borrows_ignored_folders_as_repository_text() {
    let machine = Machine::new();
    machine.write("main/.gitignore", ".claude\n");
    machine.agent("main", "theirs", "");
    machine.write("main/.claude/skills/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    machine.define("main/.claude/skills/kit/agents/a.md", "name: a\ndescription: d", "Work.");
    commit(&machine, "main");
    for (target, dir) in [("../beside", "beside"), (".claude/trees/in", "main/.claude/trees/in")] {
        machine.git("main", &["worktree", "add", "-q", target]);
        let interop = Interop::builder(machine.path(dir))
            .environment(machine.environment())
            .argument(Key::ScanForeign, true)
            .argument(Key::ScanProject, true)
            .argument(Key::ScanPlugins, true)
            .argument(Key::TrustWorkspace, false)
            .build();
        let catalog = interop.scan();
        let origin = catalog.agent("theirs").unwrap().origin();
        assert_eq!(origin.scope(), Scope::Project);
        assert_eq!(origin.boundary().unwrap(), machine.path("main"));

        let session = interop.session(Offer::new(Vocabulary::Claude.tools(["Read"])));
        session.start_as_owner(catalog.agent("kit:a").unwrap());
        assert!(!session.taint().entries().is_empty(), "{dir}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_clone_without_links_follows_their_targets_as_they_change() {
    let machine = Machine::new();
    machine.define("source/shared/SKILL.md", "description: one", "Work.");
    machine.link_as_written("source/.chimera/skills/a/SKILL.md", "../../../shared/SKILL.md");
    commit(&machine, "source");
    machine.git(".", &["clone", "-q", "-c", "core.symlinks=false", "source", "project"]);
    assert_eq!(machine.read("project/.chimera/skills/a/SKILL.md"), "../../../shared/SKILL.md");

    let interop = machine.builder().build();
    assert_eq!(interop.scan().skill("a").unwrap().description(), "one");
    assert_eq!(interop.scan().stats().cached(), 1);
    machine.define("project/shared/SKILL.md", "description: second", "Work.");
    assert_eq!(interop.scan().skill("a").unwrap().description(), "second");
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn a_worktree_heeds_the_switches_of_its_main_checkout() {
    let machine = Machine::new();
    machine.write("main/.gitignore", ".claude\n");
    machine.agent("main", "a", "");
    machine.write("main/.claude/settings.json", r#"{"permissions": {"deny": ["Agent(a)"]}}"#);
    commit(&machine, "main");
    machine.git("main", &["worktree", "add", "-q", "../project"]);
    let error = machine.builder().build().scan().agent("a").unwrap_err();
    assert!(error.to_string().contains("is switched off"), "{error}");
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn a_worktree_borrows_nothing_from_a_home_that_is_kept_in_git() {
    let machine = Machine::new();
    machine.write("home/.gitignore", ".claude\n");
    machine.agent("home", "mine", "");
    commit(&machine, "home");
    machine.git("home", &["worktree", "add", "-q", "../project"]);
    let catalog = machine.builder().build().scan();
    assert_eq!(catalog.agent("mine").unwrap().origin().scope(), Scope::User);
}
