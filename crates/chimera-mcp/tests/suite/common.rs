//! The facade's scratch machine, and a client that writes and reads the protocol's lines itself.

#[allow(dead_code, reason = "the facade's tests use more of it")]
#[path = "../../../chimera-interop/tests/suite/common.rs"]
mod machine;

use std::io::{self, BufRead, BufReader, Lines, PipeReader, PipeWriter, Write};
use std::thread;

use chimera_interop::{InteropBuilder, Key};
use chimera_mcp::Server;
use serde_json::{Value, json};

pub(crate) use self::machine::Machine;

/// The owner's own skills.
pub(crate) const OWN: &str = "home/.chimera/skills";
pub(crate) const CONFIG: &str = "home/.chimera/config.toml";
/// The names that real clients give.
pub(crate) const CLAUDE: &str = "claude-code";
pub(crate) const CODEX: &str = "codex-mcp-client";
pub(crate) const GEMINI: &str = "gemini-cli-mcp-client";
pub(crate) const OPENCODE: &str = "opencode";

impl Machine {
    /// Writes a skill in `root`, with `more` in its header.
    pub(crate) fn skill(&self, root: &str, name: &str, more: &str) {
        let header = format!("name: {name}\ndescription: All about {name}\n{more}");
        let body = format!("Steps of {name} for $ARGUMENTS.");
        self.define(&format!("{root}/{name}/SKILL.md"), &header, &body);
    }

    /// A builder that finds only the skills that the test writes.
    pub(crate) fn unbundled(&self) -> InteropBuilder {
        self.builder().argument(Key::Bundled, false)
    }

    pub(crate) fn client(&self) -> Client {
        Client::new(Server::new(self.unbundled().build()), Era::Modern)
    }

    /// A client that gives this name in `initialize`, and is served every harness's skills.
    pub(crate) fn client_named(&self, name: &'static str) -> Client {
        Client::named(name, Server::new(self.unbundled().all_sources().build()), Era::Initialize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Era {
    Initialize,
    Modern,
}

pub(crate) struct Client {
    name: &'static str,
    era: Era,
    input: PipeWriter,
    output: Lines<BufReader<PipeReader>>,
    /// The answer to `initialize` or `server/discover`.
    pub(crate) greeting: Value,
}

impl Client {
    pub(crate) fn new(server: Server, era: Era) -> Client {
        Client::named("test", server, era)
    }

    pub(crate) fn named(name: &'static str, server: Server, era: Era) -> Client {
        let (reads, input) = io::pipe().expect("a pipe");
        let (output, writes) = io::pipe().expect("a pipe");
        thread::spawn(move || server.serve(reads, writes));
        let output = BufReader::new(output).lines();
        let mut client = Client { name, era, input, output, greeting: Value::Null };
        let greeting = match era {
            Era::Initialize => client.ask("initialize", hello(name)),
            Era::Modern => client.ask("server/discover", json!({})),
        };
        client.greeting = greeting.expect("a greeting");
        if era == Era::Initialize {
            client.send(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
        }
        client
    }

    pub(crate) fn send(&mut self, line: &str) {
        writeln!(self.input, "{line}").expect("the server reads");
    }

    pub(crate) fn request(&mut self, id: &str, method: &str, mut params: Value) {
        if self.era == Era::Modern {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": { "name": self.name, "version": "1" },
            });
        }
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.send(&request.to_string());
    }

    /// The next message that `is_wanted`.
    pub(crate) fn next(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let parse = |line: io::Result<String>| serde_json::from_str(&line.ok()?).ok();
        self.output.by_ref().map_while(parse).find(is_wanted).expect("a line of JSON")
    }

    /// The result, or the error as its code and message.
    pub(crate) fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.request("asked", method, params);
        let answer = self.next(|message| message["id"] == "asked");
        match answer.get("error") {
            Some(error) => Err(format!("{} {}", error["code"], text(&error["message"]))),
            None => Ok(answer["result"].clone()),
        }
    }

    /// The text of a tool's result, or of its failure.
    pub(crate) fn call(&mut self, tool: &str, input: Value) -> Result<String, String> {
        let result = self.ask("tools/call", json!({ "name": tool, "arguments": input }))?;
        let said = text(&result["content"][0]["text"]).to_owned();
        if result["isError"] == true { Err(said) } else { Ok(said) }
    }

    pub(crate) fn instructions(&self) -> &str {
        text(&self.greeting["instructions"])
    }

    /// The descriptions of all the tools.
    pub(crate) fn descriptions(&mut self) -> String {
        self.list("tools", "description").join("\n")
    }

    pub(crate) fn search(&mut self, query: &str) -> String {
        self.call("search_skills", json!({ "query": query })).expect("a search")
    }

    pub(crate) fn load(&mut self, name: &str) -> Result<String, String> {
        self.call("load_skill", json!({ "name": name }))
    }

    pub(crate) fn read(&mut self, name: &str, path: &str) -> Result<String, String> {
        self.call("read_skill_resource", json!({ "name": name, "path": path }))
    }

    pub(crate) fn fetch(&mut self, uri: &str) -> Result<Value, String> {
        Ok(self.ask("resources/read", json!({ "uri": uri }))?["contents"][0].clone())
    }

    /// One `field` of each item on the first page of `KIND/list`.
    pub(crate) fn list(&mut self, kind: &str, field: &str) -> Vec<String> {
        let page = self.ask(&format!("{kind}/list"), json!({})).expect("a list");
        each(&page[kind], field)
    }
}

/// The parameters of `initialize`.
pub(crate) fn hello(client: &str) -> Value {
    let client = json!({ "name": client, "version": "1" });
    json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client })
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().expect("a string")
}

pub(crate) fn each(items: &Value, field: &str) -> Vec<String> {
    items.as_array().expect("an array").iter().map(|item| text(&item[field]).to_owned()).collect()
}

#[track_caller]
pub(crate) fn refused<T: std::fmt::Debug>(result: Result<T, String>, cause: &str) {
    let error = result.expect_err("a refusal");
    assert!(error.contains(cause), "{error}");
}
