//! What Copilot CLI makes of a header. It passes over a key that it does not know.

use std::borrow::Cow;

use chimera_model::{Diagnostic, Node, ToolPattern, ToolRule, text};

use crate::loaders::agent::{AgentLoader, Applied, Gap, Loaded, Offered, Seen};
use crate::loaders::form::Form::{Any, Bool, Either, Known, List, Map, Null, Text, With, Word};
use crate::loaders::form::{Field, Form, MAP, QUOTE, missing, mistyped};
use crate::loaders::{Blurb, SkillFile, invalid, refusal};

pub(super) const AGENTS: AgentLoader = AgentLoader {
    load,
    how_to_restrict: "keep it, and list in `tools` only what the agent may use",
};

const APPLIES: &[Applied] = &[
    ("tools", gap_in_tools),
    ("disable-model-invocation", |_| None),
    ("infer", |_| None),
    ("user-invocable", |_| None),
    ("mcp-servers", |seen| Gap::in_servers(seen.value, &["tools"], "list the server's `tools`")),
];

const APPLIES_WITHOUT_BODY: &[Applied] = &[
    ("tools", |_| {
        Some(Gap::new(
            "is not applied, since it has no body",
            "write its instructions below the header",
        ))
    }),
    APPLIES[1],
    APPLIES[2],
    APPLIES[3],
];

const TEXTS: Form = Either(&[Text, List(&Text)]);

#[rustfmt::skip]
const FIELDS: &[Field] = &[
    ("name description reasoning-effort", Text, QUOTE),
    ("model", TEXTS, QUOTE),
    ("tools", TEXTS, "list only the tools that it may use, or write `[]` for none"),
    ("skills", List(&Text), "write it as a list, such as `[one, two]`"),
    ("disable-model-invocation strict-tools-list", Bool, "write `true`, with no quotes"),
    ("infer user-invocable deferred-tool-loading include-custom-instructions", Bool,
        "write `false`, with no quotes"),
    ("model-policy", Word(&["preferred", "required"]), "write one of those"),
    ("github", Map(&[("toolsets", List(&Text)), ("permissions", MAP)], &Any),
        "mend that value, and allow no more than it did"),
    ("mcp-servers", Either(&[Null, Map(&[], &SERVER)]),
        "give the server each of those keys, with only the `tools` that the agent may use"),
    ("hooks", Map(&[(EVENTS, List(&HOOKS))], &Known), "mend that hook, and keep any that guards a tool"),
];

#[rustfmt::skip]
const SERVER_KEYS: Form = Map(&[
    ("type", Word(&["local", "stdio", "http", "sse"])), ("command url", Text),
    ("args tools", List(&Text)), ("env headers", Map(&[], &Text)),
], &Any);
const SERVER: Form = Either(&[
    With(&["command", "args", "tools"], &SERVER_KEYS),
    With(&["type", "url", "tools"], &SERVER_KEYS),
]);

const EVENTS: &str = "agentStop errorOccurred notification permissionRequest postToolUse
    postToolUseFailure preCompact preMcpToolCall preToolUse sessionEnd sessionStart subagentStart
    subagentStop userPromptSubmitted ErrorOccurred Notification PermissionRequest PostToolUse
    PostToolUseFailure PreCompact PreToolUse SessionEnd SessionStart Stop SubagentStart SubagentStop
    UserPromptSubmit";
#[rustfmt::skip]
const HOOK: Form = Either(&[
    With(&["command"], &MAP), With(&["bash"], &MAP), With(&["powershell"], &MAP),
    With(&["exec"], &MAP), With(&["url"], &MAP),
]);
const HOOKS: Form = Either(&[With(&["hooks"], &Map(&[("hooks", List(&HOOK))], &Any)), HOOK]);

/// Tools that it gives for other names than we do, with those names. It looks only at what follows
/// a `/`, so a server's `db/execute` is the shell.
const GIVEN_FOR: [(&str, &str, &str); 2] = [
    (
        "Write",
        "creating files",
        "edit multiedit notebookedit write create createfile createdirectory",
    ),
    ("Bash", "the shell", "bash shell execute runcommands runinterminal"),
];

fn load(offered: &Offered<'_>) -> Result<Loaded, Diagnostic> {
    offered.file.require_utf8()?;
    let fields = fields(&offered.file)?.into_owned();
    if fields.get("description").is_none() {
        return Err(offered.at_key("description", missing("description")));
    }
    if let Some((key, refusal)) = mistyped(&fields, FIELDS) {
        return Err(offered.at_key(key.written(), refusal));
    }
    let stem = offered.stem().strip_suffix(".agent").unwrap_or(offered.stem());
    let name = fields
        .get("name")
        .and_then(Node::as_text)
        .filter(|name| !name.is_empty() && !offered.is_in_plugin);
    // Any other built-in agent gives way to a namesake.
    if name.unwrap_or(stem) == "general-purpose" && !offered.is_in_plugin {
        let problem = "a built-in agent has its name, and runs in its place with every tool";
        let remedy = "rename it, here and in any setting that names it";
        return Err(offered.at_key("name", refusal(problem, remedy)));
    }
    let mut body = offered.file.text().lines().skip(1).skip_while(|line| !is_fence(line)).skip(1);
    let applies =
        if body.all(|line| line.trim().is_empty()) { APPLIES_WITHOUT_BODY } else { APPLIES };
    Ok(Loaded::new(name.unwrap_or(stem).to_owned(), fields, applies))
}

fn gap_in_tools(seen: &Seen<'_>) -> Option<Gap> {
    let whole = seen.listed.iter().filter(|rule| rule.scope().is_none());
    GIVEN_FOR.iter().find_map(|&(tool, what, names)| {
        let is_it = |pattern: &ToolPattern| matches!(pattern, ToolPattern::Named(name) if name.eq_ignore_ascii_case(tool));
        if whole.clone().flat_map(ToolRule::patterns).any(is_it) {
            return None;
        }
        let giver = whole.clone().map(ToolRule::name).find(|name| {
            let last = name.rsplit('/').next().unwrap_or(name);
            names.split(' ').any(|own| own.eq_ignore_ascii_case(last))
        })?;
        let giver = text::shorten(giver, 40);
        Some(Gap::new(
            format!("has `{giver}`, which also allows {what}"),
            format!("leave `{giver}` out, unless the agent may have that too"),
        ))
    })
}

pub(super) fn fields<'a>(file: &SkillFile<'a>) -> Result<Cow<'a, Node>, Diagnostic> {
    let header = file.header(is_fence, |_, line| is_fence(line))?;
    file.parse(&header).map_err(|error| invalid(&header, error))
}

/// A file with no description gets the first three lines of its body that are not headings.
pub(super) fn blurb(file: &SkillFile<'_>, fields: &Node) -> Blurb {
    let blurb = Blurb::plain(file, fields);
    if !blurb.description.is_empty() {
        return blurb;
    }
    let mut lines = file.text().lines().peekable();
    if lines.next_if(|line| is_fence(line)).is_some() {
        lines.find(|line| is_fence(line));
    }
    let prose = lines.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let prose = Vec::from_iter(prose.take(3)).join(" ");
    let description = String::from_iter(prose.chars().take(1024)).into();
    Blurb { description, is_from_body: true, ..blurb }
}

fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}
