//! Live sessions, agents that start agents, and the taint ledger.

use crate::common::Machine;
use chimera_interop::policy::{Removal, SavedLedger, Taint, TaintKind, TaintLedger};
use chimera_interop::{
    Approval, Call, Catalog, Cause, Key, Offer, Reach, Run, Session, Tool, ToolKind, Vocabulary,
};

fn offer(names: &[&str]) -> Offer {
    Offer::new(Vocabulary::Claude.tools(names)).authorizing_each_call()
}

fn open(machine: &Machine) -> (Catalog, Session) {
    let interop = machine.builder().build();
    (interop.scan(), interop.session(offer(&["Read", "Write", "Bash", "Agent"])))
}

fn agent<'a>(catalog: &'a Catalog, name: &str) -> &'a chimera_interop::Agent {
    catalog.agent(name).expect("a loaded agent")
}

fn shell(run: &Run, command: &str) -> &'static str {
    run.authorize(&Call::new("Bash").with_command(command)).as_str()
}

#[test]
fn running_agents_follow_the_session() {
    let machine = Machine::new();
    machine.agent("project", "a", "");
    let (catalog, session) = open(&machine);
    let parent = session.start(agent(&catalog, "a")).unwrap();
    let run = parent.start(agent(&catalog, "a")).unwrap();
    assert_eq!(shell(&run, "ls"), "allow");
    session.set_approval(Approval::Manual);
    assert_eq!((shell(&run, "ls"), session.authorize(&Call::new("Bash")).as_str()), ("ask", "ask"));
    session.set_reach(Reach::Workspace);
    assert_eq!(
        (shell(&run, "ls"), session.authorize(&Call::new("Bash")).as_str()),
        ("deny", "deny")
    );
    session.set_tools(Vocabulary::Claude.tools(["Read", "mcp__db__query"]));
    assert_eq!(run.grant().labels(), ["Read", "mcp__db__query"]);
    session.set_settings(&catalog.settings().clone().with(Key::Deny, "mcp__db").unwrap());
    assert_eq!(run.grant().labels(), ["Read"]);
}

#[test]
fn new_tools_and_a_rescan_undo_neither_governance_nor_manual_mode() {
    let interop = Machine::new().builder().build();
    let session = interop.session(
        offer(&[]).with_governance(|tool| tool.name() != "Bash").with_governance(|_| true),
    );
    session.set_approval(Approval::Manual);
    session.set_tools(Vocabulary::Claude.tools(["Bash", "Edit"]));
    session.set_settings(&interop.settings());
    let decide = |tool| session.authorize(&Call::new(tool)).as_str();
    assert_eq!((decide("Bash"), decide("Edit")), ("deny", "ask"));
    session.set_settings(&interop.settings().with(Key::Approval, "never").unwrap());
    assert_eq!(decide("Edit"), "allow");
}

#[test]
fn a_reach_that_the_host_set_stands_until_its_setting_changes() {
    let interop = Machine::new().builder().build();
    let session = interop.session(offer(&["Bash"]));
    let decide = || session.authorize(&Call::new("Bash")).as_str();
    session.set_reach(Reach::Workspace);
    session.set_settings(&interop.settings());
    assert_eq!(decide(), "deny");
    session.set_settings(&interop.settings().with(Key::Reach, "workspace").unwrap());
    session.set_settings(&interop.settings());
    assert_eq!(decide(), "allow");
}

#[test]
fn starting_and_activating_need_the_tool_that_does_it() {
    let machine = Machine::new();
    machine.agent("project", "a", "tools: Read");
    let (catalog, session) = open(&machine);
    session.set_tools(Vocabulary::Claude.tools(["Agent", "Skill"]));
    let (a, skill) = (agent(&catalog, "a"), catalog.skill("algo-dp").unwrap());
    assert!(
        session.activate(skill, "").is_ok()
            && session.start(a).unwrap().activate(skill, "").is_err()
    );
    session.set_settings(&catalog.settings().clone().with(Key::Deny, "Agent, Skill").unwrap());
    assert!(session.activate(skill, "").is_err() && session.start(a).is_err());
}

