//! What a file is by its name or its header, where its place does not say.

use camino::Utf8Path;
use chimera_discovery::steps::{Format, Part};
use chimera_frontmatter::{Dialect, parse_agent, parse_command};
use chimera_fs::Decoded;
use chimera_model::{Code, Harness, Origin, ToolAccess};
use serde_json::{Map, Value};

const AGENT_KEYS: &[&str] = &["tools", "disallowedTools", "permissionMode"];
const COMMAND_KEYS: &[&str] = &["argument-hint", "allowed-tools"];

/// Only Copilot has endings of its own.
pub(super) fn by_name(name: &str) -> Option<Format> {
    let (_, kind) = name.get(..name.len().checked_sub(3)?)?.rsplit_once('.')?;
    match kind {
        _ if !has_extension(name.into(), "md") => None,
        _ if kind.eq_ignore_ascii_case("agent") => agents_of(Harness::Copilot),
        _ if kind.eq_ignore_ascii_case("prompt") => Some(Format::Commands(Harness::Copilot)),
        _ => None,
    }
}

/// The usual format of a `part` in a file that is named as `path` is.
pub(super) fn by_extension(path: &Utf8Path, part: Part) -> Option<Format> {
    match (part, has_extension(path, "toml")) {
        (Part::Commands, true) => Some(Format::Commands(Harness::Gemini)),
        (Part::Commands, false) => Some(Format::Commands(Harness::Claude)),
        (_, true) => agents_of(Harness::Codex),
        (_, false) => agents_of(Harness::Claude),
    }
}

/// Its format, if its header is a definition's. `expected` is what its folder is named for.
pub(super) fn by_header(
    bytes: &[u8],
    path: &Utf8Path,
    expected: Option<Part>,
    origin: &Origin,
) -> Option<Format> {
    if has_extension(path, "toml") {
        return by_extension(path, part_of_toml(Decoded::new(bytes).as_str(), expected)?);
    }
    // A page about a skill has a name and a description, as an agent does.
    if path.parent()?.ends_with("skills") {
        return None;
    }
    // Of all formats, a command's asks the least of a file.
    let parsed = parse_command(bytes, Harness::Claude, "a.md".into(), origin.clone());
    let header: Map<String, Value> = match parsed.into_result() {
        Ok(command) => command.header().deserialize().ok()?,
        Err(reason) if matches!(reason.code(), Code::NotText | Code::FileTooLarge) => return None,
        // It has a header, and its author should hear that it is broken.
        Err(_) => return by_extension(path, expected.unwrap_or(Part::Agents)),
    };
    let has = |keys: &[&str]| keys.iter().any(|key| header.contains_key(*key));
    let owner = Dialect::harnesses().iter().copied().find(|it| has(it.telltale_keys()));
    let part = match expected {
        _ if has(AGENT_KEYS) => expected.unwrap_or(Part::Agents),
        _ if has(COMMAND_KEYS) => expected.unwrap_or(Part::Commands),
        // The pages of a documentation site have descriptions too.
        _ if has(&["title"]) || !has(&["description"]) => return None,
        None if has(&["name"]) || owner.is_some() => Part::Agents,
        _ => expected?,
    };
    match part {
        Part::Agents => Some(Format::Agents(owner.unwrap_or_else(|| by_tools(bytes, origin)))),
        _ => by_extension(path, part),
    }
}

/// Lines are enough, and they also tell a file that is not valid TOML.
fn part_of_toml(text: &str, expected: Option<Part>) -> Option<Part> {
    let keys = text.lines().take_while(|line| !line.starts_with('['));
    let keys = keys.filter_map(|line| Some(line.split_once('=')?.0.trim()));
    let has = |key| keys.clone().any(|own| own == key);
    match expected {
        _ if has("developer_instructions") => Some(Part::Agents),
        Some(_) if has("prompt") || has("description") => expected,
        _ => has("prompt").then_some(Part::Commands),
    }
}

/// Claude Code's dialect, unless another knows at least two more of the agent's tools.
fn by_tools(bytes: &[u8], origin: &Origin) -> &'static Dialect {
    let unknown = |dialect| {
        let agent = parse_agent(bytes, dialect, "a".into(), origin.clone()).into_result().ok()?;
        let ToolAccess::Listed(lists) = agent.tools() else { return None };
        Some(lists.iter().flatten().filter(|rule| !rule.is_known()).count())
    };
    let most = unknown(Dialect::claude()).and_then(|count| count.checked_sub(2));
    let other = most.and_then(|most| {
        let counts = Dialect::harnesses().iter().filter_map(|it| Some((*it, unknown(it)?)));
        counts.filter(|(_, count)| *count <= most).min_by_key(|(_, count)| *count)
    });
    other.map_or(Dialect::claude(), |(dialect, _)| dialect)
}

pub(super) fn agents_of(harness: Harness) -> Option<Format> {
    Dialect::named(harness.as_str()).ok().map(Format::Agents)
}

/// Whether `file` has the extension of some harness's agents or commands.
pub(super) fn may_define(file: &Utf8Path) -> bool {
    has_extension(file, "md") || has_extension(file, "toml")
}

pub(super) fn has_extension(path: &Utf8Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
