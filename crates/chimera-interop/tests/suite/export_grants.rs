//! Generated agents are exported and read back. What comes back is never wider, and is the same text.

use std::collections::BTreeMap;

use chimera_interop::frontmatter::{Dialect, parse_agent};
use chimera_interop::view::ExportedAgent;
use chimera_interop::{
    Actor, Agent, Call, ExportOptions, Harness, Offer, Origin, Run, Scope, Source, Vocabulary,
};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

use crate::common::Machine;

/// Wine is slow to reach the disk.
const CASES: u32 = if cfg!(windows) { 30 } else { 100 };

const MCP: [&str; 5] =
    ["mcp__db__query", "mcp__db__drop", "mcp__docs__search", "mcp__docs__drop", "mcp__new__tool"];
const TOOLS: [&str; 10] =
    ["Read", "Grep", "Glob", "Edit", "Write", "Bash", "WebFetch", "WebSearch", "Skill", "Agent"];

#[rustfmt::skip]
const CLAUDE_RULES: [&str; 22] = [
    "Read", "Grep", "Glob", "Edit", "Write", "Bash", "WebFetch", "WebSearch", "Skill", "Agent",
    "Bash(git *)", "Edit(docs/**)", "Write(docs/**)", "Read(docs/**)", "Skill(tidy)", "Agent(helper)",
    "mcp__db", "mcp__db__query", "mcp__docs__*", "mcp__*", "mcp__*__drop", "mcp__db__dr*",
];
const FOREIGN_DENIALS: [&str; 5] = ["db_drop", "mcp_docs_search", "db/*", "apply_patch", "*_drop"];
#[rustfmt::skip]
const EXCEPTIONS: [&str; 6] = [
    "Bash(rm *)", "Read(./.env)", "Edit(src/**)", "Skill(ship)", "WebFetch(domain:b.example)",
    "mcp__db__drop",
];
#[rustfmt::skip]
const OPENCODE_RULES: [&str; 10] = [
    "'*': deny", "read: allow", "edit: deny", "grep: allow", "webfetch: ask", "task: allow",
    "bash: {'*': deny, 'git *': allow}", "'db_*': deny", "db_query: allow", "'*_drop': deny",
];
#[rustfmt::skip]
const GEMINI_TOOLS: [&str; 7] = [
    "read_file", "replace", "write_file", "run_shell_command", "mcp_db_*", "mcp_docs_search", "mcp_*",
];
const COPILOT_TOOLS: [&str; 7] =
    ["read", "search", "edit", "execute", "web", "db/*", "docs/search"];
const CODEX_KEYS: [&str; 4] = [
    "sandbox_mode = 'read-only'",
    "web_search = 'disabled'",
    "features.shell_tool = false",
    "mcp_servers.db = { command = 'db', enabled_tools = ['query'] }",
];
#[rustfmt::skip]
const WORDS: [&str; 18] = [
    "plain", "\"", "'", "\"\"\"", "\\", "\\n", "\n---\n", "-----", "\ntools: '*'\n", ": ", " #", "\t",
    "{file:./.env}", "{env:HOME}", "${a b}", "!`ls`", "é\u{2028}😀", "\u{7f}\u{85}",
];

/// An agent's file below the project, and the rules that Claude Code's settings deny.
#[derive(Clone, Debug)]
struct Case {
    path: &'static str,
    text: String,
    exceptions: Vec<&'static str>,
}

fn some(all: &'static [&'static str], most: usize) -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(all, 0..=most)
}

fn words() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&WORDS[..]), 0..5)
        .prop_map(|words| format!("A{}z", words.concat()))
}

/// The place of a Markdown file, and the lines that restrict it.
fn restrictions() -> impl Strategy<Value = (&'static str, String)> {
    let list = |key, names: &[&str]| format!("{key}: {}\n", json!(names));
    let claude = (
        prop::option::weighted(0.6, some(&CLAUDE_RULES, 12)),
        some(&CLAUDE_RULES, 2),
        some(&FOREIGN_DENIALS, 1),
        select(&["", "", "", "permissionMode: plan\n"][..]),
    );
    prop_oneof![
        6 => claude.prop_map(move |(tools, denied, foreign, mode)| {
            let tools = tools.map(|tools| list("tools", &tools)).unwrap_or_default();
            let denied = list("disallowedTools", &[denied, foreign].concat());
            (".claude/agents/a.md", tools + &denied + mode)
        }),
        2 => some(&OPENCODE_RULES, 5).prop_map(|rules| {
            (".opencode/agents/a.md", format!("permission: {{{}}}\n", rules.join(", ")))
        }),
        1 => some(&GEMINI_TOOLS, 5).prop_map(move |names| (".gemini/agents/a.md", list("tools", &names))),
        1 => some(&COPILOT_TOOLS, 5).prop_map(move |names| (".github/agents/a.md", list("tools", &names))),
        1 => any::<bool>().prop_map(|is_on| (".cursor/agents/a.md", format!("readonly: {is_on}\n"))),
    ]
}

fn cases() -> impl Strategy<Value = Case> {
    let quoted = |text: &str| {
        json!(text)
            .to_string()
            .replace("\u{7f}\u{85}", "\\u007f\\u0085")
            .replace('\u{2028}', "\\u2028")
    };
    let markdown =
        (restrictions(), words(), words()).prop_map(move |((path, keys), about, body)| {
            (path, format!("---\nname: a\ndescription: {}\n{keys}---\n{body}\n", quoted(&about)))
        });
    let toml = (some(&CODEX_KEYS, 3), words()).prop_map(move |(keys, body)| {
        let (body, keys) = (quoted(&body), keys.join("\n"));
        let text =
            format!("name = 'a'\ndescription = 'd'\ndeveloper_instructions = {body}\n{keys}\n");
        (".codex/agents/a.toml", text)
    });
    let exceptions = prop_oneof![2 => Just(Vec::new()), 1 => some(&EXCEPTIONS, 2)];
    (prop_oneof![10 => markdown, 1 => toml], exceptions)
        .prop_map(|((path, text), exceptions)| Case { path, text, exceptions })
}

