//! Gemini CLI: `tools` in its own names.

use chimera_model::{Agent, Code, Diagnostic, ToolPattern};

use super::{Dialect, Naming, claude};
use crate::agent::{AgentFile, KEYS};
use crate::schema::{COMMON, Key, Schema, Shape};

pub(super) static DIALECT: Dialect = Dialect {
    name: "gemini",
    project_dirs: &[".gemini/agents"],
    user_dirs: &["~/.gemini/agents"],
    extension: "md",
    naming: Naming::HeaderOrFile,
    schema: Schema(&[
        KEYS,
        COMMON,
        &[Key::new("kind", Shape::Word), Key::new("agent_card_url", Shape::Word)],
    ]),
    tool_names: &[
        (&["read_file", "read_many_files"], &["Read"]),
        (&["glob", "list_directory"], &["Glob", "LS"]),
        (&["grep_search", "search_file_content"], &["Grep"]),
        (&["replace"], &["Edit"]),
        (&["write_file"], &["Write"]),
        (&["run_shell_command"], &["Bash"]),
        (&["web_fetch"], &["WebFetch"]),
        (&["google_web_search"], &["WebSearch"]),
        (&["write_todos"], &["TodoWrite"]),
        (&["activate_skill"], &["Skill"]),
        (&["ask_user"], &["AskUserQuestion"]),
    ],
    other_tool: mcp_tool,
    read,
};

/// `mcp_server_tool`, `mcp_server_*` or `mcp_*`.
fn mcp_tool(name: &str) -> Option<Vec<ToolPattern>> {
    let rest = name.strip_prefix("mcp_")?;
    let whole_server = rest.strip_suffix("_*").map(|server| (server, "*"));
    let (server, tool) = whole_server.or(rest.split_once('_')).unwrap_or((rest, "*"));
    Some(vec![ToolPattern::mcp(server, tool)])
}

fn read(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    if file.path.file_name().is_some_and(|name| name.starts_with('_')) {
        return Err(Diagnostic::new(
            Code::NotASubagent,
            "Gemini CLI skips a file whose name starts with `_`",
        ));
    }
    let body = file.markdown()?;
    let is_local = |kind: Option<&str>| kind.is_some_and(|kind| kind.eq_ignore_ascii_case("local"));
    let mut entries = file.header.entries.iter();
    if let Some(entry) = entries.find(|entry| {
        entry.is("agent_card_url") || (entry.is("kind") && !is_local(entry.value.as_str()))
    }) {
        return Err(file.report.refusal(
            &entry.span,
            Code::RemoteAgent,
            "it is not a local agent, so it cannot be narrowed",
        ));
    }
    claude::agent(file, body)
}
