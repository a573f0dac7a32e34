//! The library as a loader alone, with no settings and no session.

use crate::common::Machine;
use chimera_interop::frontmatter::Dialect;
use chimera_interop::{Code, Invocation, Root, Scope, Strictness, read_skill_at, scan_roots};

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
    for path in ["s", "s/missing/SKILL.md"] {
        assert_eq!(error(path).problem(), "there is no skill here");
        assert_eq!(error(path).path().unwrap(), path);
    }
    assert!(error("s/notes.md").path().unwrap().ends_with("s/notes.md"));
}

#[cfg(unix)]
#[test]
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
