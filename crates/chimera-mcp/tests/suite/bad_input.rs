//! Each bad request gets an error that names its cause, and the server goes on.

use std::io::{self, Cursor, Read};

use crate::common::{Machine, OWN, hello, refused, text};
use chimera_mcp::Server;
use serde_json::{Value, json};

#[test]
fn wrong_names_and_parameters_are_refused() {
    let machine = Machine::new();
    machine.skill(OWN, "open", "");
    let mut client = machine.client();
    refused(client.ask("dance", json!({})), "-32601 `dance` is no method");
    refused(client.ask("resources/read", json!({ "uri": 1 })), "-32602 `resources/read` has par");
    refused(client.ask("skills/list", json!({ "cursor": "x" })), "-32602 the cursor");
    refused(client.call("dance", json!({})), "-32602 no tool is called `dance`");
    refused(client.call("search_skills", json!({})), "missing field `query`");
    refused(client.call("load_skill", json!({ "name": 1 })), "expected a string");
    let prompt = json!({ "name": "open", "arguments": { "file": "x" } });
    refused(client.ask("prompts/get", prompt), "`file` is not understood");
    refused(client.read("open", "absent.md"), "does not exist");
    refused(client.read("open", "."), "not a regular file");
    refused(client.read("open", "../../config.toml"), "leads out of the skill");
    refused(client.read("open", &"a/".repeat(400_000)), "over the limit of 4096 bytes");
    refused(client.fetch("file:///SKILL.md"), "no `skill://` URI");
    refused(client.fetch("skill://open"), "no such file");
    assert!(client.load(&"x".repeat(500_000)).unwrap_err().len() < 300);
    assert!(client.load("open").is_ok());
}

#[test]
fn every_line_is_answered_in_order_before_the_server_ends() {
    let start = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello("t") });
    let head = format!(
        r#"{{"jsonrpc": "2.0", "id": 0, "result": {{}}}}
        {start}

        not JSON
        []
        {{"id": 2, "method": 5}}
        {{"jsonrpc": "2.0", "id": 3, "method": "ping", "params": {{"x": ""#
    );
    let tail = "\"}}\n\u{FEFF}{\"jsonrpc\": \"2.0\", \"id\": 4, \"method\": \"ping\"}\r";
    let input = Cursor::new(head).chain(io::repeat(b'x').take(64 << 20)).chain(tail.as_bytes());
    let (machine, mut output) = (Machine::new(), Vec::new());
    Server::new(machine.unbundled().build()).serve(input, &mut output).unwrap();

    let output = String::from_utf8(output).unwrap();
    let answers: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let outcomes: Value =
        answers.iter().map(|answer| json!([answer["id"], answer["error"]["code"]])).collect();
    let expected =
        json!([[1, null], [null, -32700], [null, -32600], [2, -32600], [3, -32600], [4, null]]);
    assert_eq!(outcomes, expected);
    assert!(text(&answers[4]["error"]["message"]).contains("over the limit of 1 MiB"));
}
