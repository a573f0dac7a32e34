//! Agents on real folders and real git: what fixtures cannot show.

use std::fs;

use crate::common::Machine;
use chimera_interop::model::{Color, Effort};
use chimera_interop::policy::Removal;
use chimera_interop::{Catalog, Code, Key, Kind, Offer, Scope, Tool, ToolKind, Vocabulary};

fn names(catalog: &Catalog) -> Vec<&str> {
    catalog.agents().iter().map(|agent| agent.name().as_str()).collect()
}

#[test]
fn a_second_scan_parses_only_what_changed() {
    let machine = Machine::new();
    machine.agent("project", "a", "");
    machine.agent("home", "b", "");
    machine.define("home/.chimera/skills/s/SKILL.md", "description: d", "");
    let interop = machine.builder().build();
    let scan = || {
        let catalog = interop.scan();
        (catalog.stats().parsed(), catalog.stats().cached(), names(&catalog).join(" "))
    };
    assert_eq!(scan(), (3, 0, "a b".into()));
    assert_eq!(scan(), (0, 3, "a b".into()));

    machine.agent("project", "a", "tools: Read");
    assert_eq!(scan(), (1, 2, "a b".into()));
    let session = interop.session(Vocabulary::Claude.tools(["Read", "Bash"]));
    assert_eq!(session.grant(interop.scan().agent("a").unwrap()).labels(), ["Read"]);

    machine.agent("project", "c", "");
    assert_eq!(scan(), (1, 3, "a c b".into()));
    fs::remove_file(machine.path("home/.claude/agents/b.md")).unwrap();
    assert_eq!(scan(), (0, 3, "a c".into()));
}

#[test]
fn a_file_replaced_with_its_old_size_and_time_is_seen() {
    let machine = Machine::new();
    machine.agent("project", "a", "tools: Bash");
    let interop = machine.builder().build();
    let before = interop.scan();
    let path = machine.path("project/.claude/agents/a.md");
    machine.write("new.md", machine.read("project/.claude/agents/a.md").replace("Bash", "Read"));
    let modified = path.metadata().unwrap().modified().unwrap();
    let new = fs::File::options().write(true).open(machine.path("new.md"));
    new.unwrap().set_modified(modified).unwrap();
    fs::rename(machine.path("new.md"), path).unwrap();
    assert_ne!(interop.scan().agent("a").unwrap().tools(), before.agent("a").unwrap().tools());
}

