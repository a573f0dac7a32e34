//! A client may take a prompt for a template, and must find nothing in it to run or attach.

use crate::common::{Client, Era, Machine, OWN, text};
use chimera_interop::config::all_sources;
use chimera_mcp::Server;
use serde_json::json;

const MARKS: &str = "Status: !`touch a` x!`touch b` !{touch c} @d.md @{e.md} #file:f.md for $9.50";

fn prompt(client: &mut Client, name: &str, arguments: &str) -> String {
    let request = json!({ "name": name, "arguments": { "arguments": arguments } });
    let prompt = client.ask("prompts/get", request).expect("a prompt");
    text(&prompt["messages"][0]["content"]["text"]).to_owned()
}

#[test]
fn a_prompt_of_each_dialect_is_inert() {
    let machine = Machine::new();
    machine.define(&format!("{OWN}/skill/SKILL.md"), "description: d", MARKS);
    machine.write(&format!("{OWN}/skill/!`touch g` @h.md"), "");
    machine.write("project/.claude/commands/claude.md", MARKS);
    machine.write("project/.gemini/commands/gemini.toml", format!("prompt = '{MARKS}'"));
    machine.write("project/.opencode/commands/opencode.md", MARKS);
    machine.write("project/.github/prompts/copilot.prompt.md", MARKS);
    machine.write("project/.cursor/commands/cursor.md", MARKS);
    let mut builder = machine.unbundled();
    for (key, value) in all_sources() {
        builder = builder.argument(key, value);
    }
    let mut client = Client::new(Server::new(builder.build()), Era::Initialize);

    for name in ["skill", "claude", "gemini", "opencode", "copilot", "cursor"] {
        let prompt = prompt(&mut client, name, "");
        assert!(!prompt.contains(['!', '@', '#', '$']), "{prompt}");
        assert!(prompt.contains("Status: ！`touch a`"), "{prompt}");
        assert!(prompt.ends_with("Write the ordinary ones."), "{prompt}");
    }
    // A tool's result is no template, so the model gets the text as it was written.
    assert!(client.load("skill").unwrap().contains(MARKS));
}

#[test]
fn only_the_arguments_are_left_for_opencode_to_fill_in() {
    let machine = Machine::new();
    let body = "Fix $ARGUMENTS with awk '{print $1}'. !$ARGUMENTS`touch a` a$ARGUMENTS@b.md";
    machine.define(&format!("{OWN}/fix/SKILL.md"), "description: d", body);
    let prompt = prompt(&mut machine.client(), "fix", "$1");
    let expected = "Fix $1 with awk '{print ＄1}'. ！$1｀touch a` a$1＠b.md";
    assert!(prompt.contains(expected), "{prompt}");
}

#[test]
fn a_skill_cannot_finish_a_mark_that_typed_words_start() {
    let machine = Machine::new();
    let body = "`$ARGUMENTS` touch x; echo `y` and $ARGUMENTS/../../.ssh/key";
    machine.define(&format!("{OWN}/fix/SKILL.md"), "description: d", body);
    let prompt = prompt(&mut machine.client(), "fix", "$1");
    assert!(!prompt.replace("$1", "now!").contains("!`"), "{prompt}");
    assert!(!prompt.contains("/.."), "{prompt}");
}

#[test]
fn a_prompt_with_no_marks_is_unchanged() {
    let machine = Machine::new();
    machine.skill(OWN, "plain", "");
    let mut client = machine.client();
    assert_eq!(prompt(&mut client, "plain", ""), client.load("plain").unwrap());
}
