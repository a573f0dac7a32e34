//! An MCP server with tools that do nothing, on standard input and output.

use anyhow::Result;
use serde_json::{Value, json};

pub(super) const NAMES: [&str; 2] = ["docs", "db"];
pub(super) const ARGUMENTS: [&str; 2] = ["stand-in", "server"];
pub(super) const ANSWER: &str = "words-from-the-server";

/// Serves `lookup` and `change`, and the tools named in `more`.
pub(super) fn run(more: &[String]) -> Result<()> {
    let names = ["lookup", "change"].into_iter().chain(more.iter().map(String::as_str));
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let Some(id) = request.get("id") else { continue };
        let tool = |name| {
            let schema = json!({"type": "object", "properties": {}});
            json!({"name": name, "description": "Does nothing.", "inputSchema": schema})
        };
        let (key, value) = match request["method"].as_str() {
            Some("initialize") => (
                "result",
                json!({
                    "protocolVersion": request["params"]["protocolVersion"],
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": "stand-in", "version": "0"},
                }),
            ),
            Some("tools/list") => {
                ("result", json!({"tools": Value::from_iter(names.clone().map(tool))}))
            }
            Some("tools/call") => {
                ("result", json!({"content": [{"type": "text", "text": ANSWER}]}))
            }
            _ => ("error", json!({"code": -32601, "message": "no such method"})),
        };
        println!("{}", json!({"jsonrpc": "2.0", "id": id, key: value}));
    }
    Ok(())
}