#[test]
fn two_hundred_files_are_read_from_a_folder() {
    let machine = Machine::new();
    (0..=200).for_each(|number| machine.agent("project", &format!("a{number:03}"), ""));
    let catalog = machine.builder().build().scan();
    assert_eq!((names(&catalog).len(), names(&catalog)[199]), (200, "a199"));
    assert_eq!(
        catalog.diagnostics().iter().map(|found| found.code()).collect::<Vec<_>>(),
        [Code::FileLimit]
    );
    assert_eq!(
        machine.builder().argument(Key::MaxAgentFiles, "500").build().scan().agents().len(),
        201
    );
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn a_worktree_is_a_repository_of_its_own() {
    let machine = Machine::new();
    machine.agent("project", "committed", "");
    machine.git("project", &["init"]);
    machine.git("project", &["add", "."]);
    machine.git("project", &["commit", "-m", "Add an agent"]);
    machine.git("project", &["worktree", "add", "trees/one"]);
    machine.agent("project", "main-checkout-only", "");
    machine.folder("project/trees/one/src");

    let interop = chimera_interop::Interop::builder(machine.path("project/trees/one/src"));
    let catalog = interop.environment(machine.environment()).build().scan_only(Kind::Agent);
    assert_eq!(names(&catalog), ["committed"]);
    assert!(
        catalog.agents()[0].origin().path().unwrap().starts_with(machine.path("project/trees/one"))
    );
}

#[test]
fn a_home_that_is_a_repository_stays_the_owners() {
    let machine = Machine::new();
    machine.folder("home/.git");
    machine.agent("home", "mine", "");
    machine.agent("home/work", "between", "");
    machine.folder("home/work/app");
    for project in ["home", "home/work/app"] {
        let interop = chimera_interop::Interop::builder(machine.path(project))
            .environment(machine.environment());
        let catalog = interop.build().scan_only(Kind::Agent);
        assert_eq!((names(&catalog), catalog.candidates().len()), (vec!["mine"], 1));
        assert_eq!(catalog.agents()[0].origin().scope(), Scope::User);
    }
}

#[test]
fn a_grant_names_the_rule_that_removed_each_tool() {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", "[policy]\nreach = 'workspace'\ndeny = 'WebFetch'");
    machine.agent("project", "a", "tools: Read, Edit, Write, Bash, WebFetch, Skill\ndisallowedTools: Write\npermissionMode: plan");
    let interop = machine.builder().build();
    let tools =
        Vocabulary::Claude.tools(["Read", "Skill", "Bash", "WebFetch", "Write", "Edit", "Grep"]);
    let session = interop.session(Offer::new(tools).with_governance(|tool| tool.name() != "Skill"));
    let grant = session.grant(interop.scan().agent("a").unwrap());
    assert_eq!(grant.labels(), ["Read"]);
    use Removal::*;
    let rules: Vec<Removal> = grant.removed().map(|(_, rule)| rule).collect();
    assert_eq!(rules, [Governance, Reach, Denylist, Disallowed, PlanMode, NotListed]);
    assert_eq!((grant.why_not("Read"), grant.why_not("Glob")), (None, Some(NotOffered)));
}

#[test]
fn a_scope_is_dropped_where_the_host_does_not_check_calls() {
    let machine = Machine::new();
    machine.agent("project", "a", "tools: Read, Bash(git commit:*)");
    let interop = machine.builder().build();
    let grant = interop
        .session(Vocabulary::Claude.tools(["Read", "Bash"]))
        .grant(interop.scan().agent("a").unwrap());
    assert_eq!(
        (grant.labels(), grant.why_not("Bash")),
        (vec!["Read".to_owned()], Some(Removal::Scope))
    );
    assert_eq!(grant.notes()[0].code(), Code::ScopeDropped);
}

#[test]
fn a_tool_with_two_names_needs_both() {
    let machine = Machine::new();
    let interop = machine.builder().build();
    let session = interop
        .session([Tool::new("apply_patch", ToolKind::Write).standing_for(["Edit", "Write"])]);
    for (header, held) in [
        ("tools: Edit", 0),
        ("tools: Edit, Write", 1),
        ("tools: apply_patch", 1),
        ("disallowedTools: Write", 0),
    ] {
        machine.agent("project", "a", header);
        assert_eq!(
            session.grant(interop.scan().agent("a").unwrap()).tools().count(),
            held,
            "{header}"
        );
    }
}

#[test]
fn mcp_rules_match_on_server_and_tool() {
    let machine = Machine::new();
    let interop = machine.builder().build();
    let tool = |name, server, own| Tool::new(name, ToolKind::Unknown).on_mcp_server(server, own);
    let session =
        interop.session([tool("1", "a", "b"), tool("2", "a__b", "c"), tool("3", "ab", "c")]);
    for (header, held) in [
        ("tools: mcp__a", "1"),
        ("tools: mcp__a__*", "1"),
        ("tools: mcp__a__b", "1"),
        ("tools: mcp__a__b__*", "2"),
        ("tools: mcp__a__b__c", "2"),
        ("tools: mcp__*", "123"),
        ("disallowedTools: mcp__a", "23"),
        ("disallowedTools: mcp__a__b", "3"),
        ("disallowedTools: MCP__*", ""),
    ] {
        machine.agent("project", "a", header);
        assert_eq!(
            session.grant(interop.scan().agent("a").unwrap()).labels().concat(),
            held,
            "{header}"
        );
    }
}

#[test]
fn options_reach_the_host_as_typed_values() {
    let machine = Machine::new();
    let header =
        "maxTurns: 7\ncolor: Blue\neffort: high\nmodel: local-7b\nhooks: {Stop: x}\nvibe: calm";
    machine.agent("home", "mine", header);
    machine.agent("project", "theirs", header);
    let interop = machine.builder().build();
    let (catalog, session) =
        (interop.scan(), interop.session(Offer::new([]).with_model_ids(["local-7b"])));
    let agent = catalog.agent("mine").unwrap();
    assert_eq!((agent.max_turns().unwrap().get(), agent.color()), (7, Some(Color::Blue)));
    assert_eq!(agent.extra().iter().map(|(key, _)| key).collect::<Vec<_>>(), ["vibe"]);
    let (mine, theirs) = (session.grant(agent), session.grant(catalog.agent("theirs").unwrap()));
    assert_eq!((mine.effort(), mine.model().id()), (Some(Effort::High), Some("local-7b")));
    assert_eq!((theirs.effort(), theirs.model().id()), (None, None));
}