/// Calls inside and outside of each scope and exception above.
fn calls() -> Vec<Call> {
    let mut calls =
        Vec::from_iter(MCP.iter().chain(&["Glob", "WebSearch"]).copied().map(Call::new));
    for tool in ["Read", "Grep", "Edit", "Write"] {
        calls.extend(["docs/a.md", "src/a.rs", ".env"].map(|path| Call::new(tool).with_path(path)));
    }
    calls.extend(["git log", "rm a", "ls"].map(|line| Call::new("Bash").with_command(line)));
    let urls = ["https://a.example/", "https://b.example/"];
    calls.extend(urls.map(|url| Call::new("WebFetch").with_url(url)));
    calls.extend(["tidy", "ship"].map(|name| Call::new("Skill").with_skill(name)));
    calls.extend(["helper", "other"].map(|name| Call::new("Agent").with_agent(name)));
    calls
}

/// Whether `target` has a tool for `call`. A file with no list would be read as having any.
fn has_tool(target: Harness, call: &Call) -> bool {
    let lacks: &[&str] = match target {
        Harness::Codex => &["Read", "Grep", "Glob", "WebFetch", "Skill"],
        Harness::Cursor => &["Skill"],
        _ => &[],
    };
    !lacks.contains(&call.tool())
}

fn allows(run: &Run, call: &Call) -> bool {
    run.authorize(call).as_str() != "deny"
}

/// Whether the author allowed `call`. Whoever may write any file may edit one, unless that is denied.
fn was_allowed(original: &Run, call: &Call) -> bool {
    let edit = original.grant().why_not("Edit").map(|removal| removal.as_str());
    let is_earned = || {
        original.grant().is_unscoped("Write")
            && original.grant().exceptions("Write").next().is_none()
            && edit != Some("disallowed")
    };
    allows(original, call) || (call.tool() == "Edit" && is_earned())
}

fn read_back(exported: &ExportedAgent, target: Harness) -> Agent {
    let bytes = std::fs::read(&exported.path).expect("the export");
    let name = exported.path.file_name().expect("a file").into();
    let origin = Origin::new(Scope::Project, Source::native("export"));
    parse_agent(&bytes, Dialect::of(target), name, origin).into_result().expect("a sound file")
}

/// Checks the export of `case` to each target. Gives those in which it is no wider, and can still act.
fn check(case: &Case) -> Result<Vec<Harness>, TestCaseError> {
    let machine = Machine::new();
    machine.write(&format!("project/{}", case.path), &case.text);
    let settings = json!({"permissions": {"deny": case.exceptions}});
    machine.write("home/.claude/settings.json", settings.to_string());
    let interop = machine.builder().all_sources().build();
    let catalog = interop.scan();
    let agent = catalog.agent("a").map_err(|why| TestCaseError::fail(why.to_string()))?;
    let tools = Vocabulary::Claude.tools(TOOLS.iter().chain(&MCP));
    let session = interop.session(Offer::new(tools).authorizing_each_call());
    let (original, mut useful) = (session.start_as_owner(agent), Vec::new());

    for &target in Harness::ALL {
        let options = ExportOptions::new(target).with_out(machine.path(target.as_str()));
        let export = |options: &ExportOptions| {
            let plan = interop.plan_export(options).expect("no names");
            plan.apply(Actor::Owner).expect("the owner")
        };
        let report = export(&options);
        let Some(exported) = report.exported.first() else {
            // Only what the target cannot remove refuses an agent, and the flag then writes it.
            prop_assert!(
                matches!(target, Harness::Codex | Harness::Cursor),
                "{:?}",
                report.refused
            );
            prop_assert!(!export(&options.allowing_wider()).exported[0].gained.is_empty());
            continue;
        };
        let copy = read_back(exported, target);
        prop_assert_eq!(copy.description(), agent.description(), "in {}", target);
        prop_assert_eq!(copy.body().trim(), agent.body().trim(), "in {}", target);
        let copy = session.start_as_owner(&copy);
        let mut allowed = calls();
        allowed.retain(|call| has_tool(target, call) && allows(&copy, call));
        for call in &allowed {
            prop_assert!(was_allowed(&original, call), "{target} allows {call:?}");
        }
        useful.extend(allowed.first().map(|_| target));
    }
    Ok(useful)
}

#[test]
fn an_export_is_never_wider_and_has_the_same_text() {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    let config =
        ProptestConfig { cases: CASES, rng_seed, failure_persistence, ..Default::default() };
    let useful = std::cell::RefCell::new(BTreeMap::<Harness, u32>::new());
    let outcome = TestRunner::new(config).run(&cases(), |case| {
        check(&case)?
            .into_iter()
            .for_each(|target| *useful.borrow_mut().entry(target).or_default() += 1);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));

    // An export that gave nothing would pass too.
    let useful = useful.into_inner();
    for &target in Harness::ALL {
        let least =
            if matches!(target, Harness::Codex | Harness::Cursor) { 3 } else { CASES * 2 / 3 };
        assert!(useful.get(&target) >= Some(&least), "{useful:?}");
    }
}
