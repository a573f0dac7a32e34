//! A denial holds under any harness's word for a tool, and an allowance does not.

use chimera_model::ToolKind;
use chimera_policy::{Agent, Origin, Policy, Scope, Source, Tool, ToolRule, Vocabulary};

const TOOLS: [&str; 7] = ["Read", "Grep", "Edit", "Write", "Bash", "Monitor", "mcp__db__query"];

fn agent() -> Agent {
    Agent::new("a", "d", "", Origin::new(Scope::User, Source::native("test")))
}

fn rules(list: &str) -> Vec<ToolRule> {
    ToolRule::parse_denials(list).expect("a valid list")
}

#[test]
fn a_denial_in_any_words_removes_the_tool_from_an_agent_and_from_a_session() {
    let cases: [(&str, &[&str]); 19] = [
        ("shell", &["Bash", "Monitor"]),
        ("SHELL", &["Bash", "Monitor"]),
        ("run_shell_command", &["Bash"]),
        ("run_shell_command(rm *)", &["Bash", "Monitor"]),
        ("exec_command", &["Bash"]),
        ("execute/runInTerminal", &["Bash"]),
        ("execute/*", &["Bash"]),
        ("Ｂａｓｈ", &["Bash"]),
        ("ｒｕｎ＿ｓｈｅｌｌ＿ｃｏｍｍａｎｄ", &["Bash"]),
        ("apply_patch", &["Edit", "Write"]),
        ("replace", &["Edit"]),
        ("mcp_db_query", &["mcp__db__query"]),
        ("db/*", &["mcp__db__query"]),
        ("db_query", &["mcp__db__query"]),
        ("ｍｃｐ__ｄｂ", &["mcp__db__query"]),
        ("Write", &["Write"]),
        ("bash", &["Bash"]),
        ("run_*", &[]),
        ("github/search", &[]),
    ];
    let policy = Policy::new(Vocabulary::Claude.tools(TOOLS));
    for (list, removed) in cases {
        let left: Vec<&str> = TOOLS.into_iter().filter(|tool| !removed.contains(tool)).collect();
        assert_eq!(policy.grant(&agent().with_denied(rules(list))).labels(), left, "{list}");
        assert_eq!(policy.clone().with_denylist(rules(list)).main_grant().labels(), left, "{list}");
    }
}

#[test]
fn an_allowance_in_those_words_gives_nothing() {
    let list = rules("shell, run_shell_command, Ｂａｓｈ, execute/*, apply_patch, db/query, Read");
    let policy = Policy::new(Vocabulary::Claude.tools(TOOLS));
    assert_eq!(policy.grant(&agent().with_tools(list.clone())).labels(), ["Read"]);
    assert_eq!(policy.with_allowlist(Some(list)).main_grant().labels(), ["Read"]);
}

#[test]
fn a_word_that_is_the_name_of_a_hosts_tool_means_only_that_tool() {
    let mut tools = Vocabulary::Claude.tools(["Bash"]);
    tools.push(Tool::new("execute", ToolKind::Unknown));
    assert_eq!(Policy::new(tools).with_denylist(rules("execute")).main_grant().labels(), ["Bash"]);
}

#[test]
fn a_scoped_denial_removes_the_tools_alike_even_if_its_own_is_not_offered() {
    let policy = Policy::new(Vocabulary::Claude.tools(["Read", "PowerShell"]));
    for list in ["run_shell_command(rm *)", "Ｂａｓｈ(rm *)"] {
        assert_eq!(policy.grant(&agent().with_denied(rules(list))).labels(), ["Read"], "{list}");
    }
}