#[test]
fn a_child_has_no_more_than_its_parent() {
    let machine = Machine::new();
    machine.agent(
        "project",
        "lead",
        "tools: Agent(worker, heir), Bash(git *), Read\nmemory: project",
    );
    machine.agent(
        "project",
        "worker",
        "tools: Bash(git log *), Bash(ls *), Write\nmemory: project",
    );
    machine.agent("project", "heir", "");
    let (catalog, session) = open(&machine);
    let lead = session.start(agent(&catalog, "lead")).unwrap();
    assert_eq!(lead.start(agent(&catalog, "lead")).unwrap_err().cause(), Cause::Denied);

    let worker = lead.start(agent(&catalog, "worker")).unwrap();
    assert_eq!(
        ["git log", "git push", "ls"].map(|command| shell(&worker, command)),
        ["allow", "deny", "deny"]
    );
    assert_eq!(worker.grant().why_not("Write"), Some(Removal::Parent));
    assert_eq!(worker.write_memory("MEMORY.md", "x", |_| true).unwrap_err().cause(), Cause::Denied);
    assert!(worker.start(agent(&catalog, "heir")).is_err(), "it has no Agent tool");

    let heir = lead.start(agent(&catalog, "heir")).unwrap();
    assert_eq!(heir.grant().labels(), lead.grant().labels());
    let leads_notes = Call::new("Write").with_path(".claude/agent-memory/lead/MEMORY.md");
    assert_eq!(
        (lead.authorize(&leads_notes).as_str(), heir.authorize(&leads_notes).as_str()),
        ("allow", "deny")
    );
}

#[test]
fn plan_mode_is_passed_on() {
    let machine = Machine::new();
    machine.agent("project", "planner", "permissionMode: plan");
    machine.agent("project", "worker", "");
    let (catalog, session) = open(&machine);
    let delegate = Tool::new("delegate", ToolKind::Read).standing_for(["Agent"]);
    session.set_tools([delegate, Tool::new("Write", ToolKind::Write)]);
    let worker = session
        .start(agent(&catalog, "planner"))
        .unwrap()
        .start(agent(&catalog, "worker"))
        .unwrap();
    assert_eq!(worker.grant().labels(), ["delegate"]);
}

#[test]
fn agents_nest_three_deep() {
    let machine = Machine::new();
    machine.agent("project", "a", "");
    let (catalog, session) = open(&machine);
    let a = agent(&catalog, "a");
    let third = session.start(a).unwrap().start(a).unwrap().start(a).unwrap();
    assert_eq!(third.grant().why_not("Agent"), Some(Removal::Depth));
    assert_eq!(third.start(a).unwrap_err().cause(), Cause::Denied);
}

#[test]
fn a_tool_that_names_its_role_needs_only_that_role() {
    let machine = Machine::new();
    machine.agent("project", "a", "tools: Edit(docs/**)");
    let (catalog, session) = open(&machine);
    let patch =
        Tool::new("apply_patch", ToolKind::Write).standing_for(["Edit", "Write"]).named_per_call();
    session.set_tools([patch]);
    let run = session.start(agent(&catalog, "a")).unwrap();
    assert_eq!(run.grant().labels(), ["apply_patch(as Edit docs/**)"]);
    let call = Call::new("apply_patch").with_path("docs/a.md");
    let calls = [call.clone().exercising("Edit"), call.clone().exercising("Write"), call];
    assert_eq!(calls.map(|call| run.authorize(&call).as_str()), ["allow", "deny", "deny"]);
    session.set_tools([Tool::new("Edit", ToolKind::Write)
        .standing_for(["Edit", "Write"])
        .named_per_call()]);
    assert_eq!(run.authorize(&Call::new("Edit").with_path("docs/a.md")).as_str(), "deny");
}

#[test]
fn repository_text_is_taint_once_the_workspace_is_not_trusted() {
    let machine = Machine::new();
    machine.agent("home", "mine", "");
    machine.agent("project", "theirs", "");
    machine.define("project/.chimera/skills/s/SKILL.md", "description: d", "");
    let (catalog, session) = open(&machine);
    let mine = session.start(agent(&catalog, "mine")).unwrap();
    session.skills_prompt(&catalog);
    assert_eq!(shell(&mine, "ls"), "allow");

    session.set_settings(&catalog.settings().clone().with(Key::TrustWorkspace, false).unwrap());
    assert_eq!(shell(&mine, "ls"), "ask");
    session.agents_prompt(&catalog);
    session.start(agent(&catalog, "theirs")).unwrap();
    let expected = [
        (TaintKind::Agent, "project/.claude/agents/theirs.md"),
        (TaintKind::Description, "project/.chimera/skills/s/SKILL.md"),
        (TaintKind::Description, "project/.claude/agents/theirs.md"),
    ];
    assert_eq!(
        session.taint().entries(),
        expected.map(|(kind, path)| Taint::new(kind, machine.path(path)))
    );
}

