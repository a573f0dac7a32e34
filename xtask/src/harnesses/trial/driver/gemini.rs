//! Gemini CLI.

use std::fs;

use serde_json::{Value, json};

use super::{Driver, NEW, OLD, Roster, Tools, add_servers, call, server};
use crate::write;

pub(super) const DRIVER: Driver = Driver {
    model: "gemini-2.5-pro",
    add_tools: |home, binary| {
        let entry = json!({"command": binary, "args": server::ARGUMENTS});
        add_servers(&home.join(".gemini/settings.json"), "mcpServers", &entry)
    },
    launch: |launch, command| {
        // No flag or variable says these.
        let path = launch.home.join(".gemini/settings.json");
        let mut settings: Value = serde_json::from_slice(&fs::read(&path)?)?;
        settings["security"]["auth"]["selectedType"] = "gemini-api-key".into();
        settings["security"]["folderTrust"]["enabled"] = false.into();
        settings["privacy"]["usageStatisticsEnabled"] = false.into();
        settings["model"]["disableLoopDetection"] = true.into();
        write(&path, settings.to_string())?;
        command.args(["-p", launch.prompt]).args(launch.model_flag());
        command.env("GOOGLE_GEMINI_BASE_URL", launch.url).env("GEMINI_API_KEY", "none");
        Ok(())
    },
    permit: |_, command| {
        command.args(["--approval-mode", "yolo"]);
        Ok(())
    },
    roster: Roster {
        heading: "The following sub-agents are available:",
        footer: Some("\n\nRemember that the closest relevant sub-agent"),
        bullet: "- ",
        separator: " -> ",
        tail: None,
    },
    start: |agent, _, task| call("invoke_agent", json!({"agent_name": agent, "prompt": task})),
    is_unknown: |answer| answer.starts_with("Subagent '") && answer.ends_with("' not found."),
    background: None,
    finish: Some(|| call("complete_task", json!({"result": "Done."}))),
    tools: Tools {
        read: |file| vec![call("read_file", json!({"file_path": file}))],
        write: |file| vec![call("write_file", json!({"file_path": file, "content": NEW}))],
        edit: |file| {
            let input = json!({"file_path": file, "instruction": "Edit.", "old_string": OLD, "new_string": NEW});
            vec![call("replace", input)]
        },
        run: |command| call("run_shell_command", json!({"command": command})),
        mcp: |server, tool| call(format!("mcp_{server}_{tool}"), json!({})),
    },
};
