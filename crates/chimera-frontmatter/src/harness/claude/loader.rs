//! What Claude Code makes of an agent's header.

use chimera_model::{CanonicalTool, Diagnostic, Node, ToolRule, text};

use super::header::{early_end, fields};
use crate::loaders::agent::{AgentLoader, Applied, Gap, Loaded, Offered, Seen};
use crate::loaders::form::Form::{Any, Either, List, Map, Matching, Null, With};
use crate::loaders::form::{Field, Form, MAP, QUOTE, missing, mistyped};

pub(super) const AGENTS: AgentLoader = AgentLoader {
    load,
    how_to_restrict: "keep it, and say the same with `tools` or `disallowedTools`",
};

const TOOLS: Applied = ("tools", |seen| gap_in_scopes(seen).or_else(|| gap_for_memory(seen)));
const DENIALS: Applied = ("disallowedTools", gap_in_denials);
const MODE: Applied = ("permissionMode", |seen| {
    (seen.value.as_text() != Some("plan")).then(|| Gap::new("is no mode", "write exactly `plan`"))
});

#[rustfmt::skip]
const FIELDS: &[Field] = &[
    ("name", Matching(is_name, "a string of 1 to 256 characters, with no `:` and no `-` first"),
        "rename it, here and in any setting that names it"),
    ("description", Matching(|text| !text.is_empty(), "some text"), QUOTE),
    // It passes over a broken hook, unless that might have stopped a call.
    ("hooks", Either(&[Null, Map(&[("PreToolUse PermissionRequest", GUARDS)], &Any)]),
        "mend that hook, and keep any that guards a tool"),
];

const GUARDS: Form =
    Either(&[Null, List(&With(&["hooks"], &Map(&[("hooks", List(&HOOK))], &Any)))]);
#[rustfmt::skip]
const HOOK: Form = Either(&[
    With(&["type", "command"], &MAP), With(&["type", "prompt"], &MAP),
    With(&["type", "url"], &MAP), With(&["type", "server", "tool"], &MAP),
]);

fn load(offered: &Offered<'_>) -> Result<Loaded, Diagnostic> {
    let fields = offered.file.require_not_utf16().and_then(|()| fields(&offered.file));
    let name_in = |fields: &Node| {
        fields.get("name").and_then(Node::as_str).unwrap_or(offered.stem()).to_owned()
    };
    if offered.is_in_plugin {
        // A plugin's agent loads whatever its header holds, and cannot set a mode.
        let loss = fields.as_ref().err().cloned().or_else(|| early_end(&offered.file));
        let fields = fields.unwrap_or_default();
        let folders = offered.path.parent().into_iter().flatten();
        let name = folders.map(|folder| format!("{folder}:")).chain([name_in(&fields)]).collect();
        return Ok(Loaded { loss, ..Loaded::new(name, fields, &[TOOLS, DENIALS]) });
    }
    let fields = fields?;
    if let Some(key) = ["name", "description"].iter().find(|key| fields.get(key).is_none()) {
        return Err(offered.at_key(key, missing(key)));
    }
    if let Some((key, refusal)) = mistyped(&fields, FIELDS) {
        return Err(offered.at_key(key.written(), refusal));
    }
    let loss = early_end(&offered.file);
    Ok(Loaded { loss, ..Loaded::new(name_in(&fields), fields, &[TOOLS, DENIALS, MODE]) })
}

fn is_name(name: &str) -> bool {
    (1..=256).contains(&name.encode_utf16().count())
        && !name.starts_with('-')
        && !name.contains(':')
}

/// The names in a list of tools as it splits them, without their scopes.
fn names(list: &Node) -> impl Iterator<Item = &str> {
    let texts = list.items().iter().filter_map(Node::as_text);
    let unscoped = texts.flat_map(|text| text.split(')')).filter_map(|part| part.split('(').next());
    unscoped.flat_map(|part| part.split([',', ' ', '\n'])).filter(|name| !name.is_empty())
}

fn denies(header: &Node, tool: &str) -> bool {
    header.get("disallowedTools").is_some_and(|list| names(list).any(|name| name == tool))
}

fn gap_in_scopes(seen: &Seen<'_>) -> Option<Gap> {
    let is_whole = |rule: &&ToolRule| rule.scope().is_none_or(|scope| ["*", "**"].contains(&scope));
    let (whole, scoped): (Vec<_>, Vec<_>) = seen.listed.iter().partition(is_whole);
    let only_scoped = |name: &&str| whole.iter().all(|rule| rule.name() != *name);
    let name = text::shorten(scoped.into_iter().map(ToolRule::name).find(only_scoped)?, 40);
    Some(Gap::new(
        format!("gives all of `{name}`, whatever its scope"),
        format!("leave `{name}` out, or limit it under `permissions` in the settings"),
    ))
}

/// It adds the tools that keep a memory to the list, and they work on any file.
fn gap_for_memory(seen: &Seen<'_>) -> Option<Gap> {
    seen.header
        .get("memory")?
        .as_text()
        .filter(|scope| ["user", "project", "local"].contains(scope))?;
    let is_added =
        |tool: &&str| names(seen.value).all(|name| name != *tool) && !denies(seen.header, tool);
    // One that may write a whole file can make any edit.
    let added = ["Write", "Edit"]
        .into_iter()
        .find(is_added)
        .filter(|_| names(seen.value).all(|name| name != "Write"))?;
    Some(Gap::new(
        format!("gains `{added}`, for any file, because the agent has a `memory`"),
        "remove `memory`, or add `disallowedTools: Write, Edit`",
    ))
}

/// A name counts only as it spells it, and only a server's may end in `*`.
fn gap_in_denials(seen: &Seen<'_>) -> Option<Gap> {
    const EXACTLY: &str = "list each tool by its exact name, such as `Write, Bash`";
    if seen.value.items().iter().any(|item| item.as_text().is_none()) {
        return Some(Gap::new("is not a list of names", EXACTLY));
    }
    let is_lost = |name: &&str| {
        let plain = name.strip_suffix("__*").filter(|_| name.starts_with("mcp__")).unwrap_or(name);
        let meant = CanonicalTool::named(name)
            .or_else(|| CanonicalTool::named_elsewhere(name).next())
            .map(CanonicalTool::as_str)
            .or_else(|| ToolRule::named(name).nearest_known());
        // `Task` is the one old name that it still knows.
        let is_respelled =
            meant.is_some_and(|meant| *name != "Task" && !denies(seen.header, meant));
        is_respelled || !plain.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    let lost = names(seen.value).find(is_lost)?;
    Some(Gap::new(format!("has `{}`, which denies nothing", text::shorten(lost, 40)), EXACTLY))
}
