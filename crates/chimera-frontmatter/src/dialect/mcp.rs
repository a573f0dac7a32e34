//! MCP tools, as other harnesses name and filter them.

use chimera_model::{Agent, ToolPattern, ToolRule};

use super::file::AgentFile;
use super::limit;
use crate::header::same_key;

/// Each tool's rule repeats its server's name, so a long one would multiply a file's size.
const LONGEST_SERVER_NAME: usize = 128;

/// Each place where a name could be split makes a pattern, so their number is bounded.
const MOST_SPLITS: usize = 8;

/// The tools that `name` could mean, since any `separator` may be the one after the server's name.
pub(crate) fn splits(name: &str, separator: &str) -> Vec<ToolPattern> {
    let places = name.match_indices(separator).take(MOST_SPLITS);
    places.map(|(at, _)| ToolPattern::mcp(&name[..at], &name[at + separator.len()..])).collect()
}

/// The tools that `server_tool` or `server*` could mean.
pub(crate) fn joined(name: &str) -> Vec<ToolPattern> {
    let mut patterns = splits(name, "_");
    if name.ends_with('*') {
        patterns.push(ToolPattern::mcp(name, "*"));
    }
    patterns
}

/// Applies what the file's MCP servers say of their own tools.
///
/// A file cannot mount a server, but the session may have one of that name, and the author
/// meant the filter for it. `include` and `exclude` are the harness's keys for the two lists.
pub(crate) fn filter(
    mut agent: Agent,
    file: &mut AgentFile<'_, '_>,
    include: &str,
    exclude: Option<&str>,
) -> Agent {
    for entry in file.header.entries.iter().filter(|entry| entry.is("mcpServers")) {
        for (server, settings) in entry.value.fields() {
            let rule = |tool: &str| {
                let patterns = vec![ToolPattern::mcp(server, tool)];
                ToolRule::named(&format!("mcp__{server}__{tool}")).with_patterns(patterns)
            };
            for (key, value) in settings.fields() {
                let is = |name: &str| same_key(key, name);
                let (includes, excludes) = (is(include), exclude.is_some_and(is));
                if !(includes || excludes || is("enabled")) {
                    continue;
                }
                let tools: Option<Vec<ToolRule>> = match value.as_list() {
                    Some(items) if server.len() <= LONGEST_SERVER_NAME => {
                        items.iter().map(|item| item.as_str().map(rule)).collect()
                    }
                    _ => None,
                };
                agent = match (tools, value.as_switch()) {
                    (Some(tools), _) if includes && tools.contains(&rule("*")) => agent,
                    (Some(tools), _) if includes => limit::only(agent, rule("*"), tools),
                    (Some(tools), _) if excludes => agent.with_denied(tools),
                    (_, Some(true)) if is("enabled") => agent,
                    (_, Some(false)) if is("enabled") => agent.with_denied([rule("*")]),
                    _ => {
                        let form = if is("enabled") { "true or false" } else { "a list of names" };
                        let outcome = format!("no tool of `{server}` is left");
                        entry.report_invalid(file.report, &format!("`{key}` as {form}"), &outcome);
                        agent.with_denied([rule("*")])
                    }
                };
            }
        }
    }
    agent
}
