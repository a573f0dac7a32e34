//! Codex: a TOML file, where `sandbox_mode = "read-only"` narrows.

use std::ops::Range;

use chimera_model::limits::{HEADER_BYTES, is_too_dense};
use chimera_model::{Agent, Code, Diagnostic, ToolRule, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Dialect, Naming};
use crate::agent::{AgentFile, KEYS};
use crate::entry::Entry;
use crate::header::Header;
use crate::review::review;
use crate::schema::{COMMON, Key, Schema, Shape, same_key};

const OWN_KEYS: &[Key] = &[
    Key::new("developer_instructions", Shape::Prose),
    Key::new("sandbox_mode", Shape::Denial),
    Key::new("approval_policy", Shape::Word),
    Key::new("model_provider", Shape::Word),
    Key::new("model_reasoning_effort", Shape::Word),
];

/// Keys that switch a tool off, at any depth.
const SWITCHES: [(&str, &[&str]); 2] =
    [("shell_tool", &["Bash", "PowerShell", "Monitor"]), ("web_search", &["WebSearch"])];

pub(super) static DIALECT: Dialect = Dialect {
    name: "codex",
    project_dirs: &[".codex/agents"],
    user_dirs: &["~/.codex/agents"],
    extension: "toml",
    naming: Naming::HeaderOrFile,
    schema: Schema(&[KEYS, COMMON, OWN_KEYS]),
    tool_names: &[],
    other_tool: |_| None,
    read,
};

fn read(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let too_large = || {
        Diagnostic::new(Code::HeaderTooLarge, "its keys besides the instructions are over 64 KiB")
            .with_remedy("remove some")
    };
    if is_too_dense(file.report.text()) {
        return Err(too_large());
    }
    let table = DeTable::parse(file.report.text()).map_err(|error| {
        let problem = format!("it is not valid TOML: {}", error.message());
        file.report.refusal(&error.span().unwrap_or_default(), Code::TomlInvalid, problem)
    })?;
    let instructions = table.get_ref().iter().filter(|(key, value)| {
        same_key(key.get_ref(), "developer_instructions") && value.get_ref().is_str()
    });
    if file.report.text().len() - instructions.map(|(_, value)| value.span().len()).sum::<usize>()
        > HEADER_BYTES
    {
        return Err(too_large());
    }
    let (mut header, mut switched_off) = (Header::default(), Vec::new());
    flatten(table.get_ref(), true, &mut header, &mut switched_off);
    header.entries.sort_by_key(|entry| entry.span.start);
    review(&header.entries, file.report);
    file.set_header(header);
    file.require("developer_instructions")?;

    // A file that `config.toml` points to leaves its name and description there.
    let body = file.header.take_text("developer_instructions", file.report).unwrap_or_default();
    let mut agent = file.agent(body.trim())?.with_denied(switched_off);
    for entry in file.header.take_all("sandbox_mode") {
        let is = |mode| entry.value.as_str().is_some_and(|written| same_key(written, mode));
        if is("workspace-write") || is("danger-full-access") {
            agent = file.ignore_wider_mode(agent, &entry);
        } else {
            if !is("read-only") {
                entry.report_invalid(
                    file.report,
                    "\"read-only\" or \"workspace-write\"",
                    "it counts as read-only",
                );
            }
            agent = agent.with_plan_mode();
        }
    }
    for (key, why) in [
        ("approval_policy", "a file cannot raise the posture"),
        ("model_provider", "a file cannot pick a provider"),
    ] {
        if let Some(entry) = file.header.take(key) {
            agent = file.ignore(agent, &entry, Code::FieldIgnored, key, why);
        }
    }
    Ok(file.option(agent, "model_reasoning_effort", Agent::with_effort))
}

/// Makes entries of the top-level keys, and of a `sandbox_mode` that slipped under a table.
fn flatten(table: &DeTable<'_>, top: bool, header: &mut Header, switched_off: &mut Vec<ToolRule>) {
    for (name, value) in table {
        let written = name.get_ref().to_string();
        let key = DIALECT.schema.find(&written);
        let inner = value.get_ref().as_table();
        // Codex's own `[tools]` and `[skills]` are tables of settings, not lists.
        let key = key.filter(|key| inner.is_none() || !matches!(key.name, "tools" | "skills"));
        if top || key.is_some_and(|key| key.name == "sandbox_mode") {
            let span: Range<usize> = name.span().start..value.span().end.max(name.span().end);
            header.entries.push(Entry {
                written: written.clone(),
                key,
                value: convert(value),
                span,
                recovered: false,
            });
        }
        let is_off = value.get_ref().as_bool() == Some(false)
            || value.get_ref().as_str() == Some("disabled");
        let tools = SWITCHES
            .iter()
            .filter(|(switch, _)| is_off && *switch == written)
            .flat_map(|(_, tools)| *tools);
        switched_off.extend(tools.copied().map(ToolRule::named));
        let in_array = value
            .get_ref()
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|item| item.get_ref().as_table());
        for inner in inner.into_iter().chain(in_array) {
            flatten(inner, false, header, switched_off);
        }
    }
}

fn convert(value: &Spanned<DeValue<'_>>) -> Value {
    Value::Text(match value.get_ref() {
        DeValue::Array(items) => return Value::List(items.iter().map(convert).collect()),
        DeValue::Table(table) => {
            return Value::Map(
                table
                    .iter()
                    .map(|(key, value)| (key.get_ref().to_string(), convert(value)))
                    .collect(),
            );
        }
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(on) => on.to_string(),
        DeValue::Datetime(when) => when.to_string(),
    })
}
