//! How Claude Code itself reads a header, and what it makes of an agent's.

use chimera_model::{Diagnostic, Node, ToolRule, Vocabulary, text};

use crate::loaders::agent::{AgentLoader, Applied, Gap, Loaded, Offered};
use crate::loaders::form::missing;
use crate::loaders::{SkillFile, invalid, refusal};
use crate::syntax::Fault;
use crate::syntax::yaml::quote;

pub(super) const AGENTS: AgentLoader = AgentLoader {
    load,
    how_to_restrict: "keep it, and say the same with `tools` or `disallowedTools`",
};

const TOOLS: Applied = ("tools", gap_in_tools);
const DENIALS: Applied = ("disallowedTools", gap_in_denials);
const MODE: Applied = ("permissionMode", |mode| {
    (mode.as_text() != Some("plan")).then(|| Gap::new("is no mode", "write exactly `plan`"))
});

fn load(offered: &Offered<'_>) -> Result<Loaded, Diagnostic> {
    let fields = fields(&offered.file);
    if offered.is_in_plugin {
        let fields = fields.unwrap_or_default();
        let name = fields.get("name").and_then(Node::as_str).unwrap_or(offered.stem()).to_owned();
        return Ok(Loaded { name, fields, applies: &[TOOLS, DENIALS] });
    }
    let fields = fields?;
    let text_of = |key| {
        let text = fields.get(key).and_then(Node::as_text).filter(|text| !text.is_empty());
        text.ok_or_else(|| offered.at_key(key, missing(key)))
    };
    let name = text_of("name")?.to_owned();
    if name.starts_with('-') || name.contains(':') {
        let remedy = "rename it, here and in any setting that names it";
        return Err(
            offered.at_key("name", refusal("its name holds `:` or starts with `-`", remedy))
        );
    }
    text_of("description")?;
    Ok(Loaded { name, fields, applies: &[TOOLS, DENIALS, MODE] })
}

fn rules(value: &Node) -> Vec<ToolRule> {
    let items = Vec::from_iter(value.items().iter().filter_map(Node::as_text));
    ToolRule::parse_list(&items.join(", ")).unwrap_or_default()
}

fn gap_in_tools(value: &Node) -> Option<Gap> {
    let scoped = rules(value).into_iter().find(|rule| rule.scope().is_some())?;
    let name = text::shorten(scoped.name(), 40);
    Some(Gap::new(
        format!("gives all of `{name}`, whatever its scope"),
        format!("leave `{name}` out, or limit it under `permissions` in the settings"),
    ))
}

fn gap_in_denials(value: &Node) -> Option<Gap> {
    let is_own =
        |name: &str| Vocabulary::Claude.canonical(name) == Some(name) || name.starts_with("mcp__");
    let foreign = rules(value).into_iter().find(|rule| !is_own(rule.name()))?;
    Some(Gap::new(
        format!("has `{}`, which names no tool", text::shorten(foreign.name(), 40)),
        "add the tool's exact name, such as `Write` or `Bash`",
    ))
}

fn header(file: &SkillFile<'_>) -> Result<String, Diagnostic> {
    let is_fence = |line: &str| line.trim_end() == "---";
    file.header(is_fence, |_, line| is_fence(line))
}

fn retried(header: &str) -> String {
    Vec::from_iter(header.lines().map(as_retried)).join("\n")
}

pub(crate) fn fields(file: &SkillFile<'_>) -> Result<Node, Diagnostic> {
    let header = header(file)?;
    let parsed =
        file.parse(&header).or_else(|error| file.parse(&retried(&header)).map_err(|_| error));
    parsed.map(|fields| fields.into_owned()).map_err(|error| invalid(&header, error))
}

/// Whether Claude Code can parse the header of the skill, command or agent in `bytes`.
///
/// # Errors
///
/// It cannot, even with its values put in quotes, and so it drops every key.
pub fn claude_reads_header(bytes: &[u8]) -> Result<(), Diagnostic> {
    let file = SkillFile::new(bytes, None);
    let Ok(header) = header(&file) else { return Ok(()) };
    let fault = |header: &str| file.parse(header).err().filter(|why| why.fault == Fault::Malformed);
    match fault(&header) {
        Some(error) if fault(&retried(&header)).is_some() => Err(invalid(&header, error)),
        _ => Ok(()),
    }
}

/// A line that parses as `line` does on the second try, when tabs indent and odd values are quoted.
fn as_retried(line: &str) -> String {
    let is_key = |key: &str| key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let is_quoted =
        |value: &str| ['"', '\''].iter().any(|&q| value.starts_with(q) && value.ends_with(q));
    let is_odd = |value: &str| {
        value.contains(": ")
            || value.contains(|c| "{}[]*&#!|>%@`".contains(c))
            || value.starts_with(',')
    };
    match line.split_once(": ").map(|(key, value)| (key, value.trim())) {
        Some((key, value)) if is_key(key) && is_odd(value) && !is_quoted(value) => {
            format!("{key}: {}", quote(value))
        }
        _ => {
            let rest = line.trim_start_matches('\t');
            "  ".repeat(line.len() - rest.len()) + rest
        }
    }
}