#[test]
fn text_that_was_trusted_is_taint_when_restored_without_trust() {
    let machine = Machine::new();
    machine.agent("project", "theirs", "");
    let (catalog, first) = open(&machine);
    first.start(agent(&catalog, "theirs")).unwrap();
    let path = machine.path("project/.claude/agents/theirs.md");
    let saved = serde_json::to_value(first.taint().save()).unwrap();
    let trusted = serde_json::json!([{"kind": "agent", "source": path}]);
    assert_eq!(saved, serde_json::json!({"version": 2, "entries": [], "trusted": trusted}));

    let (_, second) = open(&machine);
    second.taint().restore(serde_json::from_value(saved).unwrap());
    assert_eq!(second.taint().entries(), []);

    let wary = machine.builder().argument(Key::TrustWorkspace, false).build();
    let third = wary.session(offer(&["Bash"]));
    third.taint().restore(second.taint().save());
    second.set_settings(&wary.settings());
    second.set_settings(catalog.settings());
    for session in [second, third] {
        assert_eq!(session.taint().entries(), [Taint::new(TaintKind::Agent, path.clone())]);
        assert_eq!(session.authorize(&Call::new("Bash")).as_str(), "ask");
    }
}

#[test]
fn a_ledger_opens_from_a_format_without_field_names() {
    let text = r#"[["skill", "a"]]"#;
    for stored in [format!("[1, {text}]"), format!("[2, [], {text}]")] {
        let ledger = TaintLedger::new();
        ledger.restore(serde_json::from_str(&stored).unwrap());
        assert_eq!(ledger.entries(), [Taint::new(TaintKind::Skill, "a")]);
    }
    assert!(serde_json::from_str::<SavedLedger>("[2, []]").is_err());
}

#[test]
fn a_plugin_is_repository_text_if_it_lies_in_the_repository() {
    for (project, plugin, taints) in [
        ("project/sub", "project/vendor/kit", true),
        ("project/sub", "project", true),
        ("project", "project-kit", false),
        ("home", "home/.claude/plugins/kit", false),
    ] {
        let machine = Machine::new();
        machine.folder("project/.git");
        machine.folder(project);
        machine.define(&format!("{plugin}/agents/a.md"), "name: a\ndescription: d", "Work.");
        let interop = chimera_interop::Interop::builder(machine.path(project))
            .environment(machine.environment())
            .sources(chimera_interop::Sources::new().with_plugin(machine.path(plugin)))
            .argument(Key::TrustWorkspace, false)
            .build();
        let session = interop.session(offer(&["Read"]));
        session.start_as_owner(&interop.scan().agents()[0]);
        assert_eq!(!session.taint().entries().is_empty(), taints, "{plugin}");
    }
}

/// Every later release must open this text.
#[test]
fn a_ledger_of_format_1_is_saved_and_restored() {
    let stored = r#"{"version":1,"entries":[{"kind":"agent","source":"a"},{"kind":"memory","source":"b"},{"kind":"skill","source":"c"},{"kind":"description","source":"d"},{"kind":"host","source":"e"}]}"#;
    let ledger = TaintLedger::new();
    ledger.record(Taint::new(TaintKind::Host, "e"));
    ledger.restore(serde_json::from_str(stored).unwrap());
    ledger.restore(TaintLedger::new().save());
    assert_eq!(serde_json::to_string(&ledger.save()).unwrap(), stored);
    assert!(serde_json::from_str::<SavedLedger>(&stored.replace(":1", ":3")).is_err());
}

#[test]
fn what_a_server_keeps_can_be_shared_between_threads() {
    fn shareable<T: Clone + Send + Sync + 'static>(value: T) -> T {
        value
    }
    let machine = Machine::new();
    machine.agent("project", "a", "tools: Read");
    let (catalog, session) = shareable(open(&machine));
    shareable((catalog.agent_files(), chimera_interop::Touched::new()));
    let interop = machine.open("project");
    shareable((interop.review(), interop.compare_harnesses(), interop.why("a")));
    let run = shareable(session.start(agent(&catalog, "a")).unwrap());
    assert_eq!(std::thread::spawn(move || shell(&run, "ls")).join().unwrap(), "deny");
}
