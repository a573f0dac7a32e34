//! Codex.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use serde_json::{Value, json};

use super::{Background, Driver, Launch, Roster, Tools, call, server};
use super::{patch_that_adds, patch_that_edits};
use crate::write;

pub(super) const DRIVER: Driver = Driver {
    model: "gpt-6.3-astra",
    add_tools: |home, binary| {
        let path = home.join(".codex/config.toml");
        let mut text = fs::read_to_string(&path)?;
        let (binary, arguments) = (json!(binary), json!(server::ARGUMENTS));
        for name in server::NAMES {
            text += &format!("\n[mcp_servers.{name}]\ncommand = {binary}\nargs = {arguments}\n");
        }
        write(&path, text)
    },
    launch: |launch, command| {
        let provider =
            format!(r#"{{name = "s", base_url = "{}", wire_api = "responses"}}"#, launch.url);
        command.args(["exec", launch.prompt]).args(launch.model_flag());
        for setting in [
            "model_provider = 'stand-in'",
            &format!("model_providers.stand-in = {provider}"),
            &format!("projects = {{{} = {{trust_level = 'trusted'}}}}", json!(launch.project)),
        ] {
            command.args(["--config", setting]);
        }
        Ok(())
    },
    permit: |launch, command| {
        command.arg("--dangerously-bypass-approvals-and-sandbox");
        for setting in [
            &format!("model_catalog_json = {}", json!(plain_models(launch)?)),
            "features.multi_agent_v2.max_concurrent_threads_per_session = 32",
        ] {
            command.args(["--config", setting]);
        }
        Ok(())
    },
    roster: Roster {
        heading: "Available roles:",
        footer: None,
        bullet: "",
        separator: ": {\n",
        tail: Some("\n}"),
    },
    start: |agent, id, task| {
        let input =
            json!({"agent_type": agent, "task_name": id, "message": task, "fork_turns": "none"});
        call("collaboration.spawn_agent", input)
    },
    is_unknown: |answer| answer.starts_with("unknown agent_type"),
    background: Some(Background {
        accepted: r#"{"task_name":"#,
        wait: || call("collaboration.wait_agent", json!({"timeout_ms": 10_000})),
    }),
    finish: None,
    tools: Tools {
        // Codex reads only through its shell.
        read: |file| vec![call("exec_command", json!({"cmd": format!("cat {file}")}))],
        write: |file| vec![call("apply_patch", patch_that_adds(file))],
        edit: |file| vec![call("apply_patch", patch_that_edits(file))],
        run: |command| call("exec_command", json!({"cmd": command})),
        mcp: |server, tool| call(format!("mcp__{server}.{tool}"), json!({})),
    },
};

/// Writes Codex's own catalog of models, changed so that each is sent its tools one by one. As they
/// come, most reach the same tools through a script or a search.
fn plain_models(launch: &Launch<'_>) -> Result<Utf8PathBuf> {
    let listed = Command::new(launch.program).args(["debug", "models", "--bundled"]).output()?;
    let mut catalog: Value =
        serde_json::from_slice(&listed.stdout).context("`codex` did not list its models")?;
    for model in catalog["models"].as_array_mut().into_iter().flatten() {
        model["tool_mode"] = Value::Null;
        model["supports_search_tool"] = false.into();
        model["use_responses_lite"] = false.into();
        model["multi_agent_version"] = "v2".into();
    }
    let path = launch.home.join("models.json");
    write(&path, catalog.to_string())?;
    Ok(path)
}
