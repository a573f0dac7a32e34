//! What an export says in each harness's own terms.

use chimera_interop::view::ExportReport;
use chimera_interop::{Actor, ExportOptions, Harness};

use crate::common::Machine;

const SETTINGS: &str = r#"{"permissions": {"deny": ["Read(./.env)", "Bash(rm:*)"]}}"#;

fn machine(header: &str) -> Machine {
    let machine = Machine::new();
    machine.agent("project", "a", header);
    machine
}

fn export(machine: &Machine, options: ExportOptions) -> ExportReport {
    let plan = machine.open("project").plan_export(&options.with_out(machine.path("out")));
    plan.expect("no names").apply(Actor::Owner).expect("the owner")
}

/// What follows the description in the one file that is written.
fn written(report: &ExportReport) -> String {
    let [exported] = &report.exported[..] else { panic!("{:?}", report.refused) };
    let text = std::fs::read_to_string(&exported.path).expect("the export");
    text.split_once("description: \"d\"\n").expect("a description").1.to_owned()
}

fn to(machine: &Machine, target: Harness) -> ExportReport {
    export(machine, ExportOptions::new(target))
}

#[test]
fn write_earns_a_joint_tool_and_edit_alone_does_not() {
    for (header, tools, lost) in [
        ("tools: Write", "[\"edit\"]", &[][..]),
        ("tools: Edit", "[]", &["Edit"]),
        ("tools: Write\ndisallowedTools: Edit", "[]", &["Write"]),
    ] {
        let machine = machine(header);
        let report = to(&machine, Harness::Copilot);
        assert!(written(&report).starts_with(&format!("tools: {tools}\n")), "{header}");
        assert_eq!(report.exported[0].lost, lost, "{header}");
    }
}

#[test]
fn a_restricted_agent_starts_others_only_if_it_asks_to() {
    for (header, has_it) in [("disallowedTools: Bash", false), ("tools: Read, Agent", true)] {
        let machine = machine(header);
        assert_eq!(written(&to(&machine, Harness::Copilot)).contains("\"agent\""), has_it);
    }
}

#[test]
fn claude_code_gets_what_the_other_readers_of_its_folders_apply() {
    let theirs = written(&to(&machine("disallowedTools: Bash"), Harness::Claude));
    assert!(theirs.starts_with("tools: [\"Read\", ") && !theirs.contains("\"Bash\""), "{theirs}");
    let reader = written(&to(&machine("tools: Read"), Harness::Claude));
    assert!(reader.starts_with("tools: [\"Read\"]\nreadonly: true\n"), "{reader}");

    let machine = Machine::new();
    machine.agent("home", "a", "disallowedTools: Bash");
    let mine = written(&to(&machine, Harness::Claude));
    assert!(mine.starts_with("disallowedTools: [\"Bash\", \"Agent\"]\n"), "{mine}");
}

