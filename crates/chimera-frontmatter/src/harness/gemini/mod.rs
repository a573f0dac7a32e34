//! Gemini CLI.
//!
//! An agent's `tools` are in its own names, and a command is TOML. Of a skill it wants two
//! strings. If YAML does not give both, it picks them out line by line.

mod loader;

use std::borrow::Cow;

use chimera_model::{Agent, Code, Diagnostic, Harness, Node, Row, ToolPattern, ToolRule};

use super::formats::{CommandFormat, CommandLayout, Formats};
use crate::dialect::{AgentFile, Dialect, KEYS, Owner, mcp};
use crate::header::{COMMON, Key, Schema, Shape};
use crate::loaders::{Blurb, Loader, SkillFile, js_yaml, strings};

pub(super) static FORMATS: Formats = Formats {
    agents: &DIALECT,
    agent_loader: loader::AGENTS,
    skills: Loader {
        fields: skill_fields,
        name_key: Some("name"),
        listed_name,
        blurb: Blurb::plain,
    },
    commands: CommandFormat {
        layout: CommandLayout::Toml("prompt"),
        // Gemini CLI replaces letters outside ASCII too, but that would give many commands one name.
        is_replaced: |c| c.is_ascii() && !c.is_ascii_alphanumeric() && !"-.".contains(c),
        ..CommandFormat::PLAIN
    },
};

static DIALECT: Dialect = Dialect {
    schema: Schema(&[
        KEYS,
        COMMON,
        &[
            Key::new("kind", Shape::Word),
            Key::new("agent_card_url", Shape::Word),
            Key::new("agent_card_json", Shape::Nested),
        ],
    ]),
    tool_names: Row::of(Harness::Gemini).tool_names,
    other_tool: &mcp_tool,
    how_to_restrict: "write `tools:` in its place, with the only tools that it may use",
    telltale_keys: &["kind", "timeout_mins"],
    narrow,
    ..Dialect::base(Owner::Harness(Harness::Gemini), &read_agent)
};

/// `mcp_server_tool`, `mcp_server_*` or `mcp_*`.
fn mcp_tool(name: &str) -> Option<Vec<ToolPattern>> {
    let rest = name.strip_prefix("mcp_")?;
    // `tools` may not hold a bare server, but a denial of one must not be lost.
    Some(if is_bare_server(name) { vec![ToolPattern::mcp(rest, "*")] } else { mcp::joined(rest) })
}

fn is_bare_server(name: &str) -> bool {
    name.strip_prefix("mcp_").is_some_and(|rest| rest != "*" && !rest.contains('_'))
}

fn read_agent(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    if file.path.file_name().is_some_and(|name| name.starts_with('_')) {
        let problem = "Gemini CLI skips a file whose name starts with `_`";
        return Err(Diagnostic::new(Code::NotASubagent, problem));
    }
    if file.path.components().count() > 1 {
        let skipped =
            Diagnostic::new(Code::NotASubagent, "Gemini CLI reads no agent in a subfolder");
        return Err(skipped.with_remedy("if it should load, move it up into the agents folder"));
    }
    let body = file.markdown()?;
    let is_local = |kind: Option<&str>| kind.is_some_and(|kind| kind.eq_ignore_ascii_case("local"));
    let mut entries = file.header.entries.iter();
    if let Some(entry) = entries.find(|entry| {
        entry.is("agent_card_url")
            || entry.is("agent_card_json")
            || (entry.is("kind") && !is_local(entry.value.as_str()))
    }) {
        if entry.is("kind") && !entry.is_one_of(&["remote"]) {
            let refusal = file.unreadable_restriction(entry, "it is neither `local` nor `remote`");
            return Err(refusal.with_remedy("if the agent runs on this machine, write `local`"));
        }
        let problem = "it is not a local agent, so it cannot be narrowed";
        return Err(file.report.locate(&entry.span, Code::RemoteAgent, problem));
    }
    for entry in file.header.entries.iter().filter(|entry| entry.is("tools")) {
        let names = entry.words().unwrap_or_default();
        if let Some(name) = names.iter().find(|name| is_bare_server(name)) {
            let cause = format!("Gemini CLI refuses `{name}`, which names no tool");
            let remedy =
                format!("did you mean `{name}_*`, which allows all of that server's tools?");
            return Err(file.unreadable_restriction(entry, &cause).with_remedy(remedy));
        }
    }
    // In Gemini CLI, a subagent cannot start another, whatever it lists.
    let agent = file.named_agent(body)?.with_denied([ToolRule::named("Agent")]);
    narrow(agent, file)
}

fn narrow(agent: Agent, file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    Ok(mcp::filter(agent, file, "include_tools", Some("exclude_tools")))
}

const SKILL_KEYS: [&str; 2] = ["name", "description"];

pub(super) fn skill_fields<'a>(file: &SkillFile<'a>) -> Result<Cow<'a, Node>, Diagnostic> {
    let header = loader::header(file)?;
    match js_yaml::parse(file, &header) {
        Ok(fields)
            if SKILL_KEYS.iter().all(|key| fields.get(key).and_then(Node::as_text).is_some()) =>
        {
            Ok(fields)
        }
        _ => Ok(Cow::Owned(by_line(&header))),
    }
}

/// The last line for each key wins, in any case and at any depth.
fn by_line(header: &str) -> Node {
    let fields = header.lines().rev().filter_map(|line| {
        let (written, value) = line.split_once(':')?;
        let key = SKILL_KEYS.iter().find(|key| written.trim().eq_ignore_ascii_case(key))?;
        let value = value.trim();
        let unquoted =
            ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
        Some((*key, unquoted.unwrap_or(value)))
    });
    strings(fields)
}

fn listed_name(name: &str) -> String {
    name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-")
}
