//! The MCP server, as a client sees it.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use serde_json::{Value, json};

use super::{Target, Tree, medians, peak_of_children};

const REQUESTS: usize = 10_000;

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(cli: &Utf8Path, tree: &Tree) -> Result<Server> {
        let mut command = Command::new(cli);
        command.arg("mcp").env_clear().env("HOME", &tree.home).current_dir(&tree.home);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(process.stdout.take().context("it has no output")?);
        let mut server = Server { process, output };
        let client = json!({ "name": "bench", "version": "1" });
        let hello =
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
        server.ask("initialize", hello, "generated-skill-")?;
        Ok(server)
    }

    fn ask(&mut self, method: &str, params: Value, expected: &str) -> Result<()> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let input = self.process.stdin.as_mut().context("it has no input")?;
        input.write_all(format!("{request}\n").as_bytes())?;
        let mut answer = String::new();
        self.output.read_line(&mut answer)?;
        ensure!(answer.contains(expected), "{request} was answered with {answer}");
        Ok(())
    }

    /// All but one of the query's words are in thousands of the skills.
    fn search(&mut self, number: usize) -> Result<()> {
        let input = json!({ "query": format!("review error handling in skill {number}") });
        self.ask("tools/call", json!({ "name": "search_skills", "arguments": input }), "generated-")
    }

    /// Searches, loads a skill, reads its file or gets its prompt, by turns.
    fn work(&mut self, number: usize) -> Result<()> {
        let name = format!("generated-skill-{number}");
        let (method, params) = match number % 4 {
            0 => return self.search(number),
            1 => ("tools/call", json!({ "name": "load_skill", "arguments": { "name": name } })),
            2 => ("prompts/get", json!({ "name": name })),
            // Every 125th skill is not YAML, and so has no URI.
            _ => ("resources/read", json!({ "uri": "skill://generated-skill-3/SKILL.md" })),
        };
        self.ask(method, params, "# Title")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // This closes its input first.
        self.process.wait().ok();
    }
}

/// The peak memory over many requests. No earlier child of this process may have been larger.
pub(super) fn peak(cli: &Utf8Path, tree: &Tree) -> Result<Option<Target>> {
    let mut server = Server::start(cli, tree)?;
    (0..REQUESTS).try_for_each(|number| server.work(number % tree.count))?;
    drop(server);
    let what = format!("MCP peak memory in MiB, {} skills, {REQUESTS} requests", tree.count);
    Ok(peak_of_children().map(|mebibytes| (what, mebibytes, 100.0)))
}

pub(super) fn searches(cli: &Utf8Path, tree: &Tree, rounds: u16) -> Result<[Target; 2]> {
    let running = RefCell::new(Server::start(cli, tree)?);
    let [list, first, later] = medians(
        rounds,
        [
            &|| tree.run(cli, &["skills", "list", "--json"]),
            &|| Server::start(cli, tree)?.search(7),
            &|| running.borrow_mut().search(7),
        ],
    )?;
    Ok([("first", first, 3.0), ("later", later, 0.1)].map(|(which, time, most)| {
        (format!("{which} MCP search / CLI, {} skills", tree.count), time / list, most)
    }))
}
