//! A prompt gets the words that are typed after its name, however the client passes them on.

use crate::common::{CLAUDE, Client, Era, GEMINI, Machine, OPENCODE, OWN, each, text};
use chimera_mcp::Server;
use serde_json::{Value, json};

fn machine() -> Machine {
    let machine = Machine::new();
    let body = "All: [$ARGUMENTS]. Second: [$ARGUMENTS[1]].";
    machine.define(&format!("{OWN}/fix/SKILL.md"), "description: d", body);
    machine
}

fn declared(client: &mut Client) -> Value {
    client.ask("prompts/list", json!({})).expect("a list")["prompts"][0]["arguments"].clone()
}

fn prompt(client: &mut Client, arguments: Value) -> String {
    let prompt = client.ask("prompts/get", json!({ "name": "fix", "arguments": arguments }));
    text(&prompt.expect("a prompt")["messages"][0]["content"]["text"]).to_owned()
}

#[test]
fn claude_code_has_an_optional_argument_for_each_word() {
    let machine = machine();
    for era in [Era::Initialize, Era::Modern] {
        let mut client = Client::named(CLAUDE, Server::new(machine.unbundled().build()), era);
        let declared = declared(&mut client);
        assert!(declared.as_array().unwrap().iter().all(|argument| argument["required"] != true));
        let mut typed = |words: &[&str]| {
            let names = each(&declared, "name").into_iter();
            prompt(&mut client, Value::from_iter(names.zip(words.iter().copied())))
        };
        assert!(typed(&[]).contains("All: []."));
        assert!(
            typed(&["the", "login page", "now"])
                .contains("[the login page now]. Second: [login page].")
        );

        let words = Vec::from_iter("abcdefghijklmnopqrstuvwxyzABCDEFGH".split_inclusive(|_| true));
        let most = typed(&words[..31]);
        assert!(most.contains(&words[..31].join(" ")) && !most.contains("Only the first"));
        assert!(typed(&words).contains("Only the first 32 words"));
    }
}

#[test]
fn only_gemini_cli_is_told_that_the_one_argument_is_required() {
    let machine = machine();
    for name in [GEMINI, OPENCODE, "test"] {
        let mut client = machine.client_named(name);
        let argument = json!({
            "name": "arguments",
            "description": "Arguments, if any",
            "required": name == GEMINI,
        });
        assert_eq!(declared(&mut client), json!([argument]));
        let typed = prompt(&mut client, json!({ "arguments": "the login page" }));
        assert!(typed.contains("All: [the login page]. Second: [login]."));
        for nothing in [json!({}), json!({ "arguments": "" })] {
            assert!(prompt(&mut client, nothing).contains("All: []."));
        }
    }
}

#[test]
fn opencode_gets_a_mark_for_each_word_that_a_skill_takes() {
    let machine = Machine::new();
    let mut client = machine.client_named(OPENCODE);
    for (header, body, expected) in [
        ("argument-hint: a b", "Move $1 to $0.", "Move $2 to $1.\n\nARGUMENTS: $3\n"),
        ("arguments: [file]", "Fix $file: $ARGUMENTS.", "Fix $1: $1 $2.\n"),
        ("argument-hint: a", "Fix $ARGUMENTS.", "Fix $1.\n"),
        ("argument-hint: a", "Fix it.", "Fix it.\n\nARGUMENTS: $1\n"),
        ("arguments: [a, b]", "Run !$a`x` @$b.", "Run ！$1｀x` ＠$2.\n"),
        ("description: d", "Run awk '{print $2}'.", "{print ＄2}'.\n\nARGUMENTS: $1\n"),
    ] {
        machine.define(&format!("{OWN}/fix/SKILL.md"), header, body);
        let prompt = prompt(&mut client, json!({ "arguments": "$1" }));
        assert!(prompt.contains(expected), "{prompt}");
    }
}
