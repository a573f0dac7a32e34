//! GitHub Copilot.
//!
//! An agent's `tools` are in Copilot's own aliases or, in most real files, the editor's names.
//! Copilot CLI reads a skill's whole header with `serde_yaml`, and repairs nothing.

mod loader;

use chimera_model::{Agent, Diagnostic, Harness, Invocation, Row, ToolPattern, ToolRule};

use super::formats::{CommandFormat, Formats};
use crate::dialect::{AgentFile, Dialect, KEYS, Naming, Owner, limit, mcp};
use crate::header::{COMMON, Key, Schema, Shape};
use crate::loaders::Loader;

pub(super) static FORMATS: Formats = Formats {
    agents: &DIALECT,
    agent_loader: loader::AGENTS,
    skills: Loader {
        fields: loader::fields,
        name_key: Some("name"),
        listed_name,
        blurb: loader::blurb,
    },
    commands: CommandFormat { may_rename: true, ..CommandFormat::PLAIN },
};

const OWN_KEYS: &[Key] = &[
    Key::new("infer", Shape::Word),
    Key::new("user-invocable", Shape::Word),
    Key::new("agents", Shape::Word),
    Key::new("argument-hint", Shape::Word),
    Key::new("handoffs", Shape::Nested),
    Key::new("target", Shape::Word),
    Key::new("deferred-tool-loading", Shape::Word),
    Key::new("strict-tools-list", Shape::Word),
];

/// The editor's groups of tools. Any other word before a `/` is an MCP server.
const GROUPS: [&str; 10] = [
    "agent",
    "edit",
    "execute",
    "read",
    "search",
    "vscode",
    "web",
    "runCommands",
    "runTasks",
    "runNotebooks",
];

static DIALECT: Dialect = Dialect {
    naming: Naming::File,
    schema: Schema(&[KEYS, COMMON, OWN_KEYS]),
    tool_names: Row::of(Harness::Copilot).tool_names,
    other_tool: &other_tool,
    how_to_restrict: "write `tools:` in its place, with the only tools that it may use",
    telltale_keys: &["handoffs", "mcp-servers", "target"],
    narrow,
    ..Dialect::base(Owner::Harness(Harness::Copilot), &read_agent)
};

/// `group/tool`, `group/*`, `server/tool` or `server/*`.
fn other_tool(name: &str) -> Option<Vec<ToolPattern>> {
    let (group, tool) = name.rsplit_once('/')?;
    if GROUPS.iter().any(|known| known.eq_ignore_ascii_case(group)) {
        return Some(DIALECT.meaning(if tool == "*" { group } else { tool }).unwrap_or_default());
    }
    Some(vec![ToolPattern::mcp(group, tool)])
}

fn read_agent(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let body = file.markdown()?;
    file.require("description")?;
    let agent = file.agent(body)?;
    // A list of models is in order of preference.
    for entry in file.header.entries.iter_mut().filter(|entry| entry.is("model")) {
        if let Some(models) = entry.value.as_list() {
            entry.value = models.first().cloned().unwrap_or_default();
        }
    }
    narrow(agent, file)
}

fn narrow(mut agent: Agent, file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let hidden = file.header.take_restriction("user-invocable", false, file.report);
    if file.header.take_restriction("infer", false, file.report) {
        agent = agent.with_invocation(Invocation::ManualOnly);
    } else if hidden {
        agent = agent.with_invocation(Invocation::ModelOnly);
    }
    for entry in file.header.take_all("agents") {
        let names = entry.items().unwrap_or_else(|| {
            entry.report_invalid(file.report, "a list of agent names", "it may start no agent");
            Vec::new()
        });
        if !names.contains(&"*") {
            let allowed = names.iter().filter_map(|name| limit::scoped("Agent", name.trim()));
            agent = limit::only(agent, ToolRule::named("Agent"), allowed.collect());
        }
    }
    Ok(mcp::filter(agent, file, "tools", None))
}

fn listed_name(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join("-")
}
