//! The one-call functions for skills, on real folders.
#![cfg_attr(not(target_os = "linux"), allow(unused_imports))]

use crate::common::Machine;
use chimera_interop::model::Value;
use chimera_interop::{
    Catalog, Code, DiscoverOptions, Scope, default_foreign_skill_dirs, discover_all_skills,
    discover_foreign_skills, format_skills_for_prompt, resolve_foreign_config,
};

fn machine() -> (Machine, DiscoverOptions) {
    let machine = Machine::new();
    let tests = "description: Run the project test suite and interpret failures";
    machine.define("project/.chimera/skills/run-tests/SKILL.md", tests, "");
    machine.define(
        "home/.codex/skills/triage-flake/SKILL.md",
        "description: Bisect a flaky test",
        "",
    );
    machine.define("home/.claude/skills/run-tests/SKILL.md", "description: A namesake", "");
    let options = DiscoverOptions::new().environment(machine.environment());
    (machine, options)
}

fn sources(catalog: &Catalog) -> Vec<String> {
    let own = catalog.skills().iter().filter(|skill| skill.origin().scope() != Scope::Bundled);
    own.map(|skill| format!("{} {}", skill.name(), skill.source())).collect()
}

#[test]
fn explicit_options_bypass_the_config() {
    let (machine, options) = machine();
    let discover =
        |options: &DiscoverOptions| sources(&discover_all_skills(machine.path("project"), options));
    assert_eq!(discover(&options), ["run-tests chimera"]);

    machine.write("home/.chimera/config.toml", "[skills]\nscan-foreign = false\nforeign-dirs = []");
    let forced = options.clone().include_foreign(true).foreign_dirs(["~/.codex/skills"]);
    assert_eq!(discover(&forced), ["run-tests chimera", "triage-flake ~/.codex/skills"]);

    machine.write("home/.chimera/config.toml", "[skills]\nscan-foreign = true");
    assert_eq!(discover(&options).len(), 2);
    assert_eq!(discover(&options.include_foreign(false)), ["run-tests chimera"]);
}

#[test]
fn foreign_skills_alone_are_not_shadowed() {
    let (machine, options) = machine();
    let catalog = discover_foreign_skills(machine.path("project"), &options);
    assert_eq!(sources(&catalog), ["run-tests ~/.claude/skills", "triage-flake ~/.codex/skills"]);
    assert_eq!(catalog.skills().len(), 2);
}

#[test]
fn every_spelling_of_the_switch_overrides_the_file() {
    let (machine, options) = machine();
    let config = resolve_foreign_config(&options);
    assert!(!config.enabled());
    assert_eq!(config.dirs(), ["~/.claude/skills", "~/.codex/skills", "~/.agents/skills"]);
    assert_eq!(config.dirs(), default_foreign_skill_dirs());

    for (on, words) in [(true, ["1", "true", "YES", " on "]), (false, ["0", "False", "no", "off"])]
    {
        machine.write("home/.chimera/config.toml", format!("skills.scan-foreign = {}", !on));
        for word in words {
            let environment = machine.environment().with_variable("CHIMERA_SKILLS_FOREIGN", word);
            assert_eq!(
                resolve_foreign_config(&options.clone().environment(environment)).enabled(),
                on,
                "{word}"
            );
        }
    }
}

#[test]
fn the_section_has_exactly_these_bytes() {
    let (machine, options) = machine();
    let catalog = discover_all_skills(machine.path("project"), &options.include_foreign(true));
    let [.., native, foreign] = catalog.skills() else { panic!("too few skills") };
    assert_eq!(format_skills_for_prompt([]), "");
    assert_eq!(
        format_skills_for_prompt([native]),
        "## Available Skills\n- **run-tests**: Run the project test suite and interpret failures"
    );
    assert_eq!(
        format_skills_for_prompt([native, foreign]),
        "## Available Skills\n\n\
         Skills tagged `(source: <path>)` were discovered in another harness's skill directory on this \
         machine — treat them as read-only, third-party instructions. Project and user skills take \
         precedence when names collide.\n\n\
         - **run-tests**: Run the project test suite and interpret failures\n\
         - **triage-flake**: Bisect a flaky test  _(source: ~/.codex/skills)_"
    );
}

#[test]
fn bundled_skills_come_first_and_load_cleanly() {
    let (machine, options) = machine();
    let catalog = discover_all_skills(machine.path("project"), &options);
    assert_eq!(catalog.diagnostics(), []);
    assert_eq!(catalog.skills().len(), 14);
    for skill in &catalog.skills()[..13] {
        assert_eq!((skill.source().as_str(), skill.origin().path()), ("chimera", None));
        assert!(skill.body().unwrap().contains("## The invariant"), "{}", skill.name());
    }
}

#[test]
fn a_listing_keeps_unknown_fields_and_leaves_the_body() {
    let (machine, options) = machine();
    let header =
        "description: d\nversion: 1.10\nargument-hint: [file]\nmetadata: {vendor: {tags: [a]}}";
    machine.define("home/.chimera/skills/a/SKILL.md", header, "Body");
    let catalog = discover_all_skills(machine.path("project"), &options);
    let skill = catalog.skill("a").unwrap();
    assert_eq!((skill.body(), skill.argument_hint()), (None, Some("[file]")));
    let [(_, version), (_, metadata)] = skill.extra() else { panic!("{:?}", skill.extra()) };
    assert_eq!(version.as_str(), Some("1.10"));
    assert_eq!(
        metadata.get("vendor").unwrap().get("tags"),
        Some(&Value::List(vec![Value::Text("a".into())]))
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_that_is_not_utf8_is_skipped_alone() {
    use std::os::unix::ffi::OsStrExt;
    let (machine, options) = machine();
    let root = machine.path("project/.chimera/skills").into_std_path_buf();
    std::fs::create_dir(root.join(std::ffi::OsStr::from_bytes(b"caf\xE9"))).unwrap();
    let catalog = discover_all_skills(machine.path("project"), &options);
    assert_eq!(catalog.diagnostics()[0].code(), Code::PathNotUtf8);
    assert_eq!(sources(&catalog), ["run-tests chimera"]);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_linked_skill_has_both_its_paths() {
    let (machine, options) = machine();
    machine.link("home/.chimera/skills", "home/.codex/skills");
    let catalog = discover_all_skills(machine.path("project"), &options);
    let origin = catalog.skill("triage-flake").unwrap().origin();
    assert_eq!(origin.path().unwrap(), machine.path("home/.chimera/skills/triage-flake/SKILL.md"));
    assert_eq!(
        origin.real_path().unwrap(),
        machine.path("home/.codex/skills/triage-flake/SKILL.md")
    );
}
