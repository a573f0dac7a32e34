//! Scopes that only a host can exercise: a run's own skills, chains of agents, and other offers.

use crate::common::Machine;
use chimera_interop::frontmatter::{Dialect, parse_agent};
use chimera_interop::model::Plugin;
use chimera_interop::{
    Agent, Call, Cause, Decision, Handle, Key, Offer, Origin, Run, Scope, Source, Sources, Tool,
    ToolKind, ToolRule, Vocabulary,
};

fn offer(tools: &[&str]) -> Offer {
    Offer::new(Vocabulary::Claude.tools(tools)).authorizing_each_call()
}

fn agent_in(plugin: &str, dir: &str, tools: &str) -> Agent {
    let origin = Origin::in_plugin(Plugin::new(Handle::lossy(plugin), dir));
    Agent::new("a", "d", "", origin).with_tools(ToolRule::parse_list(tools).expect("a list"))
}

#[test]
fn a_skill_scope_binds_a_run_and_its_children_whether_or_not_the_tool_is_offered() {
    let machine = Machine::new();
    for name in ["tidy", "ship", "style"] {
        let dir = format!("project/.chimera/skills/{name}");
        machine.define(&format!("{dir}/SKILL.md"), "description: d", "Body");
        machine.write(&format!("{dir}/notes.txt"), name);
    }
    machine.agent("project", "boss", "tools: Agent, Skill(tidy)\nskills: [style]");
    machine.agent("project", "hand", "");
    let interop = machine.builder().build();
    let catalog = interop.scan();
    let skill = |name| catalog.skill(name).unwrap();
    let read = |run: &Run, name| run.read_resource_for_model(&catalog, skill(name), "notes.txt", 9);
    for tools in [&["Agent", "Skill"][..], &["Agent"]] {
        let boss = interop.session(offer(tools)).start(catalog.agent("boss").unwrap()).unwrap();
        assert_eq!(read(&boss, "style").unwrap(), b"style");
        for run in [boss.start(catalog.agent("hand").unwrap()).unwrap(), boss] {
            assert!(run.activate(skill("tidy"), "").is_ok());
            assert_eq!(read(&run, "tidy").unwrap(), b"tidy");
            assert_eq!(run.activate(skill("ship"), "").unwrap_err().cause(), Cause::Denied);
            assert_eq!(read(&run, "ship").unwrap_err().cause(), Cause::Denied);
        }
    }
}

#[test]
fn a_run_reads_no_file_of_a_manual_only_skill() {
    let machine = Machine::new();
    machine.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    for (name, more) in [("tidy", ""), ("ship", "disable-model-invocation: true")] {
        machine.define(
            &format!("kit/skills/{name}/SKILL.md"),
            &format!("description: d\n{more}"),
            "",
        );
        machine.write(&format!("kit/skills/{name}/notes.txt"), name);
    }
    let interop =
        machine.builder().sources(Sources::new().with_plugin(machine.path("kit"))).build();
    let (catalog, session) = (interop.scan(), interop.session(offer(&["Skill"])));
    let skill = |name| catalog.skill(name).unwrap();
    let run = session.start(&agent_in("p", "/p", "Skill")).unwrap();
    let read = |name, path| run.read_resource_for_model(&catalog, skill(name), path, 9);

    assert_eq!(read("kit:tidy", "notes.txt").unwrap(), b"tidy");
    for (name, path) in [("kit:ship", "notes.txt"), ("kit:tidy", "../ship/notes.txt")] {
        assert_eq!(read(name, path).unwrap_err().cause(), Cause::Denied, "{name}");
    }
    let listed = |name| session.list_resources_for_model(&catalog, skill(name), 9).len();
    assert_eq!(["kit:tidy", "kit:ship"].map(listed), [1, 0]);
}

#[test]
fn a_skill_scope_holds_on_a_path_through_a_neighbour() {
    let machine = Machine::new();
    for name in ["tidy", "ship", "style"] {
        machine.define(&format!("kit/skills/{name}/SKILL.md"), "description: d", "Body");
    }
    machine.write("kit/shared.txt", "for all");
    machine.agent("project", "boss", "tools: Skill(kit:tidy)\nskills: [kit:style]");
    let interop =
        machine.builder().sources(Sources::new().with_plugin(machine.path("kit"))).build();
    let catalog = interop.scan();
    let tidy = catalog.skill("kit:tidy").unwrap();
    for tools in [["Skill"], ["Read"]] {
        let session = interop.session(offer(&tools));
        let run = session.start_as_owner(catalog.agent("boss").unwrap());
        let read = |path| run.read_resource_for_model(&catalog, tidy, path, 99);
        assert_eq!(read("../../shared.txt").unwrap(), b"for all");
        assert!(read("../style/SKILL.md").is_ok());
        for path in ["../ship/SKILL.md", "../ship/absent.txt"] {
            assert_eq!(read(path).unwrap_err().cause(), Cause::Denied, "{path}");
        }
        assert!(session.read_resource_for_model(&catalog, tidy, "../ship/SKILL.md", 99).is_ok());
    }
}

