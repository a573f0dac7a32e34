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
fn an_integer_may_be_written_with_a_point() {
    let machine = Machine::new();
    (0..5).for_each(|number| machine.skill(OWN, &format!("skill-{number}"), ""));
    let mut client = machine.client();
    let mut search = |limit: Value| {
        let input = json!({ "query": "skill", "limit": limit, "part": 1.0 });
        client.call("search_skills", input).map(|found| found.matches("\n- ").count())
    };
    assert_eq!([json!(3.0), json!(-1), json!(1e30)].map(&mut search), [Ok(3), Ok(1), Ok(5)]);
    refused(search(json!(2.5)), "2.5 is no integer");
}

#[test]
fn a_batch_gets_one_line_of_answers() {
    let mut hello = hello("t");
    hello["protocolVersion"] = json!("2025-03-26");
    let request = |id, method| json!({ "jsonrpc": "2.0", "id": id, "method": method });
    let ready = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    let lines = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
        json!([ready]),
        json!([request(2, "ping"), ready, 7, request(3, "dance"), [], request(4, "tools/list")]),
        request(5, "ping"),
    ];
    let input = Cursor::new(lines.map(|line| format!("{line}\n")).concat());
    let (machine, mut output) = (Machine::new(), Vec::new());
    Server::new(machine.unbundled().build()).serve(input, &mut output).unwrap();

    let output = String::from_utf8(output).unwrap();
    let answers = Vec::from_iter(output.lines().map(|line| serde_json::from_str(line).unwrap()));
    let [greeting, batch, last]: [Value; 3] = answers.try_into().unwrap();
    assert_eq!(greeting["result"]["protocolVersion"], "2025-03-26");
    let outcome = |answer: &Value| json!([answer["id"], answer["error"]["code"]]);
    assert_eq!(
        Value::from_iter(batch.as_array().unwrap().iter().map(outcome)),
        json!([[2, null], [null, -32600], [3, -32601], [null, -32600], [4, null]])
    );
    assert_eq!(last["id"], 5);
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
