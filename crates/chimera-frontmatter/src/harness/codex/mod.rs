//! Codex.
//!
//! An agent is a TOML file of `config.toml` keys, where a read-only sandbox and switches narrow.
//! Of a skill, Codex reads three keys with `serde_yaml`. If that fails, it quotes doubtful values
//! and retries.

mod loader;
mod switches;

use std::borrow::Cow;

use chimera_model::{Agent, Code, Diagnostic, Harness, Node, ToolRule};
use serde::Deserialize;

use self::switches::switched_by;
use super::formats::{CommandFormat, Formats};
use crate::dialect::{AgentFile, Dialect, KEYS, Owner, mcp};
use crate::header::{COMMON, Entry, Key, ParsedHeader, Schema, Shape, same_key, table};
use crate::loaders::{Blurb, Loader, SkillFile, indent, invalid, strings};
use crate::parsed::Report;
use crate::syntax::yaml::strict;

pub(super) static FORMATS: Formats = Formats {
    agents: &DIALECT,
    agent_loader: loader::AGENTS,
    skills: Loader {
        fields: skill_fields,
        name_key: Some("name"),
        listed_name: str::to_owned,
        blurb: Blurb::plain,
    },
    commands: CommandFormat::PLAIN,
};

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
type ToolSwitch = (Entry, &'static [&'static str]);

static DIALECT: Dialect = Dialect {
    extension: "toml",
    schema: Schema(&[KEYS, COMMON, OWN_KEYS, SETTINGS]),
    how_to_restrict: "write `sandbox_mode = \"read-only\"` in its place",
    has_table_of_tools: true,
    read_settings,
    narrow: narrow_by_tables,
    ..Dialect::base(Owner::Harness(Harness::Codex), &read_agent)
};

fn read_agent(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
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
    let agent = apply_skill_switches(narrow(agent, switches, file), file);
    let agent = file.ignore_keys(agent, &NEVER_HONOURED);
    Ok(file.option(agent, "model_reasoning_effort", Agent::with_effort))
}

/// The keys of a table such as `[features]` come as if they stood at the top.
fn read_settings(agent: Agent, file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let switch = |entry: &Entry| Some((entry.clone(), switched_by(None, &entry.written)?));
    let switches = file.header.entries.iter().filter_map(switch).collect();
    Ok(narrow(agent, switches, file))
}

/// Applies entries that are still whole tables.
fn narrow_by_tables(agent: Agent, file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let tables =
        Node::map(file.header.entries.drain(..).map(|entry| entry.to_pair()).collect(), 0..0);
    let mut switches = Vec::new();
    flatten(&tables, None, &mut file.header.entries, &mut switches);
    Ok(apply_skill_switches(narrow(agent, switches, file), file))
}

/// Applies the switches, the filters of MCP servers and the sandbox.
fn narrow(mut agent: Agent, switches: Vec<ToolSwitch>, file: &mut AgentFile<'_, '_>) -> Agent {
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
fn apply_skill_switches(agent: Agent, file: &AgentFile<'_, '_>) -> Agent {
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
    switches: &mut Vec<ToolSwitch>,
) {
    for (name, value) in keys.as_map().unwrap_or_default() {
        let written = name.written();
        let key = DIALECT.schema.find(written);
        // Codex's own `[tools]` and `[skills]` are tables of settings, not lists.
        let key =
            key.filter(|key| value.as_map().is_none() || !matches!(key.name, "tools" | "skills"));
        let key = key.filter(|key| !SETTINGS.contains(key));
        let entry = || Entry { key, ..table::entry(DIALECT.schema, name, value) };
        let is_sandbox =
            key.is_some_and(|key| SANDBOXES.iter().any(|(name, ..)| *name == key.name));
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

/// What Codex reads of a skill. Other keys may repeat and hold anything. Any scalar counts as a string.
#[derive(Deserialize)]
#[serde(expecting = "`key: value` lines")]
struct SkillHeader {
    name: Option<String>,
    description: Option<String>,
    #[serde(default, rename = "metadata")]
    _metadata: SkillMetadata,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "indented `key: value` lines")]
struct SkillMetadata {
    #[serde(rename = "short-description")]
    _short_description: Option<String>,
}

fn skill_fields<'a>(file: &SkillFile<'a>) -> Result<Cow<'a, Node>, Diagnostic> {
    let is_fence = |line: &str| line.trim() == "---";
    let header = file.header(is_fence, |_, line| is_fence(line))?;
    if let Some(tree) = file.known(&header).filter(|tree| fits_skill_header(tree)) {
        let text = |key| tree.get(key).and_then(Node::as_str);
        return Ok(Cow::Owned(listed(text("name"), text("description"))));
    }
    let known: SkillHeader = strict::deserialize(&header)
        .or_else(|error| strict::deserialize(&with_quotes(&header)).map_err(|_| error))
        .map_err(|error| invalid(&header, error))?;
    Ok(Cow::Owned(listed(known.name.as_deref(), known.description.as_deref())))
}

/// Whether [`SkillHeader`] is sure to take `tree`.
fn fits_skill_header(tree: &Node) -> bool {
    let is_scalar = |map: &Node, key| map.get(key).is_none_or(|value| value.kind().is_some());
    let fits_metadata =
        |metadata: &Node| metadata.as_map().is_some() && is_scalar(metadata, "short-description");
    is_scalar(tree, "name")
        && is_scalar(tree, "description")
        && tree.get("metadata").is_none_or(fits_metadata)
}

/// Codex puts each text on one line, and takes a blank one for none.
fn listed(name: Option<&str>, description: Option<&str>) -> Node {
    let [name, description] = [name, description]
        .map(|text| text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" "));
    let fields = [("name", name.as_str()), ("description", description.as_str())];
    strings(fields.into_iter().filter(|(_, text)| !text.is_empty()))
}

/// Quotes each doubtful value that does not stand inside a block of text.
fn with_quotes(header: &str) -> String {
    let mut block_margin = None;
    let lines = header.lines().map(|line| {
        block_margin.take_if(|margin| indent(line) <= *margin && !line.trim().is_empty());
        match key_and_value(line).filter(|_| block_margin.is_none()) {
            Some((_, value)) if value.starts_with(['|', '>']) => block_margin = Some(indent(line)),
            Some((key, value)) if is_doubtful(value) => {
                return format!("{key}: '{}'", value.replace('\'', "''"));
            }
            _ => {}
        }
        line.to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Splits `key: value # comment`, and drops the comment.
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let mut hashes = rest.match_indices('#').map(|(at, _)| &rest[..at]);
    let value = hashes.find(|before| before.ends_with(char::is_whitespace)).unwrap_or(rest);
    (!key.trim().is_empty() && rest.starts_with(char::is_whitespace)).then(|| (key, value.trim()))
}

/// Whether it is like `Use when: asked` or `[file] [line]`.
fn is_doubtful(value: &str) -> bool {
    let has_colon = value.split(':').skip(1).any(|after| after.starts_with(char::is_whitespace));
    let starts_badly = || value.starts_with(['[', '{', '@', '`']) && strict::parse(value).is_err();
    !value.starts_with(['"', '\'']) && (has_colon || starts_badly())
}
