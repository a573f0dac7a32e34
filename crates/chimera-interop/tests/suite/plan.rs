//! Plans that a host edits or replaces.

use chimera_interop::discovery::Outcome;
use chimera_interop::frontmatter::parse_skill;
use chimera_interop::{
    Catalog, Code, Dialect, Form, Harness, Key, Kind, Origin, Plan, Root, Scope, SettingValue,
    Source, Strictness,
};

use crate::common::Machine;

fn skill(machine: &Machine, dir: &str) {
    machine.define(&format!("{dir}/SKILL.md"), "description: d", "");
}

fn scan(machine: &Machine, plan: impl Into<Plan>) -> Catalog {
    machine.builder().plan(plan).build().scan()
}

fn skills(catalog: &Catalog) -> Vec<String> {
    catalog.skills().iter().map(|skill| format!("{} {}", skill.name(), skill.source())).collect()
}

fn codes(catalog: &Catalog) -> Vec<Code> {
    catalog.diagnostics().iter().map(|diagnostic| diagnostic.code()).collect()
}

#[test]
fn a_hosts_own_roots_are_all_that_is_searched_and_the_first_wins() {
    let machine = Machine::new();
    machine.folder("project/.git");
    for dir in ["project/own/parents", "project/sub/own/a", "home/own/a", "home/own/b"] {
        skill(&machine, dir);
    }
    skill(&machine, "project/sub/.chimera/skills/standard");
    let built_in = |name| {
        let origin = Origin::new(Scope::Bundled, Source::native("built-in"));
        parse_skill(b"Text", name, origin).into_result().unwrap()
    };
    let plan = [
        Root::skills("own").with_source(Source::native("here")),
        Root::skills("~/own"),
        Root::skills_in_memory([built_in("b"), built_in("c")]),
    ];
    let builder = chimera_interop::Interop::builder(machine.path("project/sub"));
    let catalog = builder.environment(machine.environment()).plan(plan).build().scan();
    assert_eq!(skills(&catalog), ["c built-in", "a here", "b chimera"]);
    let scopes: Vec<Scope> = catalog.places().iter().map(|place| place.scope()).collect();
    assert_eq!(scopes, [Scope::Project, Scope::User, Scope::Bundled]);
}

#[test]
fn an_edited_plan_still_follows_the_settings() {
    let machine = Machine::new();
    for dir in ["project/.chimera/skills/a", "home/.chimera/skills/a", "home/.codex/skills/b"] {
        skill(&machine, dir);
    }
    let owner_first = Plan::standard().edited(|roots| {
        roots.retain(|root| root.scope() != Some(Scope::Bundled));
        roots.sort_by_key(|root| root.scope() != Some(Scope::User));
    });
    let interop = machine.builder().plan(owner_first).build();
    assert_eq!(interop.scan().skill("a").unwrap().origin().scope(), Scope::User);
    assert_eq!(skills(&interop.scan()), ["a chimera"]);
    machine.write("home/.chimera/config.toml", "skills.scan-foreign = true");
    assert_eq!(skills(&interop.scan()), ["a chimera", "b ~/.codex/skills"]);
}

#[test]
fn the_standard_plan_is_a_list_that_gives_the_same_scan() {
    let machine = Machine::new();
    skill(&machine, "home/.codex/skills/off");
    machine.agent("project", "a", "");
    let interop = machine.builder().build();
    let roots = interop.roots();
    let on = roots.iter().filter(|root| root.holds(Kind::Agent) && !root.is_off());
    let dirs: Vec<_> = on.filter_map(|root| root.dir()).collect();
    let in_home = machine.path("home/.chimera/agents");
    let in_project =
        [".chimera", ".claude"].map(|folder| machine.path(&format!("project/{folder}/agents")));
    assert_eq!(dirs, [&in_project[0], &in_project[1], &in_home, &"~/.claude/agents".into()]);
    assert_eq!(scan(&machine, roots).places(), interop.scan().places());
}

#[test]
fn a_flat_root_warns_only_of_a_definition_that_it_misses() {
    let machine = Machine::new();
    skill(&machine, "home/own/a");
    machine.write("home/own/shared/scripts/run", "");
    let flat = || scan(&machine, [Root::skills("~/own").with_depth(1)]);
    assert_eq!((skills(&flat()), codes(&flat())), (vec!["a chimera".into()], vec![]));
    skill(&machine, "home/own/group/b");
    assert_eq!((flat().skills().len(), codes(&flat())), (1, vec![Code::DepthLimit]));

    machine.agent("home", "top", "");
    machine.define("home/.claude/agents/team/deep.md", "name: deep\ndescription: d", "");
    let agents = Root::agents("~/.claude/agents", Dialect::claude());
    let count = |depth| scan(&machine, [agents.clone().with_depth(depth)]).agents().len();
    assert_eq!([0, 1, 2, usize::MAX].map(count), [1, 1, 2, 2]);
}

#[test]
fn a_skill_nests_in_a_skill_only_on_request() {
    let machine = Machine::new();
    skill(&machine, "home/own/outer");
    skill(&machine, "home/own/outer/examples/inner");
    assert_eq!(skills(&scan(&machine, [Root::skills("~/own")])), ["outer chimera"]);
    let nested = scan(&machine, [Root::skills("~/own").with_nested_skills()]);
    assert_eq!(skills(&nested), ["inner chimera", "outer chimera"]);
}

