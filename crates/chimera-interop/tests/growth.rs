//! Small inputs that must not multiply the work or the memory of a scan.

mod common;

use chimera_interop::{Cache, Kind, Sources};
use common::Machine;

#[cfg(unix)]
#[test]
fn a_file_is_read_once_however_many_links_lead_to_it() {
    use chimera_interop::discovery::Outcome;

    let machine = Machine::new();
    machine.define("home/.chimera/skills/z/SKILL.md", "name: one\ndescription: d", "");
    machine.agent("home", "z", "");
    for n in 0..50 {
        machine.link(&format!("home/.chimera/skills/folder{n}"), "home/.chimera/skills/z");
        let file = format!("home/.chimera/skills/file{n}/SKILL.md");
        machine.link(&file, "home/.chimera/skills/z/SKILL.md");
        machine.link(&format!("home/.claude/agents/a{n}.md"), "home/.claude/agents/z.md");
    }
    let catalog = machine.builder().build().scan();
    assert_eq!(catalog.stats().parsed(), 2);
    let aliases =
        catalog.candidates().iter().filter(|it| matches!(it.outcome(), Outcome::SameFile(_)));
    assert_eq!(aliases.filter(|it| it.name() == "one" || it.name() == "z").count(), 150);
    let path = catalog.skill("one").unwrap().origin().path().unwrap();
    assert_eq!(path, machine.path("home/.chimera/skills/file0/SKILL.md"));
}

#[test]
fn a_folder_that_a_manifest_repeats_is_searched_once() {
    let machine = Machine::new();
    machine.define("kit/agents/a.md", "description: d", "");
    let paths = ["\"./agents\""; 1000].join(",");
    machine.write("kit/.claude-plugin/plugin.json", format!("{{\"agents\": [{paths}]}}"));
    let sources = Sources::new().with_plugin(machine.path("kit"));
    let catalog = machine.builder().sources(sources).build().scan_only(Kind::Agent);
    assert_eq!((catalog.stats().parsed(), catalog.candidates().len()), (1, 1));
}

#[test]
fn the_cache_counts_the_text_of_every_field() {
    let long = "x".repeat(60_000);
    for field in ["tools: Bash(_)", "disallowedTools: _", "skills: _", "model: _", "other: _"] {
        let machine = Machine::new();
        machine.agent("project", "a", &field.replace('_', &long));
        let cache = Cache::default();
        assert!(machine.builder().cache(cache.clone()).build().scan().agent("a").is_ok());
        // The text is held twice: in the field, and in the whole header.
        assert!(cache.bytes() > 2 * long.len(), "{field}: {}", cache.bytes());
    }
}
