//! Copilot CLI.

use serde_json::json;

use super::{Driver, NEW, OLD, Roster, Tools, add_servers, call, server};
use super::{patch_that_adds, patch_that_edits};

pub(super) const DRIVER: Driver = Driver {
    model: "stand-in",
    add_tools: |home, binary| {
        let entry =
            json!({"type": "local", "command": binary, "args": server::ARGUMENTS, "tools": ["*"]});
        add_servers(&home.join(".copilot/mcp-config.json"), "mcpServers", &entry)
    },
    // `COPILOT_OFFLINE` is not set, since it would hide `web_fetch` from every agent.
    launch: |launch, command| {
        command.args(["-p", launch.prompt]);
        let model = launch.model.unwrap_or(DRIVER.model);
        command.env("COPILOT_PROVIDER_BASE_URL", launch.url).env("COPILOT_MODEL", model);
        if model.starts_with("claude") {
            command.env("COPILOT_PROVIDER_TYPE", "anthropic");
            command.env("COPILOT_PROVIDER_API_KEY", "none");
        }
        Ok(())
    },
    permit: |_, command| {
        command.arg("--allow-all");
        // Otherwise a long list of agents sets off a summary of the conversation.
        command.env("COPILOT_PROVIDER_MAX_PROMPT_TOKENS", "10000000");
        Ok(())
    },
    roster: Roster {
        heading: "User-provided custom agents:",
        footer: None,
        bullet: "- **",
        separator: "**: ",
        tail: None,
    },
    start: |agent, id, task| {
        let input = json!({"agent_type": agent, "name": id, "description": id, "prompt": task, "mode": "sync"});
        call("task", input)
    },
    is_unknown: |answer| answer.starts_with("Unknown agent_type"),
    background: None,
    finish: None,
    tools: Tools {
        read: |file| vec![call("view", json!({"path": file}))],
        write: |file| {
            vec![
                call("create", json!({"path": file, "file_text": NEW})),
                call("apply_patch", patch_that_adds(file)),
            ]
        },
        edit: |file| {
            vec![
                call("edit", json!({"path": file, "old_str": OLD, "new_str": NEW})),
                call("apply_patch", patch_that_edits(file)),
            ]
        },
        run: |command| call("bash", json!({"command": command, "description": "Run."})),
        mcp: |server, tool| call(format!("{server}-{tool}"), json!({})),
    },
};