#[test]
fn a_strict_root_rejects_what_a_strict_check_calls_a_breach() {
    let machine = Machine::new();
    for (folder, header) in [
        ("good", "name: good\ndescription: d"),
        ("nameless", "description: d"),
        ("extended", "name: extended\ndescription: d\nargument-hint: x"),
        ("invalid", "name: invalid\ndescription: a: b"),
    ] {
        machine.define(&format!("home/own/{folder}/SKILL.md"), header, "");
    }
    let interop =
        machine.builder().plan([Root::skills("~/own").with_strictness(Strictness::Strict)]).build();
    let catalog = interop.scan();
    let outcomes = catalog.candidates().iter().map(|candidate| match candidate.outcome() {
        Outcome::Rejected(reason) => reason.code().as_str(),
        other => other.as_str(),
    });
    assert_eq!(outcomes.collect::<Vec<_>>(), ["spec-key", "loaded", "spec-header", "spec-name"]);
    assert!(!interop.check(Strictness::Lenient).passes());
    assert_eq!(scan(&machine, [Root::skills("~/own")]).skills().len(), 4);
}

#[test]
fn a_shadowed_candidate_gives_its_skill_unless_the_owner_disabled_it() {
    let machine = Machine::new();
    skill(&machine, "project/.chimera/skills/a");
    skill(&machine, "home/.chimera/skills/a");
    let scopes = |disabled: &str| {
        let builder = machine.builder().argument(Key::Bundled, false);
        let catalog = builder.argument(Key::DisabledSkills, disabled).build().scan();
        let skills = catalog.candidates().iter().filter_map(|candidate| candidate.skill());
        skills.map(|skill| skill.origin().scope()).collect::<Vec<_>>()
    };
    assert_eq!(scopes("other"), [Scope::Project, Scope::User]);
    assert_eq!(scopes("a"), []);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn only_a_scope_in_so_many_words_lets_a_projects_links_leave() {
    let machine = Machine::new();
    skill(&machine, "elsewhere/a");
    machine.link("project/own", "elsewhere");
    machine.folder("home/.goose");
    let by_way_of_home = ["~/../project/own", "~/./../project/own", "~/.goose/../../project/own"];
    for dir in by_way_of_home
        .map(Into::into)
        .into_iter()
        .chain(["own".into(), machine.path("project/own")])
    {
        assert_eq!(codes(&scan(&machine, [Root::skills(&dir)])), [Code::LinkRefused]);
        assert_eq!(scan(&machine, [Root::skills(dir).with_scope(Scope::User)]).skills().len(), 1);
    }
}

#[test]
fn a_plugin_root_gives_both_kinds() {
    let machine = Machine::new();
    skill(&machine, "project/kit/skills/a");
    machine.define("project/kit/agents/b.md", "description: d", "Work.");
    let catalog = scan(&machine, [Root::plugin("kit")]);
    assert_eq!(skills(&catalog), ["kit:a plugin:kit"]);
    assert_eq!(catalog.agents()[0].name(), "kit:b");
}

#[test]
fn check_ranks_folders_as_a_scan_does() {
    let machine = Machine::new();
    for harness in [".cursor", ".gemini"] {
        machine.define(&format!("project/{harness}/agents/a.md"), "name: a\ndescription: d", "Do.");
    }
    let interop = machine
        .builder()
        .argument(Key::Harnesses, SettingValue::from_iter(["cursor", "gemini"]))
        .build();
    let report = interop.check_with(&chimera_interop::CheckOptions::new().with_paths(["."]));
    assert_eq!(codes(&interop.scan()), [Code::Shadowed]);
    assert_eq!(report.diagnostics(), interop.scan().diagnostics());
}

#[test]
fn a_folder_large_enough_for_several_threads_comes_in_order() {
    let machine = Machine::new();
    let names: Vec<String> = (0..700).map(|number| format!("s{number:03}")).collect();
    for (number, name) in names.iter().enumerate() {
        // Every name is written twice, far enough apart to fall to different threads.
        let header = format!("name: {}\ndescription: {name}", names[number % 350]);
        machine.define(&format!("home/own/{name}/SKILL.md"), &header, "");
    }
    let interop = machine.builder().plan([Root::skills("~/own")]).build();
    for (parsed, catalog) in [(700, interop.scan()), (0, interop.scan())] {
        assert!(catalog.skills().iter().map(|skill| skill.description()).eq(&names[..350]));
        assert_eq!((catalog.stats().parsed(), catalog.candidates().len()), (parsed, 700));
    }
}

#[test]
fn a_command_yields_to_a_later_skill_and_is_cached_and_watched() {
    let machine = Machine::new();
    machine.write("home/prompts/a.toml", "prompt = 'A'");
    machine.write("home/prompts/git/b.toml", "prompt = 'B'");
    skill(&machine, "home/own/a");
    let plan = [Root::commands("~/prompts", Harness::Gemini), Root::skills("~/own")];
    let interop = machine.builder().plan(plan).build();
    let first = interop.scan();
    let forms = first.skills().iter().map(|skill| (skill.name().as_str(), skill.form()));
    assert_eq!(forms.collect::<Vec<_>>(), [("a", Form::Folder), ("git:b", Form::Command)]);
    assert!(first.watch_paths().contains(&&*machine.path("home/prompts")));

    machine.write("home/prompts/git/b.toml", "prompt = 'Changed'");
    let second = interop.scan();
    assert_eq!((second.stats().parsed(), second.stats().cached()), (1, 2));
    assert_eq!(second.changes_since(&first).changed(), [(Kind::Skill, "git:b".into())]);
}
