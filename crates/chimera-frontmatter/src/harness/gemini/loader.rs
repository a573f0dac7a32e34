//! Gemini CLI holds an agent's header to a strict schema, so it loads none whose keys it would ignore.

use chimera_model::{Diagnostic, Harness, Node, Row, text};

use crate::loaders::agent::{AgentLoader, Applied, Gap, Loaded, Offered, Seen};
use crate::loaders::form::Form::{Any, Bool, Count, List, Map, Matching, Number, Text, Word};
use crate::loaders::form::{Field, Form, MAP, QUOTE, missing, mistyped, unknown};
use crate::loaders::{SkillFile, invalid, js_yaml, refusal};

pub(super) const AGENTS: AgentLoader = AgentLoader { load, how_to_restrict: HOW_TO_RESTRICT };

const HOW_TO_RESTRICT: &str = "list in `tools` only what the agent may use";

const APPLIES: &[Applied] = &[("tools", |_| None), ("mcp_servers", gap_in_servers)];

const NAME: Field = (
    "name",
    Matching(is_slug, "lower-case letters, digits, `-` and `_`"),
    "rename it, here and in any setting that names it",
);

#[rustfmt::skip]
const LOCAL: &[Field] = &[
    NAME,
    ("kind", Word(&["local"]), "if the agent runs on this machine, write `local`"),
    ("description", Matching(|text| !text.is_empty(), "some text"), QUOTE),
    ("display_name", Text, QUOTE),
    ("tools", List(&Text), "write the same tools as a list, such as `[read_file, grep_search]`, or `[]` for none"),
    ("mcp_servers", Map(&[], &SERVER), "mend that value, and keep the server's lists of tools"),
    ("model", Text, QUOTE),
    ("temperature", Number, "write it with no quotes"),
    ("max_turns", Count, "write it with no quotes"),
    ("timeout_mins", Count, "write it with no quotes"),
];

const REMOTE: &[Field] = &[
    NAME,
    ("kind", Word(&["remote"]), "write `remote`"),
    ("description", Text, QUOTE),
    ("display_name", Text, QUOTE),
    ("auth", MAP, "write it as indented `key: value` lines"),
    ("agent_card_url", Matching(|url| url.contains(':'), "a URL"), "write it with its scheme"),
    ("agent_card_json", Text, QUOTE),
];

#[rustfmt::skip]
const SERVER: Form = Map(&[
    ("command cwd url http_url tcp description", Text),
    ("args include_tools exclude_tools", List(&Text)),
    ("env headers", Map(&[], &Text)),
    ("type", Word(&["sse", "http"])), ("timeout", Number), ("trust", Bool), ("auth", MAP),
], &Any);

/// The tools that it accepts besides the row's, which have a counterpart elsewhere.
const OTHER_TOOLS: &str = "* mcp_* complete_task get_internal_docs invoke_agent update_topic
    tracker_add_dependency tracker_create_task tracker_get_task tracker_list_tasks
    tracker_update_task tracker_visualize";

fn load(offered: &Offered<'_>) -> Result<Loaded, Diagnostic> {
    offered.file.require_not_utf16()?;
    let header = header(&offered.file)?;
    let tree = js_yaml::parse(&offered.file, &header).map_err(|error| invalid(&header, error))?;
    // A list holds remote agents, of which the first stands for the file.
    let fields = tree.items().first().cloned().unwrap_or_default();
    let is_remote =
        ["agent_card_url", "agent_card_json"].iter().any(|key| fields.get(key).is_some());
    let (known, required) =
        if is_remote { (REMOTE, &["name"][..]) } else { (LOCAL, &["name", "description"][..]) };
    if let Some(key) = required.iter().find(|key| fields.get(key).is_none()) {
        return Err(offered.at_key(key, missing(key)));
    }
    if let Some((key, refusal)) = mistyped(&fields, known) {
        return Err(offered.at_key(key.written(), refusal));
    }
    let tools = fields.get("tools").map(Node::items).unwrap_or_default();
    if let Some(tool) = tools.iter().map(Node::written).find(|tool| !is_tool(tool)) {
        let problem = format!("its `tools` has the unknown tool `{}`", text::shorten(tool, 40));
        let remedy = "write the harness's own name for it, such as `read_file`; \
            leave out a tool that has a scope, and keep the list even if it is empty";
        return Err(offered.at_key("tools", refusal(problem, remedy)));
    }
    if let Some((key, refusal)) = unknown(&fields, known, HOW_TO_RESTRICT) {
        return Err(offered.at_key(key.written(), refusal));
    }
    let name = fields.get("name").map(Node::written).unwrap_or_default().to_owned();
    Ok(Loaded::new(name, fields, APPLIES))
}

fn is_slug(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}

fn is_tool(name: &str) -> bool {
    let is_part = |part: &str| {
        part.chars().any(|c| c != '_')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "_.:-".contains(c))
    };
    let on_server = name.strip_prefix("mcp_").and_then(|rest| rest.split_once('_'));
    Row::of(Harness::Gemini)
        .tool_names
        .iter()
        .flat_map(|(own, _)| own.iter().copied())
        .chain(OTHER_TOOLS.split_whitespace())
        .any(|own| own == name)
        || name.starts_with("discovered_tool_")
        || on_server.is_some_and(|(server, tool)| is_part(server) && (tool == "*" || is_part(tool)))
}

/// A server's unknown keys are dropped, such as the `includeTools` of the settings.
fn gap_in_servers(seen: &Seen<'_>) -> Option<Gap> {
    Gap::in_servers(
        seen.value,
        &["include_tools", "exclude_tools"],
        "write `include_tools` or `exclude_tools`",
    )
}

pub(super) fn header(file: &SkillFile<'_>) -> Result<String, Diagnostic> {
    let is_fence = |line: &str| line.trim_end_matches([' ', '\t']) == "---";
    file.header(
        // It passes over a second byte-order mark too.
        |line| is_fence(line.trim_start_matches('\u{FEFF}')),
        |index, line| index > 0 && is_fence(line),
    )
}
