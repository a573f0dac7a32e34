//! A long-lived host in a monorepo, whose conversation touches more and more files.

use std::collections::BTreeSet;
use std::sync::Arc;

use chimera_interop::{Call, Catalog, Decision, Harness, Key, Kind, Offer, Touched, Vocabulary};

use crate::common::{Logged, Machine};

fn monorepo() -> Machine {
    let machine = Machine::new();
    machine.folder("project/.git");
    machine.write("home/.chimera/config.toml", "skills.bundled = false");
    for (dir, name) in [("", "deploy"), ("apps/web/", "deploy"), ("apps/api/", "migrate")] {
        let path = format!("project/{dir}.chimera/skills/{name}/SKILL.md");
        machine.define(&path, "description: d", &format!("From /{dir}."));
    }
    machine.define("home/.chimera/skills/sql/SKILL.md", "description: d\npaths: '*.sql'", "SQL.");
    machine
}

fn names(catalog: &Catalog) -> Vec<&str> {
    catalog.skills().iter().map(|skill| skill.name().as_str()).collect()
}

#[test]
fn each_scan_follows_what_its_own_conversation_has_touched_by_then() {
    let (machine, touched) = (monorepo(), Touched::new());
    let silent = machine.builder().build();
    let interop = silent.clone().with_touched(touched.clone());
    let other = silent.clone().with_touched(Touched::new());
    let first = interop.scan();
    assert_eq!(names(&first), ["deploy"]);

    touched.add(machine.path("project/apps/web/a.ts"));
    let second = interop.scan();
    assert_eq!(second.changes_since(&first).added(), [(Kind::Skill, "apps/web:deploy".into())]);
    assert!(second.changes_since(&first).changed().is_empty());
    assert!(second.watch_paths().contains(&&*machine.path("project/apps/.chimera/skills")));

    touched.add("apps/api/schema.sql");
    let third = interop.scan();
    assert_eq!(names(&third), ["deploy", "sql", "migrate", "apps/web:deploy"]);
    assert_eq!(names(&other.scan()), ["deploy"]);
    assert_eq!(names(&silent.scan()), ["deploy", "sql"]);
}

#[test]
fn a_nested_skill_that_is_edited_after_the_scan_keeps_its_prefix() {
    let machine = monorepo();
    let interop = machine.builder().touched(Touched::from_iter(["apps/web/a.ts"])).build();
    let (catalog, session) = (interop.scan(), interop.session(Vocabulary::Claude.tools(["Read"])));
    machine.define("project/apps/web/.chimera/skills/deploy/SKILL.md", "description: e", "Edited.");

    let activation = session.activate(catalog.skill("apps/web:deploy").unwrap(), "").unwrap();
    assert_eq!(activation.skill().name().as_str(), "apps/web:deploy");
    assert!(activation.text().contains("Edited.\n</untrusted-project-data>"));
}

#[test]
fn a_scan_asks_about_no_foreign_folder_that_is_off_and_no_package_that_is_not_touched() {
    let machine = monorepo();
    let foreign = [".claude", ".agents", ".codex", ".gemini", ".opencode", ".github", ".cursor"];
    for dir in foreign {
        machine.define(&format!("project/apps/web/{dir}/skills/x/SKILL.md"), "description: d", "");
    }
    let parts_asked_about = |is_on: bool| {
        let fs = Arc::new(Logged::default());
        let builder = machine.builder().all_sources().argument(Key::ScanForeign, is_on);
        let builder = builder.touched(Touched::from_iter(["apps/web/a.ts"]));
        builder.file_system(fs.clone()).build().scan_only(Kind::Skill);
        let paths = fs.paths();
        let below = paths.iter().filter_map(|path| path.strip_prefix(machine.path("project")).ok());
        BTreeSet::from_iter(below.flatten().map(str::to_owned))
    };
    let (off, on) = (parts_asked_about(false), parts_asked_about(true));
    assert!(foreign.iter().all(|dir| on.contains(*dir) && !off.contains(*dir)), "{off:?}");
    assert!(off.contains("web") && !on.contains("api"));
}

#[test]
fn a_path_that_a_nested_folder_denies_starts_there_and_binds_only_its_own_agents() {
    let machine = monorepo();
    machine.agent("project", "outer", "");
    machine.agent("project/apps/web", "inner", "");
    let settings = r#"{"permissions": {"deny": ["Read(./keys/**)", "Read(../secret)"]}}"#;
    machine.write("project/apps/web/.claude/settings.json", settings);
    let interop = machine.builder().touched(Touched::from_iter(["apps/web/a.ts"])).build();
    let offer = Offer::new(Vocabulary::Claude.tools(["Read", "Agent"])).authorizing_each_call();
    let (catalog, session) = (interop.scan(), interop.session(offer));
    let is_denied = |agent, path: &str| {
        let run = session.start(catalog.agent(agent).unwrap()).unwrap();
        matches!(run.authorize(&Call::new("Read").with_path(path)), Decision::Deny(_))
    };
    for path in ["apps/web/keys/a.pem", "apps/secret"] {
        assert!(is_denied("inner", path) && !is_denied("outer", path), "{path}");
    }
    assert!(!is_denied("inner", "apps/web/a.ts"));
}

#[test]
fn a_harness_lacks_the_nested_skills_and_commands_that_it_does_not_load_on_a_touch() {
    let machine = Machine::new();
    machine.define("project/web/.claude/skills/own/SKILL.md", "name: own\ndescription: d", "");
    machine.define("project/web/.agents/skills/all/SKILL.md", "name: all\ndescription: d", "");
    machine.write("project/web/.claude/commands/ship.md", "Ship.");
    let builder = machine.builder().all_sources().argument(Key::Bundled, false);
    let interop = builder.touched(Touched::from_iter(["web/a.ts"])).build();
    let lacked = |harness| {
        let skills = interop.skills_lacked_by(harness, &interop.scan());
        Vec::from_iter(skills.iter().map(|skill| skill.name().to_string()))
    };
    assert_eq!(lacked(Harness::Claude), ["all", "ship"]);
    assert_eq!(lacked(Harness::Codex), ["own", "all", "ship"]);
}
