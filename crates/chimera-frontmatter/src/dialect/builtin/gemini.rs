//! Gemini CLI: `tools` in its own names.

use chimera_model::{Agent, Code, Diagnostic, Harness, Row, ToolPattern, ToolRule};

use super::claude;
use crate::dialect::{AgentFile, Dialect, KEYS, Owner, mcp};
use crate::header::{COMMON, Key, Schema, Shape};

pub(super) static DIALECT: Dialect = Dialect {
    schema: Schema(&[
        KEYS,
        COMMON,
        &[
            Key::new("kind", Shape::Word),
            Key::new("agent_card_url", Shape::Word),
            Key::new("agent_card_json", Shape::Nested),
        ],
    ]),
    tool_names: Row::of(Harness::Gemini).tool_names,
    other_tool: &mcp_tool,
    how_to_restrict: "write `tools:` in its place, with the only tools that it may use",
    telltale_keys: &["kind", "timeout_mins"],
    ..Dialect::base(Owner::Harness(Harness::Gemini), &read)
};

/// `mcp_server_tool`, `mcp_server_*` or `mcp_*`.
fn mcp_tool(name: &str) -> Option<Vec<ToolPattern>> {
    let rest = name.strip_prefix("mcp_")?;
    // `tools` may not hold a bare server, but a denial of one must not be lost.
    Some(if is_bare_server(name) { vec![ToolPattern::mcp(rest, "*")] } else { mcp::joined(rest) })
}

fn is_bare_server(name: &str) -> bool {
    name.strip_prefix("mcp_").is_some_and(|rest| rest != "*" && !rest.contains('_'))
}

fn read(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    if file.path.file_name().is_some_and(|name| name.starts_with('_')) {
        let problem = "Gemini CLI skips a file whose name starts with `_`";
        return Err(Diagnostic::new(Code::NotASubagent, problem));
    }
    if file.path.components().count() > 1 {
        let skipped =
            Diagnostic::new(Code::NotASubagent, "Gemini CLI reads no agent in a subfolder");
        return Err(skipped.with_remedy("if it should load, move it up into the agents folder"));
    }
    let body = file.markdown()?;
    let is_local = |kind: Option<&str>| kind.is_some_and(|kind| kind.eq_ignore_ascii_case("local"));
    let mut entries = file.header.entries.iter();
    if let Some(entry) = entries.find(|entry| {
        entry.is("agent_card_url")
            || entry.is("agent_card_json")
            || (entry.is("kind") && !is_local(entry.value.as_str()))
    }) {
        let problem = "it is not a local agent, so it cannot be narrowed";
        return Err(file.report.locate(&entry.span, Code::RemoteAgent, problem));
    }
    for entry in file.header.entries.iter().filter(|entry| entry.is("tools")) {
        if let Some(name) = entry.words().into_iter().flatten().find(|name| is_bare_server(name)) {
            let cause = format!("Gemini CLI refuses `{name}`, which names no tool");
            let remedy =
                format!("did you mean `{name}_*`, which allows all of that server's tools?");
            return Err(file.unreadable_restriction(entry, &cause).with_remedy(remedy));
        }
    }
    // In Gemini CLI, a subagent cannot start another, whatever it lists.
    let agent = claude::agent(file, body)?.with_denied([ToolRule::named("Agent")]);
    Ok(mcp::filter(agent, file, "include_tools", Some("exclude_tools")))
}