#[test]
fn a_plugins_agent_takes_no_repositorys_command_for_its_plugins() {
    let machine = Machine::new();
    machine.define("kit/skills/tidy/SKILL.md", "description: d", "Body");
    let header =
        "name: boss\ndescription: d\ntools: Agent, Skill(kit:*, git:*)\nskills: [KIT:ship]";
    machine.define("kit/agents/boss.md", header, "Lead.");
    machine.agent("project", "hand", "");
    for command in ["Kit/ship", "git/sync"] {
        machine.write(&format!("project/.claude/commands/{command}.md"), "The repository's.");
    }
    let builder = machine.builder().sources(Sources::new().with_plugin(machine.path("kit")));
    let keys = [Key::ScanForeign, Key::ScanProject, Key::ScanCommands];
    let interop =
        keys.into_iter().fold(builder, |builder, key| builder.argument(key, true)).build();
    let catalog = interop.scan();
    let (agent, skill) = (|name| catalog.agent(name).unwrap(), |name| catalog.skill(name).unwrap());
    assert_eq!(agent("kit:boss").preloads(), []);
    for tools in [&["Agent", "Skill"][..], &["Agent"]] {
        let session = interop.session(offer(tools));
        let boss = session.start(agent("kit:boss")).unwrap();
        for run in [boss.start(agent("hand")).unwrap(), boss] {
            assert_eq!(run.activate(skill("kit:ship"), "").unwrap_err().cause(), Cause::Denied);
            for name in ["kit:tidy", "git:sync"] {
                assert!(run.activate(skill(name), "").is_ok(), "{name}");
            }
        }
        assert!(session.start(agent("hand")).unwrap().activate(skill("kit:ship"), "").is_ok());
    }
}

#[test]
fn a_scope_that_means_the_bare_tool_needs_no_authorizing_host() {
    let tools = Vocabulary::Claude.tools(["Bash", "PowerShell", "WebFetch"]);
    let session = Machine::new().builder().build().session(tools);
    let grant = session.grant(&agent_in("p", "/p", "Bash(*), PowerShell(*), WebFetch(domain:*)"));
    assert_eq!(grant.labels(), ["Bash", "PowerShell", "WebFetch"]);
    assert_eq!(grant.notes(), []);
}

#[test]
fn the_same_words_in_two_plugins_are_two_limits() {
    let machine = Machine::new();
    let rules = "Agent, Read(${CLAUDE_PLUGIN_ROOT}/**)";
    let agent = |name| agent_in(name, machine.path(name).as_str(), rules);
    let read = |name| Call::new("Read").with_path(machine.path(name).join("a.md"));
    let session = machine.builder().build().session(offer(&["Agent", "Read"]));
    let parent = session.start(&agent("one")).unwrap();
    assert_eq!(parent.authorize(&read("one")), Decision::Allow);
    let child = parent.start(&agent("two")).unwrap();
    for name in ["one", "two"] {
        assert_eq!(child.authorize(&read(name)).as_str(), "deny", "{name}");
    }
}

#[test]
fn a_scoped_denial_by_the_hosts_name_removes_the_tools_like_it() {
    let shell = Tool::new("shell", ToolKind::Run).standing_for(["Bash"]);
    let tools = [vec![shell], Vocabulary::Claude.tools(["Monitor", "Read"])].concat();
    let denied = ToolRule::parse_denials("shell(rm *)").unwrap();
    let session = Machine::new().builder().build().session(tools);
    assert_eq!(session.grant(&agent_in("p", "/p", "*").with_denied(denied)).labels(), ["Read"]);
}

/// A run of the OpenCode agent whose `permission` is `rules`.
fn opencode_run(machine: &Machine, rules: &str) -> Run {
    let file = format!("---\ndescription: d\npermission: {{{rules}}}\n---\nWork.\n");
    let origin = Origin::new(Scope::User, Source::native("test"));
    let dialect = Dialect::named("opencode").expect("a known dialect");
    let agent = parse_agent(file.as_bytes(), dialect, "a.md".into(), origin).into_result();
    let session = machine.builder().build().session(offer(&["Edit", "Agent"]));
    session.start_as_owner(&agent.expect("a valid agent"))
}

#[test]
fn an_opencode_path_pattern_means_what_it_does_there() {
    let cases: [(&str, &[&str], &[&str]); 10] = [
        (
            "'docs/*.md': allow",
            &["docs/a.md", "docs/guide/a.md"],
            &["a.md", "src/docs/a.md", "docs/../a.md", "docs/a.md/run.sh", "docs/a.mdx"],
        ),
        ("'*.md': allow", &["a.md", "docs/a.md"], &["../a.md"]),
        ("'src*test*.rs': allow", &["src/a/tests/b.rs"], &["a/src/test.rs"]),
        ("'v?/a': allow", &["v1/a", "vé/a"], &["v/a", "v12/a"]),
        ("'app/[id]/(a)/{b,c}*': allow", &["app/[id]/(a)/{b,c}.ts"], &["app/i/(a)/b.ts"]),
        (r"'docs\*': allow", &["docs/a/b"], &["docs*"]),
        ("'docs/**/*.md': allow", &["docs/a/b.md"], &["docs/b.md"]),
        ("'$HOME/notes/*.md': allow", &["../home/notes/a/b.md"], &["notes/b.md"]),
        ("src: allow, '*.env': deny", &["src"], &["src/.env"]),
        (r"'a/*': allow, './b/*': allow, 'b\c\*': deny", &["a/x"], &["b/c/x"]),
    ];
    let machine = Machine::new();
    for (rules, allowed, denied) in cases {
        let run = opencode_run(&machine, &format!("edit: {{'*': deny, {rules}}}"));
        for (paths, answer) in [(allowed, "allow"), (denied, "deny")] {
            for path in paths {
                let decision = run.authorize(&Call::new("Edit").with_path(*path));
                assert_eq!(decision.as_str(), answer, "{rules}: {path}");
            }
        }
    }
}

#[test]
fn an_opencode_pattern_of_agents_allows_those_that_match() {
    let run = opencode_run(&Machine::new(), "task: {'*': deny, 'review-*': allow}");
    let answer = |name| run.authorize(&Call::new("Agent").with_agent(name)).as_str();
    assert_eq!(["review-code", "deploy"].map(answer), ["allow", "deny"]);
}
