//! Codex: a TOML file of `config.toml` keys, where a read-only sandbox and switches narrow.

use chimera_model::{Agent, Code, Diagnostic, Harness, Node, ToolRule};

use crate::dialect::{AgentFile, Dialect, KEYS, Owner, mcp};
use crate::header::{COMMON, Entry, Key, ParsedHeader, Schema, Shape, same_key, table};
use crate::parsed::Report;

const OWN_KEYS: &[Key] = &[
    Key::new("developer_instructions", Shape::Prose),
    Key::new("sandbox_mode", Shape::Denial),
    Key::new("default_permissions", Shape::Denial),
    Key::new("sandbox_workspace_write", Shape::Nested),
    Key::new("approval_policy", Shape::Word),
    Key::new("model_provider", Shape::Word),
    Key::new("model_reasoning_effort", Shape::Word),
];

/// Settings that speak of tools or permissions but restrict nothing. They are kept for the host.
const SETTINGS: &[Key] = &[
    Key::new("tool_output_token_limit", Shape::Word),
    Key::new("tool_suggest", Shape::Nested),
    Key::new("include_permissions_instructions", Shape::Word),
    Key::new("experimental_use_unified_exec_tool", Shape::Word),
];

/// The keys that choose a sandbox, each with its read-only value and its wider ones.
const SANDBOXES: [(&str, &str, [&str; 2]); 2] = [
    ("sandbox_mode", "read-only", ["workspace-write", "danger-full-access"]),
    ("default_permissions", ":read-only", [":workspace", ":danger-full-access"]),
];

/// What a file may ask for but cannot have.
const NEVER_HONOURED: [(&str, &str); 3] = [
    ("approval_policy", "a file cannot raise the posture"),
    ("sandbox_workspace_write", "the host sets up the sandbox"),
    ("model_provider", "a file cannot pick a provider"),
];

/// The values of `web_search` that leave it on.
const SEARCH_MODES: [&str; 3] = ["live", "cached", "indexed"];

/// A key that can be off, and the tools that it then removes.
type Switch = (Entry, &'static [&'static str]);

pub(super) static DIALECT: Dialect = Dialect {
    extension: "toml",
    schema: Schema(&[KEYS, COMMON, OWN_KEYS, SETTINGS]),
    how_to_restrict: "write `sandbox_mode = \"read-only\"` in its place",
    has_table_of_tools: true,
    read_settings,
    ..Dialect::base(Owner::Harness(Harness::Codex), &read)
};

fn read(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let whole = table::parse(file.report, "developer_instructions")?;
    let (mut entries, mut switches) = (Vec::new(), Vec::new());
    flatten(whole.written(), None, &mut entries, &mut switches);
    entries.sort_by_key(|entry| entry.span.start);
    let header = ParsedHeader::new(entries, whole, file.report);
    file.set_header(header);
    file.require("developer_instructions")?;

    // A file that `config.toml` points to leaves its name and description there.
    let body = file.header.take_text("developer_instructions", file.report).unwrap_or_default();
    let agent = file.agent(body.trim())?;
    let agent = skills(narrow(agent, switches, file), file);
    let agent = file.ignore_keys(agent, &NEVER_HONOURED);
    Ok(file.option(agent, "model_reasoning_effort", Agent::with_effort))
}

/// The keys of a table such as `[features]` come as if they stood at the top.
fn read_settings(agent: Agent, file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let switch = |entry: &Entry| Some((entry.clone(), switched_by(None, &entry.written)?));
    let switches = file.header.entries.iter().filter_map(switch).collect();
    Ok(narrow(agent, switches, file))
}

