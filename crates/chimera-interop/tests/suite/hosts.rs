//! Hosts other than Chimera, and hosts that run a long time.

use std::fs;

use crate::common::Machine;
use chimera_interop::frontmatter::{Dialect, parse_skill};
use chimera_interop::model::Name;
use chimera_interop::{
    Cache, CheckOptions, Host, Interop, Key, Kind, Origin, Scope, Settings, Sources,
};

#[test]
fn a_named_host_has_its_own_folders_variables_and_label() {
    let machine = Machine::new();
    for base in ["project/.goose", "home/.goose", "home/.chimera", "home/.codex"] {
        machine.define(
            &format!("{base}/skills/{}/SKILL.md", base.replace("/.", "-")),
            "description: d",
            "",
        );
    }
    machine.write("home/.goose/config.toml", "skills.foreign-dirs = '~/.codex/skills'");
    let environment = machine
        .environment()
        .with_variable("GOOSE_SKILLS_FOREIGN", "1")
        .with_variable("CHIMERA_SKILLS_FOREIGN", "0");
    let catalog =
        machine.builder().host(Host::new("goose").unwrap()).environment(environment).build().scan();
    let skills: Vec<String> = catalog
        .skills()
        .iter()
        .map(|skill| format!("{} {}", skill.name(), skill.source()))
        .collect();
    assert_eq!(skills, ["project-goose goose", "home-goose goose", "home-codex ~/.codex/skills"]);
}

#[test]
fn given_settings_replace_the_file_and_the_variables() {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", "not toml");
    let builder = machine
        .builder()
        .environment(machine.environment().with_variable("CHIMERA_REACH", "read-only"));
    let settings = Settings::new(&Host::default()).with(Key::Bundled, false).unwrap();
    assert_eq!(builder.settings(settings.clone()).build().settings(), settings);
}

#[test]
fn a_hosts_own_sources_rank_beside_the_standard_ones() {
    let machine = Machine::new();
    machine.define("project/.chimera/skills/stored/SKILL.md", "description: from a file", "");
    machine.define("project/team/a.md", "name: a\ndescription: d", "");
    machine.define("home/extra/b.md", "name: b\ndescription: d", "");
    let origin = Origin::new(Scope::Project, Host::default().source());
    let stored = parse_skill(b"---\ndescription: from storage\n---\nBody", "stored", origin)
        .into_result()
        .unwrap();
    let sources = Sources::new()
        .with_skill(stored)
        .with_agents_dir("~/extra", Dialect::claude())
        .with_agents_dir("./team", Dialect::claude());
    let interop = machine.builder().sources(sources).build();
    let catalog = interop.scan();
    assert_eq!(
        catalog.agents().iter().map(|agent| agent.origin().scope()).collect::<Vec<_>>(),
        [Scope::Project, Scope::User]
    );
    let activation = interop.session([]).activate(catalog.skill("stored").unwrap(), "").unwrap();
    assert!(activation.text().contains("\nBody\n</untrusted-project-data>"));
}

#[test]
fn two_catalogs_can_be_compared_and_each_scan_rereads_the_settings() {
    let machine = Machine::new();
    machine.define("home/.chimera/skills/s/SKILL.md", "description: d", "old");
    ["kept", "gone", "disabled"]
        .iter()
        .for_each(|name| machine.agent("project", name, "memory: project"));
    let interop = machine.builder().build();
    let before = interop.scan();
    assert!(interop.scan().changes_since(&before).is_empty());

    machine.define("home/.chimera/skills/s/SKILL.md", "description: d", "a longer body");
    machine.agent("project", "new", "");
    machine.write("home/.chimera/config.toml", "agents.disabled = 'disabled'");
    fs::remove_file(machine.path("project/.claude/agents/gone.md")).unwrap();
    let changes = interop.scan().changes_since(&before);
    let agent = |name| (Kind::Agent, Name::from(name));
    assert_eq!(changes.added(), [agent("new")]);
    assert_eq!(changes.removed(), [agent("disabled"), agent("gone")]);
    assert_eq!(changes.changed(), [(Kind::Skill, "s".into())]);
    assert!(before.agent("gone").is_ok(), "a catalog is a snapshot");
}

