//! OpenCode.

use serde_json::json;

use super::{Driver, NEW, OLD, Roster, Tools, add_servers, call, server};
use super::{patch_that_adds, patch_that_edits};
use crate::write;

const CUSTOM_TOOL: &str =
    r#"export default { description: "Does nothing.", args: {}, execute: async () => "Done." }"#;

pub(super) const DRIVER: Driver = Driver {
    model: "stand-in",
    add_tools: |home, binary| {
        write(&home.join(".config/opencode/tools/deploy.js"), CUSTOM_TOOL)?;
        let [part, name] = server::ARGUMENTS;
        let entry = json!({"type": "local", "command": [binary, part, name]});
        add_servers(&home.join(".config/opencode/opencode.json"), "mcp", &entry)
    },
    launch: |launch, command| {
        let model = launch.model.unwrap_or(DRIVER.model);
        let provider = json!({
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": launch.url},
            "models": {model: {}},
        });
        let model = format!("stand-in/{model}");
        let settings =
            json!({"model": model, "provider": {"stand-in": provider}, "snapshot": false});
        command.args(["run", "--title", "Trial"]);
        match launch.prompt.strip_prefix('/') {
            Some(words) => command.arg("--command").args(words.split_whitespace()),
            None => command.arg(launch.prompt),
        };
        command.env("OPENCODE_CONFIG_CONTENT", settings.to_string());
        // Otherwise it waits over a minute for npm before it loads a custom tool.
        command.env("npm_config_offline", "true");
        Ok(())
    },
    permit: |_, command| {
        command.arg("--auto");
        // With OpenCode's own provider there is always a `websearch`.
        command.env("OPENCODE_ENABLE_EXA", "1");
        Ok(())
    },
    roster: Roster {
        heading: "Available agent types and the tools they have access to:",
        footer: None,
        bullet: "- ",
        separator: ": ",
        tail: None,
    },
    start: |agent, id, task| {
        call("task", json!({"subagent_type": agent, "description": id, "prompt": task}))
    },
    is_unknown: |answer| answer.starts_with("Unknown agent type"),
    background: None,
    finish: None,
    tools: Tools {
        read: |file| vec![call("read", json!({"filePath": file}))],
        write: |file| {
            vec![
                call("write", json!({"filePath": file, "content": NEW})),
                call("apply_patch", json!({"patchText": patch_that_adds(file)})),
            ]
        },
        edit: |file| {
            vec![
                call("edit", json!({"filePath": file, "oldString": OLD, "newString": NEW})),
                call("apply_patch", json!({"patchText": patch_that_edits(file)})),
            ]
        },
        run: |command| call("bash", json!({"command": command})),
        mcp: |server, tool| call(format!("{server}_{tool}"), json!({})),
    },
};
