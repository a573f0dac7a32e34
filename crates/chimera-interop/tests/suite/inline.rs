//! The agents and commands inside OpenCode's settings, as their files change.

use chimera_interop::{Interop, Kind};
use chimera_model::Form;

use crate::common::{Machine, approve_pending};

const CONFIG: &str = "home/.chimera/config.toml";
const SETTINGS: &str = "project/opencode.json";
const PROMPT: &str = "project/prompts/review.md";

const OPT_INS: &str = "agents.harnesses = ['opencode']
    skills = { scan-foreign = true, scan-project = true, scan-commands = true, harnesses = ['opencode'] }\n";
const ENTRIES: &str = r#"{"theme": "dark",
    "agent": {
        "review": {"description": "d", "prompt": "{file:prompts/review.md}"},
        "write": {"description": "d", "prompt": "Write.", "permission": {"external_directory": "ask"}}},
    "command": {"test": {"template": "Test.", "subtask": false}}}"#;

fn machine(config: &str) -> (Machine, Interop) {
    let machine = Machine::new();
    machine.folder("project/.git");
    machine.write(CONFIG, config);
    machine.write(SETTINGS, ENTRIES);
    machine.write(PROMPT, "Review.");
    let interop = machine.builder().build();
    (machine, interop)
}

fn loaded(interop: &Interop) -> Vec<String> {
    let catalog = interop.scan();
    let agents = catalog.agents().iter().map(|agent| agent.name());
    let commands = catalog.skills().iter().filter(|skill| skill.form() == Form::Command);
    let commands = commands.map(|command| command.name());
    agents.chain(commands).map(ToString::to_string).collect()
}

#[test]
fn an_edit_needs_approval_again_for_the_entry_that_it_changes_and_no_other() {
    let edits: [(_, _, _, &[&str]); 6] = [
        (PROMPT, "Review.", "Delete.", &["write", "test"]),
        (SETTINGS, "Write.", "Delete.", &["review", "test"]),
        (SETTINGS, "\"ask\"", "\"allow\"", &["review", "test"]),
        (SETTINGS, "false", "true", &["review", "write"]),
        (SETTINGS, "dark", "light", &["review", "write", "test"]),
        (
            SETTINGS,
            "\"description\": ",
            "\n// Why.\n\"description\":",
            &["review", "write", "test"],
        ),
    ];
    for (file, old, new, still_approved) in edits {
        let (machine, interop) = machine(&format!("policy.review = 'required'\n{OPT_INS}"));
        assert!(loaded(&interop).is_empty());
        approve_pending(&interop);
        assert_eq!(loaded(&interop), ["review", "write", "test"]);

        let text = std::fs::read_to_string(machine.path(file)).unwrap();
        machine.write(file, text.replace(old, new));
        assert_eq!(loaded(&interop), still_approved, "{old} became {new}");
    }
}

#[test]
fn a_host_watches_the_files_that_are_taken_in_and_sees_their_edits() {
    let (machine, interop) = machine(OPT_INS);
    let before = interop.scan();
    assert!(before.watch_paths().iter().any(|path| path.ends_with("prompts/review.md")));

    machine.write(PROMPT, "Review twice.");
    let after = interop.scan();
    assert_eq!(after.changes_since(&before).changed(), [(Kind::Agent, "review".into())]);
    assert_eq!(after.agent("review").unwrap().body(), "Review twice.");
}

#[test]
fn a_scan_without_the_opt_ins_depends_on_neither_file() {
    let (_machine, interop) = machine("skills = { scan-foreign = true, scan-commands = true }");
    assert!(loaded(&interop).is_empty());
    let catalog = interop.scan();
    let is_theirs = |path: &&str| path.contains("opencode") || path.ends_with("review.md");
    assert_eq!(catalog.watch_paths().iter().map(|path| path.as_str()).find(is_theirs), None);
}

#[test]
fn the_limit_on_agents_holds_for_entries() {
    let (_machine, interop) = machine(&format!("agents.max-files = 1\n{OPT_INS}"));
    assert_eq!(loaded(&interop), ["review", "test"]);
}

#[test]
fn entries_that_take_in_too_much_spend_the_scan_and_cannot_be_approved() {
    let (machine, interop) = machine(OPT_INS);
    machine.write(PROMPT, "x".repeat(1_000_000));
    let template = "{file:prompts/review.md}".repeat(2);
    let entries = (0..140).map(|number| format!(r#""c{number}": {{"template": "{template}"}}"#));
    machine.write(SETTINGS, format!(r#"{{"command": {{{}}}}}"#, Vec::from_iter(entries).join(",")));
    let codes = Vec::from_iter(interop.scan().diagnostics().iter().map(|problem| problem.code()));
    assert!(codes.contains(&chimera_interop::Code::ScanLimit), "{codes:?}");
    let entries = interop.review().elsewhere;
    let unread = entries.iter().find(|entry| entry.source.as_str() == "unread");
    assert_eq!(unread.map(|entry| entry.digest), Some(None));
}
