//! The library as a loader alone, with no settings and no session.

use crate::common::Machine;
use chimera_interop::frontmatter::Dialect;
use chimera_interop::{
    Code, Found, Harness, Host, Interop, Invocation, Kind, Origin, Root, ScanOptions, Scope,
    Settings, Strictness, parse_agent, parse_skill, read_agent_at, read_skill_at, scan_roots,
    scan_roots_with,
};

/// One line for each file: its root, its path on the machine, and its error or the root that shadows it.
fn lines<T>(machine: &Machine, files: Vec<Found<T>>) -> Vec<String> {
    let line = |file: Found<T>| {
        let path = file.path.strip_prefix(machine.path("")).expect("a path on the machine");
        let state = match (file.result, file.shadowed_by) {
            (Err(reason), _) => reason.code().to_string(),
            (Ok(_), Some(root)) => format!("shadowed by {root}"),
            (Ok(_), None) => "ok".to_owned(),
        };
        format!("{} {} {state}", file.root, path.display()).replace('\\', "/")
    };
    files.into_iter().map(line).collect()
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_file_that_was_meant_to_load_is_never_left_out() {
    let machine = Machine::new();
    machine.define("project/a/SEO.md", "description: no name", "Go.");
    machine.write("project/a/審査.md", "Go.");
    machine.define("project/s/x/SKILL.md.txt", "description: d", "");
    machine.link("project/a/more", "project/s");
    let roots = [Root::agents("a", Dialect::claude()), Root::skills("s")];
    let catalog = scan_roots(machine.path("project"), roots);
    let agents = [
        "0 project/a/SEO.md documentation",
        "0 project/a/審査.md documentation",
        "0 project/a/more folder-link-skipped",
    ];
    assert_eq!(lines(&machine, catalog.agent_files()), agents);
    assert_eq!(
        lines(&machine, catalog.skill_files()),
        ["1 project/s/x/SKILL.md.txt file-misnamed"]
    );
}

#[test]
fn each_file_comes_with_its_root_and_a_result() {
    let machine = Machine::new();
    machine.define("project/s/a/SKILL.md", "description: d", "");
    machine.write("project/s/open/SKILL.md", "---\ndescription: d\n");
    machine.write("project/s/notes.md", "Notes");
    machine.define("project/c/a.md", "description: d", "Go.");
    machine.define("home/s/a/SKILL.md", "description: d", "");
    machine.agent("project", "a", "");
    machine.agent("project", "b", "disallowedTools: {x: [}");
    machine.write("project/.claude/agents/README.md", "# Agents");
    machine.define("project/.claude/agents/c.md", "description: no name", "Go.");
    let roots = [
        Root::commands("c", Harness::Claude),
        Root::agents(".claude/agents", Dialect::claude()),
        Root::skills("missing"),
        Root::skills("s"),
        Root::skills(machine.path("home/s")),
        Root::skills("./s"),
        Root::bundled(),
    ];
    let catalog = scan_roots(machine.path("project"), roots);
    let skills = [
        "0 project/c/a.md shadowed by 3",
        "3 project/s/a/SKILL.md ok",
        "3 project/s/open/SKILL.md header-unclosed",
        "4 home/s/a/SKILL.md shadowed by 3",
    ];
    assert_eq!(lines(&machine, catalog.skill_files()), skills);
    let agents = [
        "1 project/.claude/agents/a.md ok",
        "1 project/.claude/agents/b.md restriction-unreadable",
        "1 project/.claude/agents/c.md documentation",
    ];
    assert_eq!(lines(&machine, catalog.agent_files()), agents);
    assert_eq!(catalog.candidates().last().unwrap().root(), 1);
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_folder_that_cannot_be_read_is_an_error_among_the_files() {
    let machine = Machine::new();
    machine.define("elsewhere/a/SKILL.md", "description: d", "");
    machine.link("project/s", "elsewhere");
    let catalog = scan_roots(machine.path("project"), ["missing", "s"].map(Root::skills));
    assert_eq!(lines(&machine, catalog.skill_files()), ["1 project/s link-refused"]);
    assert!(catalog.agent_files().is_empty());
}

#[test]
fn a_scan_takes_a_higher_limit_on_agents() {
    let machine = Machine::new();
    (0..201).for_each(|number| machine.agent("project", &format!("a{number}"), ""));
    let scan = |options| {
        let root = Root::agents(".claude/agents", Dialect::claude());
        lines(&machine, scan_roots_with(machine.path("project"), [root], &options).agent_files())
    };
    assert_eq!(scan(ScanOptions::new())[200..], ["0 project/.claude/agents file-limit"]);
    let all = scan(ScanOptions::new().max_agent_files(usize::MAX));
    assert_eq!(all.iter().filter(|line| line.ends_with(" ok")).count(), 201);
}

#[test]
fn a_scan_takes_off_switches_and_promotes_no_namesake() {
    let machine = Machine::new();
    for dir in ["project/s/a", "project/s/b", "project/s/c", "home/s/a"] {
        machine.define(&format!("{dir}/SKILL.md"), "description: d", "");
    }
    let path = machine.path("project/s/a/SKILL.md");
    machine.write(
        "home/.codex/config.toml",
        format!("[[skills.config]]\npath = '{path}'\nenabled = false"),
    );
    let scan = |options: ScanOptions| {
        let options = options.home(Some(machine.path("home").as_std_path()));
        let catalog =
            scan_roots_with(machine.path("project"), ["s", "~/s"].map(Root::skills), &options);
        lines(&machine, catalog.skill_files())
    };
    assert_eq!(scan(ScanOptions::new()).len(), 4);
    let codex = || ScanOptions::new().switches_of(Harness::Codex);
    let options = codex().disabled(Kind::Skill, ["B"]).disabled(Kind::Agent, ["c"]);
    assert_eq!(scan(options), ["0 project/s/c/SKILL.md ok"]);

    machine.write("home/.codex/config.toml", "[[skills.config");
    assert_eq!(scan(codex()), ["0 home/.codex/config.toml switch-unreadable"]);
}

#[test]
fn one_agent_is_read_by_its_file_and_is_never_the_owners() {
    let machine = Machine::new();
    machine.agent("project", "a", "");
    machine.agent("home", "a", "");
    machine.write("project/.claude/agents/README.md", "# Agents");
    machine.write("project/open.md", "---\nname: a\n");
    machine.define("project/a.txt", "name: a\ndescription: d", "Go.");
    let read = |path: &str| read_agent_at(machine.path("project"), path, Dialect::claude());
    for path in [".claude/agents/a.md", machine.path("home/.claude/agents/a.md").as_str()] {
        let agent = read(path).unwrap();
        assert_eq!((agent.body(), agent.origin().scope()), ("Do the work.", Scope::Project));
    }
    assert_eq!(read("open.md").unwrap_err().code(), Code::HeaderUnclosed);
    assert!(read(".claude/agents/README.md").unwrap_err().path().unwrap().ends_with("README.md"));
    for path in [".claude/agents", ".claude", "missing.md", "a.txt"] {
        assert_eq!(read(path).unwrap_err().problem(), "there is no agent here", "{path}");
    }
    #[cfg(unix)]
    {
        machine.link("project/out.md", "home/.claude/agents/a.md");
        assert_eq!(read("out.md").unwrap_err().code(), Code::LinkRefused);
    }
}

#[test]
fn a_text_of_unknown_origin_is_not_trusted_and_has_each_key_once() {
    let text = "---\nname: a\nx: 1\ndescription: d\nx: 2\n<<: {y: 3, x: 4}\n---\nGo.";
    let skill = parse_skill(text, "a", Origin::default()).into_result().unwrap();
    let agent = parse_agent(text, Dialect::claude(), "a.md".into(), Origin::default());
    let agent = agent.into_result().unwrap();
    assert!(!skill.origin().scope().is_trusted() && agent.origin().is_third_party());
    for (header, extra) in [(skill.header(), skill.extra()), (agent.header(), agent.extra())] {
        assert_eq!(Vec::from_iter(header.keys()), ["name", "x", "description", "y"]);
        let extra = extra.iter().map(|(key, value)| (key.as_str(), value.as_str().unwrap()));
        assert_eq!(Vec::from_iter(extra), [("x", "1"), ("y", "3")]);
    }
}

#[test]
fn settings_name_the_host() {
    let machine = Machine::new();
    machine.define("project/.anvil/skills/a/SKILL.md", "description: d", "");
    let settings = Settings::new(&Host::new("anvil").unwrap());
    let builder = Interop::builder(machine.path("project").into_std_path_buf());
    let builder = builder.environment(machine.environment()).settings(settings);
    assert_eq!(builder.clone().build().scan().skill("a").unwrap().source().as_str(), "anvil");
    assert!(builder.host(Host::default()).build().scan().skill("a").is_err());
}

#[test]
fn only_the_given_roots_are_scanned_and_those_in_the_project_are_the_repositorys() {
    let machine = Machine::new();
    for dir in ["project/own/a", "home/own/a", "home/own/b", "project/.chimera/skills/c"] {
        machine.define(&format!("{dir}/SKILL.md"), "description: d", "");
    }
    let path = |path| machine.path(path).into_std_path_buf();
    let roots = [path("project/own"), path("home/own"), path("missing")].map(Root::skills);
    let catalog = scan_roots(path("project"), roots);
    let found =
        catalog.skills().iter().map(|skill| (skill.name().as_str(), skill.origin().scope()));
    assert_eq!(found.collect::<Vec<_>>(), [("a", Scope::Project), ("b", Scope::User)]);
    assert_eq!(
        catalog
            .diagnostics()
            .iter()
            .filter(|diagnostic| diagnostic.code() == Code::Unreadable)
            .count(),
        0
    );
}

#[test]
fn a_root_rejects_only_the_codes_that_it_names() {
    let machine = Machine::new();
    machine.define("project/s/tagged/SKILL.md", "name: tagged\ndescription: d\ntags: [a]", "");
    machine.define("project/s/moved/SKILL.md", "name: other\ndescription: d", "");
    machine.define("project/s/loose/SKILL.md", "name: loose\ndescription: a: b", "");
    // One cache serves every scan, so a verdict that outlived its rules would show.
    let builder = machine.builder();
    let loaded = |root: Root| {
        let catalog = builder.clone().plan([root]).build().scan();
        catalog.skills().iter().map(|skill| skill.name().to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(loaded(Root::skills("s")), "loose other tagged");
    assert_eq!(loaded(Root::skills("s").rejecting(&[Code::SpecName])), "loose tagged");
    assert_eq!(loaded(Root::skills("s").rejecting(&[Code::YamlInvalid])), "other tagged");
    assert_eq!(loaded(Root::skills("s").with_strictness(Strictness::Strict)), "");
}

#[test]
fn a_root_of_agents_rejects_too() {
    let machine = Machine::new();
    machine.define("project/a/clean.md", "name: clean\ndescription: d", "Go.");
    machine.define("project/a/loose.md", "name: loose\ndescription: a: b", "Go.");
    let loaded = |root| scan_roots(machine.path("project"), [root]).agents().len();
    assert_eq!(loaded(Root::agents("a", Dialect::claude())), 2);
    assert_eq!(loaded(Root::agents("a", Dialect::claude()).rejecting(&[Code::YamlInvalid])), 1);
}

#[test]
fn a_repository_cannot_spend_the_owners_share_of_a_scan() {
    let machine = Machine::new();
    let header = format!("description: d\nfiller: {}", "x".repeat(60_000));
    for number in 0..400 {
        machine.define(&format!("project/.chimera/skills/s{number}/SKILL.md"), &header, "");
    }
    machine.define("home/.chimera/skills/mine/SKILL.md", "description: d", "");
    machine.agent("home", "helper", "");
    let interop = machine.builder().build();
    let catalog = interop.scan();
    assert!(catalog.skill("mine").is_ok() && catalog.agent("helper").is_ok());
    let notes =
        catalog.diagnostics().iter().filter(|diagnostic| diagnostic.code() == Code::ScanLimit);
    let folders: Vec<_> = notes.map(|diagnostic| diagnostic.path()).collect();
    assert_eq!(folders, [Some(&*machine.path("project/.chimera/skills"))]);
    assert!((200..400).contains(&catalog.skills().len()), "{}", catalog.skills().len());
    // What is cached costs the same, so a second scan does not creep further.
    assert_eq!(interop.scan().skills().len(), catalog.skills().len());

    let mut review = interop.review();
    review.items.clear();
    assert!(!review.passes());
}

#[test]
fn one_skill_is_read_by_its_folder_or_its_file() {
    let machine = Machine::new();
    machine.define("project/s/a/SKILL.md", "description: d", "Do it.");
    machine.write("project/s/a/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false");
    for path in ["s/a", "s/a/", "s/a/SKILL.md", machine.path("project/s/a/SKILL.md").as_str()] {
        let skill = read_skill_at(machine.path("project"), path).unwrap();
        assert_eq!((skill.name().as_str(), skill.body()), ("a", Some("Do it.")), "{path}");
        assert_eq!(skill.invocation(), Invocation::ManualOnly);
        assert_eq!(skill.origin().scope(), Scope::Project);
    }
}

#[test]
fn a_path_that_gives_no_skill_says_why() {
    let machine = Machine::new();
    machine.write("project/s/open/SKILL.md", "---\ndescription: d\n");
    machine.write("project/s/notes.md", "Notes");
    let error = |path| read_skill_at(machine.path("project"), path).unwrap_err();
    assert_eq!(error("s/open").code(), Code::HeaderUnclosed);
    assert_eq!(error("s/notes.md").problem(), "it is a file, where a folder is searched");
    for path in ["s", "s/missing/SKILL.md"] {
        assert_eq!(error(path).problem(), "there is no skill here");
        assert_eq!(error(path).path().unwrap(), path);
    }
    assert!(error("s/notes.md").path().unwrap().ends_with("s/notes.md"));
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_skill_that_is_read_by_path_keeps_to_the_link_policy() {
    let machine = Machine::new();
    machine.define("elsewhere/a/SKILL.md", "description: d", "");
    machine.link("project/folder", "elsewhere/a");
    machine.link("project/file/SKILL.md", "elsewhere/a/SKILL.md");
    machine.link("home/folder", "elsewhere/a");
    let read = |path| read_skill_at(machine.path("project"), machine.path(path));
    assert_eq!(read("project/folder").unwrap_err().code(), Code::LinkRefused);
    assert_eq!(read("project/file").unwrap_err().code(), Code::LinkRefused);
    assert_eq!(read("home/folder").unwrap().description(), "d");

    machine.link("clone/skills/a", "elsewhere/a");
    let unknown = machine.path("clone/skills");
    let files = scan_roots(&unknown, [Root::skills(&unknown)]).skill_files();
    assert_eq!(files[0].result.as_ref().unwrap_err().code(), Code::LinkRefused);
}

#[cfg(unix)]
#[test]
fn a_path_that_is_not_utf8_is_reported_and_hides_no_other_root() {
    use std::os::unix::ffi::OsStrExt;

    let machine = Machine::new();
    machine.define("home/s/a/SKILL.md", "description: d", "");
    let odd = machine.path("home").join_os(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    let (project, good) = (machine.path("project"), || Root::skills(machine.path("home/s")));
    for catalog in [scan_roots(&project, [Root::skills(&odd), good()]), scan_roots(&odd, [good()])]
    {
        let codes: Vec<Code> =
            catalog.diagnostics().iter().map(|diagnostic| diagnostic.code()).collect();
        assert_eq!((codes, catalog.skills().len()), (vec![Code::PathNotUtf8], 1));
    }
    assert_eq!(read_skill_at(&project, &odd).unwrap_err().code(), Code::PathNotUtf8);
}
