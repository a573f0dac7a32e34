//! What is said of an agent. `xtask` holds the verdicts themselves to the real programs.

use chimera_frontmatter::Harness::{Claude, Codex, Copilot, Cursor, Gemini, OpenCode};
use chimera_frontmatter::{
    AgentVerdict, Dialect, Harness, InlineEntry, Origin, Scope, Source, agent_loads_in,
    inline_agent_loads,
};
use chimera_model::Kind;

fn origin() -> Origin {
    Origin::new(Scope::Project, Source::native("mine"))
}

/// The verdict in a few words, with the line of each diagnostic.
fn brief(verdict: AgentVerdict) -> String {
    let line = |found: &chimera_frontmatter::Diagnostic| found.location().map_or(0, |at| at.line());
    match verdict {
        AgentVerdict::Loads { name, ignores } => ignores.iter().fold(name, |all, ignored| {
            format!("{all} -{}:{}", ignored.key, line(&ignored.diagnostic))
        }),
        AgentVerdict::Rejected(why) => format!("rejected:{} {}", line(&why), why.problem()),
        AgentVerdict::Breaks(why) => format!("breaks:{} {}", line(&why), why.problem()),
    }
}

/// What `harness` does with an agent that has these `keys` from line 4 on, in a folder of `owner`.
fn judge(harness: Harness, owner: Harness, keys: &str) -> String {
    let (file, path) = match owner {
        Codex => (
            format!("name = 'a'\ndescription = 'b'\ndeveloper_instructions = 'c'\n{keys}\n"),
            "a.toml",
        ),
        _ => (format!("---\nname: a\ndescription: b\n{keys}\n---\nc\n"), "a.md"),
    };
    brief(agent_loads_in(harness, file.as_bytes(), Dialect::of(owner), path.into(), &origin()))
}

#[test]
fn one_file_has_a_verdict_in_each_harness_that_reads_its_folder() {
    let keys = "tools: Read, Bash\ndisallowedTools: Bash\nreadonly: true";
    assert_eq!(judge(Claude, Claude, keys), "a -readonly:6");
    assert_eq!(judge(Copilot, Claude, keys), "a -disallowedTools:5 -readonly:6");
    assert_eq!(judge(Cursor, Claude, keys), "a -tools:4 -disallowedTools:5");
}

#[test]
fn a_key_that_takes_nothing_away_is_no_restriction() {
    let keys = "tools: '*'\ndisallowedTools: []\npermissionMode: acceptEdits\nreadonly: false";
    assert_eq!(judge(Cursor, Claude, keys), "a");
    assert_eq!(judge(Codex, Codex, "sandbox_mode = 'workspace-write'"), "a");
    assert_eq!(judge(Codex, Codex, "sandbox_mode = 'read-only'"), "a -sandbox_mode:4");
}

#[test]
fn an_unknown_key_that_looks_like_a_restriction_is_ignored() {
    assert_eq!(judge(Claude, Claude, "tool_policy: strict"), "a -tool_policy:4");
}

#[test]
fn a_refusal_names_the_line_and_the_innermost_key() {
    assert_eq!(
        judge(OpenCode, OpenCode, "permission:\n  bash:\n    'git *': never"),
        "breaks:4 its `permission.bash.git *` is not one of `allow`, `ask`, `deny`"
    );
    assert_eq!(
        judge(Gemini, Gemini, "tools: [read_file, Grep]"),
        "rejected:4 its `tools` has the unknown tool `Grep`"
    );
    assert_eq!(judge(Codex, Claude, "tools: Read"), "rejected:1 it is Markdown, and not TOML");
}

#[test]
fn an_entry_of_the_settings_is_judged_as_a_file_is() {
    let text = r#"{"agent": {
        "listed": {"tools": ["read"]},
        "denied": {"permission": {"write": "deny"}}
    }}"#;
    let entries = InlineEntry::all(text, Kind::Agent).unwrap().into_iter().flatten();
    let verdicts =
        Vec::from_iter(entries.map(|entry| brief(inline_agent_loads(&entry, &origin()))));
    assert_eq!(verdicts, ["breaks:2 its `tools` is not a map", "denied -permission.write:3"]);
}

#[test]
fn a_restriction_that_a_parser_loses_comes_with_the_cause() {
    let problem = |harness, keys: &str| {
        let file = format!("---\nname: a\ndescription: b\n{keys}\n---\nc\n");
        match agent_loads_in(
            harness,
            file.as_bytes(),
            Dialect::of(harness),
            "a.md".into(),
            &origin(),
        ) {
            AgentVerdict::Loads { ignores, .. } => ignores[0].diagnostic.problem().to_owned(),
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(
        problem(Claude, "summary: x --- y\ntools: Read"),
        "its `tools` is not applied, since a `---` inside a line ends its header"
    );
    let lost = problem(OpenCode, "permission:\n  bash:\n    *: deny");
    assert!(
        lost.starts_with("its `permission` is not applied, since its header is not valid YAML")
    );
}
