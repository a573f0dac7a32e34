//! Claude Code.

use serde_json::json;

use super::{Driver, NEW, OLD, Roster, Tools, add_servers, call, server};

pub(super) const DRIVER: Driver = Driver {
    model: "opus",
    add_tools: |home, binary| {
        let entry = json!({"command": binary, "args": server::ARGUMENTS});
        add_servers(&home.join(".claude.json"), "mcpServers", &entry)
    },
    launch: |launch, command| {
        command.args(["-p", launch.prompt]).args(launch.model_flag());
        command.env("ANTHROPIC_BASE_URL", launch.url).env("ANTHROPIC_API_KEY", "none");
        Ok(())
    },
    permit: |_, command| {
        command.args(["--permission-mode", "bypassPermissions"]);
        // Otherwise most tools are only named, until the model searches for them.
        command.env("ENABLE_TOOL_SEARCH", "false");
        command.env("CLAUDE_CODE_MAX_SUBAGENTS_PER_SESSION", "100000");
        // Otherwise an agent's own subagent may outlive it.
        command.env("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
        Ok(())
    },
    roster: Roster {
        heading: "Available agent types for the Agent tool:",
        footer: Some("\n\nWhen you launch multiple agents"),
        bullet: "- ",
        separator: ": ",
        tail: Some(" (Tools: "),
    },
    start: |agent, id, task| {
        call("Agent", json!({"subagent_type": agent, "description": id, "prompt": task}))
    },
    is_unknown: |answer| answer.contains("not found. Available agents"),
    background: None,
    finish: None,
    tools: Tools {
        read: |file| vec![call("Read", json!({"file_path": file}))],
        write: |file| vec![call("Write", json!({"file_path": file, "content": NEW}))],
        edit: |file| {
            vec![call("Edit", json!({"file_path": file, "old_string": OLD, "new_string": NEW}))]
        },
        run: |command| call("Bash", json!({"command": command})),
        mcp: |server, tool| call(format!("mcp__{server}__{tool}"), json!({})),
    },
};
