//! What a file is by its name or its header, where its place does not say.

use camino::Utf8Path;
use chimera_discovery::steps::{FileFormat, Part};
use chimera_frontmatter::{Dialect, Skim, skim_header};
use chimera_fs::Decoded;
use chimera_model::{Commands, Harness, Row, ToolRule};

const AGENT_KEYS: &[&str] = &["tools", "disallowedTools", "permissionMode"];
const COMMAND_KEYS: &[&str] = &["argument-hint", "allowed-tools"];

/// The format whose files have an ending of their own, such as `.agent.md`.
pub(super) fn by_name(name: &str) -> Option<FileFormat> {
    let is_its_own = |ending: &str| {
        let start = name.len().checked_sub(ending.len());
        let end = start.and_then(|start| name.get(start..));
        end.is_some_and(|end| end.eq_ignore_ascii_case(ending)) && ending.rfind('.') > Some(0)
    };
    Harness::ALL.iter().find_map(|&harness| {
        let row = Row::of(harness);
        if row.agent_suffix.is_some_and(is_its_own) {
            return Some(FileFormat::Agents(Dialect::of(harness)));
        }
        row.commands
            .filter(|commands| is_its_own(commands.suffix))
            .map(|_| FileFormat::Commands(harness))
    })
}

/// The usual format of a `part` in a file that is named as `path` is: the first harness's that has one.
pub(super) fn by_extension(path: &Utf8Path, part: Part) -> Option<FileFormat> {
    let extension = if has_extension(path, "toml") { "toml" } else { "md" };
    let is_usual = |commands: Commands| commands.suffix.strip_prefix('.') == Some(extension);
    Harness::ALL.iter().find_map(|&harness| match part {
        Part::Commands => {
            Row::of(harness).commands.is_some_and(is_usual).then_some(FileFormat::Commands(harness))
        }
        _ => {
            let dialect = Dialect::of(harness);
            (dialect.extension() == extension).then_some(FileFormat::Agents(dialect))
        }
    })
}

/// Its format, if its header is a definition's. `expected` is what its folder is named for.
pub(super) fn by_header(
    bytes: &[u8],
    path: &Utf8Path,
    expected: Option<Part>,
) -> Option<FileFormat> {
    if has_extension(path, "toml") {
        return by_extension(path, part_of_toml(Decoded::new(bytes).as_str(), expected)?);
    }
    // A page about a skill has a name and a description, as an agent does.
    if path.parent()?.ends_with("skills") {
        return None;
    }
    let (keys, tools) = match skim_header(bytes) {
        Skim::Header { keys, tools } => (keys, tools),
        // It has a header, and its author should hear that it is broken.
        Skim::Unclosed => return by_extension(path, expected.unwrap_or(Part::Agents)),
        _ => return None,
    };
    let has = |wanted: &[&str]| keys.iter().any(|key| wanted.contains(&key.as_str()));
    let owner = Dialect::harnesses().iter().copied().find(|dialect| has(dialect.telltale_keys()));
    let part = match expected {
        _ if has(AGENT_KEYS) => expected.unwrap_or(Part::Agents),
        _ if has(COMMAND_KEYS) => expected.unwrap_or(Part::Commands),
        // The pages of a documentation site have descriptions too.
        _ if has(&["title"]) || !has(&["description"]) => return None,
        None if has(&["name"]) || owner.is_some() => Part::Agents,
        _ => expected?,
    };
    match part {
        Part::Agents => {
            Some(FileFormat::Agents(owner.unwrap_or_else(|| by_tools(&tools.unwrap_or_default()))))
        }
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
fn by_tools(tools: &[ToolRule]) -> &'static Dialect {
    let unknown = |dialect: &Dialect| dialect.count_unknown(tools);
    let in_markdown =
        Dialect::harnesses().iter().copied().filter(|other| other.extension() == "md");
    let best = in_markdown.min_by_key(|other| unknown(other));
    best.filter(|other| unknown(other) + 2 <= unknown(Dialect::claude()))
        .unwrap_or(Dialect::claude())
}

/// Whether `file` has the extension of some harness's agents or commands.
pub(super) fn may_define(file: &Utf8Path) -> bool {
    has_extension(file, "md") || has_extension(file, "toml")
}

pub(crate) fn has_extension(path: &Utf8Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