#[test]
fn a_new_sidecar_is_seen_through_the_cache() {
    let machine = Machine::new();
    machine.define("home/.chimera/skills/s/SKILL.md", "description: d", "");
    let interop = machine.builder().build();
    let before = interop.scan();
    machine.write(
        "home/.chimera/skills/s/agents/openai.yaml",
        "policy: {allow_implicit_invocation: false}",
    );
    assert_ne!(
        interop.scan().skill("s").unwrap().invocation(),
        before.skill("s").unwrap().invocation()
    );
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn the_paths_to_watch_include_what_is_missing_and_where_links_lead() {
    let machine = Machine::new();
    machine.define("store/s/SKILL.md", "description: d", "");
    machine.link("home/.chimera/skills/s", "store/s");
    let expected = [
        "home/.chimera/.env",
        "home/.chimera/agents",
        "home/.chimera/config.toml",
        "home/.chimera/plugins",
        "home/.chimera/skills",
        "home/.claude/agents",
        "home/.claude/plugins/installed_plugins.json",
        "project/.chimera/agents",
        "project/.chimera/skills",
        "project/.claude/agents",
        "store/s",
    ];
    assert_eq!(
        machine.builder().build().scan().watch_paths(),
        expected.map(|path| machine.path(path))
    );
}

#[test]
fn a_cached_skill_follows_its_bundle_record() {
    let machine = Machine::new();
    machine.define("home/.chimera/skills/s/SKILL.md", "description: d", "");
    let interop = machine.builder().build();
    let source = || interop.scan().skill("s").ok().map(|skill| skill.source().to_string());
    let record = machine.path("home/.chimera/skills/s/bundle.json");
    assert_eq!(source().as_deref(), Some("chimera"));
    fs::write(&record, r#"{"status": "pending"}"#).unwrap();
    assert_eq!(source(), None);
    fs::write(&record, r#"{"status": "active", "switched_on_at": "today"}"#).unwrap();
    assert_eq!(source().as_deref(), Some("bundle"));
}

#[test]
fn a_shared_cache_stays_within_its_bound_and_forgets_what_is_gone() {
    let machine = Machine::new();
    let cache = Cache::with_capacity(10_000);
    let parsed = |project: usize| {
        let interop = Interop::builder(machine.path(&format!("p{project}")))
            .environment(machine.environment());
        interop.cache(cache.clone()).build().scan().stats().parsed()
    };
    for project in 0..20 {
        machine.agent(&format!("p{project}"), "a", "");
        assert_eq!((parsed(project), parsed(0)), (1, 0), "the project in constant use stays");
        assert!(cache.bytes() <= 10_000);
    }
    assert_eq!((parsed(19), parsed(1)), (0, 1));
    let full = cache.bytes();
    fs::remove_dir_all(machine.path("p1/.claude")).unwrap();
    assert!(parsed(1) == 0 && cache.bytes() < full);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_folder_in_the_project_holds_repository_files_however_it_is_spelled() {
    let machine = Machine::new();
    machine.write("home/secret.md", "A secret");
    machine.define("project/team/good/SKILL.md", "description: d", "");
    machine.link("project/team/leak/SKILL.md", "home/secret.md");
    machine.link("shortcut", "project");
    machine.link("home/team", "project/team");
    let absolute = ["project/team", "home/../project/team", "shortcut/team"];
    for dir in absolute.map(|dir| machine.path(dir)).into_iter().chain(["~/team".into()]) {
        let catalog =
            machine.builder().sources(Sources::new().with_skills_dir(&dir)).build().scan();
        assert_eq!(catalog.skill("good").unwrap().origin().scope(), Scope::Project, "{dir}");
        assert!(catalog.skill("leak").is_err(), "{dir}");
    }
}

#[test]
fn an_owner_who_works_in_their_harness_folder_stays_the_owner() {
    let machine = Machine::new();
    machine.folder("home/.chimera/.git");
    machine.define("home/.chimera/skills/mine/SKILL.md", "description: d", "");
    let interop =
        Interop::builder(machine.path("home/.chimera")).environment(machine.environment());
    assert_eq!(interop.build().scan().skill("mine").unwrap().origin().scope(), Scope::User);
}

#[test]
fn a_host_with_tables_of_its_own_keeps_the_settings_in_another_file() {
    let machine = Machine::new();
    machine.write("home/.goose/config.toml", "models = ['a']\n[agents]\nthreads = 4");
    machine.write("home/.goose/interop.toml", "skills.disabled = ['off']");
    for name in ["on", "off"] {
        machine.define(&format!("home/.goose/skills/{name}/SKILL.md"), "description: d", "");
    }
    let host = Host::new("goose").unwrap().with_config_file("interop.toml");
    let options = chimera_interop::DiscoverOptions::new().host(host);
    let options = options.environment(machine.environment());
    let catalog = chimera_interop::discover_all_skills(machine.path("project"), &options);
    assert_eq!(catalog.diagnostics(), []);
    assert_eq!(catalog.skills().iter().map(|skill| skill.name()).collect::<Vec<_>>(), ["on"]);
}

#[test]
fn a_check_speaks_of_chimera_only_in_its_folders() {
    let machine = Machine::new();
    for base in ["home/.chimera/skills", "added"] {
        machine.define(&format!("{base}/.hidden/SKILL.md"), "description: d", "Work.");
    }
    let sources = Sources::new().with_skills_dir(machine.path("added"));
    let report = machine.builder().sources(sources).build().check_with(&CheckOptions::new());
    let paths: Vec<_> =
        report.diagnostics().iter().filter_map(|diagnostic| diagnostic.path()).collect();
    assert_eq!(paths, [machine.path("home/.chimera/skills/.hidden/SKILL.md")]);
}

#[test]
fn a_denial_reaches_a_tool_whose_host_gave_it_an_unknown_name_or_no_server() {
    use chimera_interop::{Tool, ToolKind};

    let tools = [
        Tool::new("sh", ToolKind::Run).standing_for(["Shell"]),
        Tool::new("view", ToolKind::Read).standing_for(["Raed"]),
        Tool::new("query", ToolKind::Read).standing_for(["mcp__db__query"]),
        Tool::new("test", ToolKind::Run),
    ];
    let machine = Machine::new();
    let left_by = |denial: &str| {
        let interop = machine.builder().argument(chimera_interop::Key::Deny, denial).build();
        interop.session(tools.to_vec()).main_grant().labels().join(" ")
    };
    assert_eq!(left_by("Edit"), "sh view query test");
    assert_eq!(left_by("Bash"), "view query test");
    assert_eq!(left_by("run_shell_command"), "view query test");
    assert_eq!(left_by("Read"), "sh query test");
    assert_eq!(left_by("mcp__db"), "sh view test");
}