/// Applies the switches, the filters of MCP servers and the sandbox.
fn narrow(mut agent: Agent, switches: Vec<Switch>, file: &mut AgentFile<'_, '_>) -> Agent {
    for (entry, tools) in switches {
        if is_off(&entry, file.report) {
            agent = agent.with_denied(tools.iter().copied().map(ToolRule::named));
        }
    }
    agent = mcp::filter(agent, file, "enabled_tools", Some("disabled_tools"));
    for (key, read_only, wider) in SANDBOXES {
        for entry in file.header.take_all(key) {
            if entry.is_one_of(&wider) {
                agent = file.ignore_wider_mode(agent, &entry);
                continue;
            }
            if !entry.is_one_of(&[read_only]) {
                let narrow = format!("\"{read_only}\"");
                entry.report_narrowed(file.report, &narrow, "it counts as read-only");
            }
            agent = agent.with_plan_mode();
        }
    }
    agent
}

/// The tools that the key `name` of the table `parent` switches.
///
/// A key typed at the end of a file lands in the last table, so most count at any depth.
fn switched_by(parent: Option<&str>, name: &str) -> Option<&'static [&'static str]> {
    let is = |key| same_key(key, name);
    if is("shell_tool") {
        Some(&["Bash", "PowerShell", "Monitor"])
    } else if is("web_search") || is("web_search_request") {
        Some(&["WebSearch"])
    } else if is("multi_agent") || is("collab") || (parent == Some("agents") && is("enabled")) {
        Some(&["Agent"])
    } else {
        None
    }
}

/// Whether a switch is off. One that cannot be read is.
fn is_off(entry: &Entry, report: &mut Report<'_>) -> bool {
    let is_search = same_key(&entry.written, "web_search");
    if entry.value.as_map().is_some() {
        return entry.value.get("enabled").and_then(Node::as_switch) == Some(false);
    }
    match (entry.value.as_str(), entry.value.as_switch()) {
        (_, Some(on)) => !on,
        (Some(mode), _) if is_search && SEARCH_MODES.contains(&mode) => false,
        (Some("disabled"), _) => true,
        _ => {
            let off = if is_search { "\"disabled\"" } else { "false" };
            entry.report_narrowed(report, off, "it counts as off");
            true
        }
    }
}

/// Applies `[[skills.config]]`. A rule cannot allow all skills but one, so one that is off takes all.
fn skills(agent: Agent, file: &AgentFile<'_, '_>) -> Agent {
    let mut tables = file.header.entries.iter().filter(|entry| entry.written == "skills");
    let Some((entry, config)) = tables.find_map(|entry| Some((entry, entry.value.get("config")?)))
    else {
        return agent;
    };
    let is_on = |skill: &Node| skill.get("enabled").is_none_or(|on| on.as_switch() == Some(true));
    if config.kind().is_none() && config.items().iter().all(is_on) {
        return agent;
    }
    let problem = "Skill is removed, since `skills.config` cannot switch off only some skills here";
    file.note(agent.with_denied([ToolRule::named("Skill")]), entry, Code::ScopeDropped, problem)
}

/// Makes entries of the top-level keys and of a sandbox that slipped under a table,
/// and collects the switches with their tools.
fn flatten(
    keys: &Node,
    parent: Option<&str>,
    entries: &mut Vec<Entry>,
    switches: &mut Vec<Switch>,
) {
    for (name, value) in keys.as_map().unwrap_or_default() {
        let written = name.written();
        let key = DIALECT.schema.find(written);
        // Codex's own `[tools]` and `[skills]` are tables of settings, not lists.
        let key =
            key.filter(|key| value.as_map().is_none() || !matches!(key.name, "tools" | "skills"));
        let key = key.filter(|key| !SETTINGS.contains(key));
        let entry = || Entry { key, ..table::entry(DIALECT.schema, name, value) };
        let is_sandbox = key.is_some_and(|key| SANDBOXES.iter().any(|row| row.0 == key.name));
        if let Some(tools) = switched_by(parent, written) {
            switches.push((entry(), tools));
        } else if parent.is_none() || is_sandbox {
            entries.push(entry());
        }
        for inner in value.items() {
            flatten(inner, Some(written), entries, switches);
        }
    }
}