#[test]
fn an_entry_of_opencode_that_may_undo_a_denial_refuses_its_agent() {
    for (settings, is_refused) in [
        (r#"{"agent": {"a": {"permission": {"bash": "ask"}}}}"#, true),
        (r#"{"agent": {"a": {"permission": {"bash": {"*": "deny", "ls": "allow"}}}}}"#, true),
        (r#"{"agent": {"a": {"permission": {"*": "allow"}}}}"#, true),
        (r#"{"agent": {"a": {"permission": "allow"}}}"#, true),
        (r#"{"mode": {"a": {"tools": {"write": true}}}}"#, true),
        (r#"{"agent": {"a": {"permission": {"read": "allow", "bash": "deny"}}}}"#, false),
        (r#"{"agent": {"a": {"tools": {"bash": false}}}}"#, false),
        (r#"{"permission": "allow", "agent": {"b": {"permission": "allow"}}}"#, false),
    ] {
        let machine = machine("tools: Read");
        machine.write("project/opencode.json", settings);
        assert_eq!(to(&machine, Harness::OpenCode).exported.is_empty(), is_refused, "{settings}");
    }
}

#[test]
fn a_denied_path_from_the_home_holds_in_opencode_wherever_the_project_lies() {
    for (denied, rule) in [
        ("Edit(~/.ssh/**)", "    \"*/.ssh/*\": deny\n"),
        ("Edit(~/work/**/*.key)", "    \"*.key\": deny\n"),
        ("Edit(//**/project/**)", "  edit: deny\n"),
        ("Edit(~/**)", "  edit: deny\n"),
    ] {
        let machine = machine("tools: Write");
        machine.write(
            "home/.claude/settings.json",
            format!(r#"{{"permissions": {{"deny": ["{denied}"]}}}}"#),
        );
        let text = written(&to(&machine, Harness::OpenCode));
        assert!(text.contains(rule), "{denied}: {text}");
    }
}

#[test]
fn opencode_denies_the_calls_that_the_settings_of_the_source_deny() {
    let machine = machine("tools: Read, Grep, Bash");
    machine.write("home/.claude/settings.json", SETTINGS);
    let report = to(&machine, Harness::OpenCode);
    let text = written(&report);
    for rule in ["\".env\"", "\"*/.env\"", "\"rm *\"", "\"*/rm *\"", "\"* rm *\""] {
        assert!(text.contains(&format!("\n    {rule}: deny\n")), "{rule}: {text}");
    }
    assert!(!text.contains("allow"), "{text}");
    // The patterns of `grep` are for what is searched for, and not for where.
    assert_eq!(report.exported[0].lost, ["Grep"]);

    machine
        .write("project/.claude/settings.json", r#"{"permissions": {"deny": ["Skill(ship *)"]}}"#);
    machine.agent("project", "a", "tools: Bash, Skill");
    let text = written(&to(&machine, Harness::OpenCode));
    assert!(text.contains("  skill:\n    \"*ship\": deny\n    \"*ship*\": deny\n"), "{text}");

    // A table of patterns would take the place of this rule.
    let own = r#"{"agent": {"a": {"permission": {"bash": "deny"}}}}"#;
    machine.write("project/opencode.json", own);
    assert!(written(&to(&machine, Harness::OpenCode)).contains("\n  bash: deny\n"));
}

#[test]
fn an_exception_that_cannot_be_said_removes_its_tool_unless_wider_is_allowed() {
    let machine = machine("tools: Read, Glob");
    machine.write("home/.claude/settings.json", SETTINGS);
    let narrow = to(&machine, Harness::Gemini);
    assert!(written(&narrow).starts_with("tools: [\"glob\", \"list_directory\"]\n"));
    assert_eq!(narrow.exported[0].lost, ["Read"]);

    let wide = export(&machine, ExportOptions::new(Harness::Gemini).allowing_wider());
    assert!(written(&wide).contains("read_file"));
    assert_eq!(wide.exported[0].gained, ["Read(./.env)"]);
}

#[test]
fn opencode_denies_the_custom_tools_that_are_installed() {
    let machine = machine("tools: Read, Bash");
    machine.write("home/.config/opencode/tools/deploy.ts", "");
    machine.write("project/.opencode/tool/wipe.js", "");
    // This one takes the place of the built-in tool.
    machine.write("project/.opencode/tool/bash.js", "");
    let text = written(&to(&machine, Harness::OpenCode));
    assert!(text.contains("  \"*_*\": deny\n  \"deploy\": deny\n  \"wipe\": deny\n"), "{text}");
    assert!(!text.contains("bash"), "{text}");

    // Another checkout or project may still have it.
    std::fs::remove_file(machine.path("home/.config/opencode/tools/deploy.ts")).unwrap();
    assert!(!to(&machine, Harness::OpenCode).has_changes());
}

#[test]
fn a_plugin_of_opencode_refuses_only_an_agent_that_has_a_list() {
    for (path, text) in [
        ("project/.opencode/plugins/kit.ts", ""),
        ("home/.config/opencode/opencode.json", r#"{"plugin": ["kit"]}"#),
        ("project/opencode.json", "{"),
    ] {
        let machine = machine("tools: Read");
        machine.agent("project", "b", "disallowedTools: Bash");
        machine.write(path, text);
        let report = to(&machine, Harness::OpenCode);
        assert_eq!(Vec::from_iter(report.refused.iter().map(|agent| agent.name.as_str())), ["a"]);
        assert_eq!(report.exported[0].name.as_str(), "b", "{path}");
    }
}

#[test]
fn reading_files_in_opencode_does_not_read_the_resources_of_servers() {
    let machine = machine("tools: Read");
    machine.write("project/opencode.json", r#"{"mcp": {"db": {"type": "local"}}}"#);
    let text = written(&to(&machine, Harness::OpenCode));
    assert!(text.contains("  read:\n    \"mcp:*\": deny\n"), "{text}");

    machine.write("project/.opencode/agents/b.md", format!("---\n{text}"));
    let interop = machine.builder().all_sources().build();
    let tools = chimera_interop::Vocabulary::Claude.tools(["Read", "ReadMcpResourceTool"]);
    let run = interop.session(tools).start_as_owner(interop.scan().agent("b").expect("the copy"));
    assert_eq!(run.grant().labels(), ["Read"]);
}

#[test]
fn a_target_that_fills_in_placeholders_finds_none() {
    let machine = Machine::new();
    let body = "${HOME} $${query} ${a:-b} ${} {{cwd}} {{{cwd}}} {{ a }}";
    machine.define("project/.claude/agents/a.md", "name: a\ndescription: d", body);
    for (target, expected) in [
        (Harness::Gemini, "＄{HOME} $＄{query} ${a:-b} ${} {{cwd}} {{{cwd}}} {{ a }}\n\nAbove, ＄"),
        (
            Harness::Copilot,
            "${HOME} $${query} ${a:-b} ${} ｛{cwd}} {｛{cwd}}} {{ a }}\n\nAbove, ｛",
        ),
    ] {
        let text = written(&to(&machine, target));
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_description_is_disarmed_too_and_stands_in_for_a_missing_body() {
    let machine = Machine::new();
    machine.define("project/.claude/agents/a.md", "name: a\ndescription: Reads ${HOME}", " ");
    let text = std::fs::read_to_string(&to(&machine, Harness::Gemini).exported[0].path).unwrap();
    assert!(text.contains("description: \"Reads ＄{HOME}\"\n---\n\nReads ＄{HOME}\n"), "{text}");
}

#[test]
fn copilot_takes_no_tool_of_a_server_for_one_of_its_own() {
    let machine =
        machine("tools: mcp__db__execute, mcp__db__query, mcp__db__rg, mcp__edit, mcp__web__fetch");
    let report = to(&machine, Harness::Copilot);
    assert!(written(&report).starts_with("tools: [\"db-execute\", \"db-rg\", \"db/query\"]\n"));
    assert_eq!(report.exported[0].lost, ["mcp__edit__*", "mcp__web__fetch"]);
}

#[test]
fn denying_the_shell_loses_nothing_else() {
    let report = to(&machine("disallowedTools: Bash, Agent"), Harness::OpenCode);
    assert_eq!((&report.exported[0].lost, &report.exported[0].notes), (&vec![], &vec![]));
}

#[test]
fn a_name_is_fitted_to_the_target_or_else_refused() {
    for (name, target, fitted) in [
        ("Release Bot v1.2", Harness::Gemini, Some("release-bot-v1-2")),
        ("Release Bot v1.2", Harness::OpenCode, Some("Release-Bot-v1.2")),
        ("审查", Harness::OpenCode, Some("审查")),
        ("审查", Harness::Gemini, None),
        ("build", Harness::OpenCode, None),
        ("toString", Harness::OpenCode, None),
        ("explore", Harness::Copilot, None),
    ] {
        let machine = Machine::new();
        let header = format!("name: {name}\ndescription: d");
        machine.define("project/.claude/agents/a.md", &header, "Work.");
        let report = to(&machine, target);
        let exported = report.exported.first().map(|agent| agent.exported_as.as_str());
        assert_eq!(exported, fitted, "{name} in {target}");
        assert_eq!(report.refused.len(), usize::from(fitted.is_none()));
    }
}

#[test]
fn a_manual_only_agent_goes_only_where_the_model_cannot_start_it() {
    let machine = machine("disable-model-invocation: true");
    for &target in Harness::ALL {
        let report = to(&machine, target);
        assert_eq!(report.refused.is_empty(), target == Harness::Copilot, "{target}");
    }
    assert!(written(&to(&machine, Harness::Copilot)).contains("disable-model-invocation: true"));
}

#[test]
fn a_target_that_reads_the_source_still_gets_the_denials_in_its_settings() {
    let machine = machine("tools: Read, Bash");
    let in_place = || machine.open("project").plan_export(&ExportOptions::new(Harness::Copilot));
    assert_eq!(in_place().unwrap().report().left_out.len(), 1);
    machine.write("home/.claude/settings.json", r#"{"permissions": {"deny": ["Bash"]}}"#);
    let report = in_place().unwrap().apply(Actor::Owner).unwrap();
    assert!(written(&report).starts_with("tools: [\"read\"]\n"));
}

#[test]
fn an_export_that_would_not_hide_its_wider_source_is_refused() {
    let machine = Machine::new();
    let header = "name: Release Bot\ndescription: d\ntools: Read, Grep, Glob, WebFetch, WebSearch";
    machine.define("project/.claude/agents/a.md", header, "Work.");
    let plan = machine.open("project").plan_export(&ExportOptions::new(Harness::Cursor)).unwrap();
    let [refused] = &plan.report().refused[..] else { panic!("{plan:?}") };
    assert!(refused.reason.contains("and not hide it"), "{}", refused.reason);
}

#[test]
fn an_agent_whose_only_limit_is_a_scope_gets_a_list() {
    let machine = Machine::new();
    machine.define("project/.github/agents/a.agent.md", "description: d\nagents: [b]", "Work.");
    let options = ExportOptions::new(Harness::Copilot).with_out(machine.path("out"));
    let plan = machine.builder().all_sources().build().plan_export(&options).unwrap();
    let text = written(&plan.apply(Actor::Owner).unwrap());
    assert!(text.starts_with("tools: [\"read\", ") && !text.contains("\"agent\""), "{text}");
}

#[test]
fn opencode_denies_a_whole_tool_for_an_exception_that_no_pattern_can_say() {
    for (denied, rule) in
        [("Agent(b)", "task"), ("Bash(curl * | sh)", "bash"), ("Edit(*.[ch])", "edit")]
    {
        let machine = machine("tools: Bash, Write, Agent");
        let settings = format!(r#"{{"permissions": {{"deny": ["{denied}"]}}}}"#);
        machine.write("home/.claude/settings.json", settings);
        let text = written(&to(&machine, Harness::OpenCode));
        assert!(text.contains(&format!("\n  {rule}: deny\n")), "{denied}: {text}");
    }
}

#[test]
fn a_server_whose_name_the_target_would_split_is_lost() {
    for (rule, target) in [("mcp__a__b__*", Harness::Claude), ("mcp__my_db__*", Harness::Gemini)] {
        let machine = machine(&format!("tools: {rule}"));
        let report = to(&machine, target);
        assert!(written(&report).starts_with("tools: []\n"), "{target}");
        assert_eq!(report.exported[0].lost, [rule]);
    }
}

#[test]
fn a_denied_name_that_may_be_a_servers_tool_denies_all_servers_in_claude_code() {
    let machine = Machine::new();
    machine.agent("home", "a", "disallowedTools: github_delete_repo");
    let text = written(&to(&machine, Harness::Claude));
    assert!(text.starts_with("disallowedTools: [") && text.contains("\"mcp__*\""), "{text}");
}

#[test]
fn a_description_cannot_end_its_line_or_the_header() {
    let machine = Machine::new();
    let header = r#"name: a
description: "a --- b\u2028c\uFEFFd""#;
    machine.define("project/.claude/agents/a.md", header, "Work.");
    let text = std::fs::read_to_string(&to(&machine, Harness::Claude).exported[0].path).unwrap();
    assert!(text.contains(r#"description: "a --\u002D b\u2028c\uFEFFd""#), "{text}");
}
