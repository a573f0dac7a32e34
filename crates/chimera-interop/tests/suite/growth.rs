//! Small inputs that must not multiply the work or the memory of a scan.

use chimera_interop::audit::CheckReport;
use chimera_interop::frontmatter::{Parsed, parse_agent};
use chimera_interop::{
    Agent, Cache, CheckOptions, Code, Dialect, Kind, Origin, Scope, Source, Sources,
};

use crate::common::Machine;

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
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
    let aliases = catalog
        .candidates()
        .iter()
        .filter(|candidate| matches!(candidate.outcome(), Outcome::SameFile(_)));
    assert_eq!(
        aliases.filter(|candidate| candidate.name() == "one" || candidate.name() == "z").count(),
        150
    );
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

fn agent_of(harness: &str, file: &str) -> Parsed<Agent> {
    let dialect = Dialect::named(harness).expect("it is built in");
    let origin = Origin::new(Scope::User, Source::native("mine"));
    parse_agent(file.as_bytes(), dialect, "a".into(), origin)
}

#[test]
fn a_repeated_permission_makes_few_notes() {
    let header = "permission: {'*': {x: deny}}\n".repeat(60);
    let agent = agent_of("opencode", &format!("---\n{header}---\nGo.")).into_result().unwrap();
    assert_eq!(agent.notes().len(), 20);
}

#[test]
fn many_misspelled_keys_below_long_instructions_make_few_warnings() {
    let prompt = "some words\n".repeat(80_000);
    let key =
        |n: usize| format!("allowed{}tools{} = ['Read']\n", "_".repeat(n / 30), "_".repeat(n % 30));
    let keys: String = (0..900).map(key).collect();
    let parsed = agent_of("codex", &format!("developer_instructions = '''{prompt}'''\n{keys}"));
    let warnings =
        parsed.diagnostics().iter().filter(|diagnostic| diagnostic.code() == Code::KeyMisspelled);
    let remedies: Vec<_> = warnings.filter_map(|diagnostic| diagnostic.remedy()).collect();
    assert_eq!(remedies, ["do not rename it: in Codex, `tools` is not a list of names"; 10]);
}

/// Checks `shop` as a marketplace with these `entries`.
fn check_shop(machine: &Machine, entries: impl Iterator<Item = String>) -> CheckReport {
    let entries = Vec::from_iter(entries).join(",");
    machine.write("shop/.claude-plugin/marketplace.json", format!(r#"{{"plugins": [{entries}]}}"#));
    machine.builder().build().check_with(&CheckOptions::new().with_paths([machine.path("shop")]))
}

#[test]
fn a_folder_that_a_marketplace_gives_to_many_plugins_is_walked_for_a_few() {
    let machine = Machine::new();
    for folder in ["a", "old/a"] {
        machine.define(&format!("shop/skills/{folder}/SKILL.md"), "name: a\ndescription: d", "Go.");
    }
    let entries = (0..100).map(|n| format!(r#"{{"name": "p{n}", "source": "./"}}"#));
    let report = check_shop(&machine, entries);
    // Each walk finds the namesake anew, under its plugin's name.
    let clashes =
        report.diagnostics().iter().filter(|diagnostic| diagnostic.code() == Code::Shadowed);
    assert_eq!((clashes.count(), report.checked(Kind::Skill)), (20, 2));
}

#[test]
fn a_plugin_that_was_spared_a_shared_folder_is_not_said_to_lack_its_skills() {
    let machine = Machine::new();
    machine.define("shop/skills/lint/SKILL.md", "description: d", "Go.");
    let entries = (0..25).map(|n| {
        let header = format!("name: a\ndescription: d\nskills: ['p{n}:lint', 'p{n}:absent']");
        machine.define(&format!("shop/team/{n}.md"), &header, "Go.");
        // A path that is listed twice counts once.
        format!(r#"{{"name": "p{n}", "source": "./", "agents": "./team/{n}.md", "skills": ["./skills", "./skills/"]}}"#)
    });
    let report = check_shop(&machine, entries);
    let missing =
        report.diagnostics().iter().filter(|diagnostic| diagnostic.code() == Code::PreloadMissing);
    let is_truly_absent: Vec<_> =
        missing.map(|diagnostic| diagnostic.problem().contains(":absent")).collect();
    assert_eq!(is_truly_absent, [true; 20]);
}

#[test]
fn only_the_first_missing_preloads_get_a_guess() {
    let machine = Machine::new();
    machine.define("project/.claude/skills/deploy/SKILL.md", "description: d", "Go.");
    (0..110).for_each(|n| machine.agent("project", &format!("a{n}"), "skills: [deplyo]"));
    let options = CheckOptions::new().with_paths([machine.path("project")]);
    let report = machine.builder().build().check_with(&options);
    let missing =
        report.diagnostics().iter().filter(|diagnostic| diagnostic.code() == Code::PreloadMissing);
    let guesses =
        missing.clone().filter(|diagnostic| diagnostic.message().contains("did you mean"));
    assert_eq!((missing.count(), guesses.count()), (110, 100));
}
