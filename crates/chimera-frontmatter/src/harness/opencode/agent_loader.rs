//! What OpenCode makes of an agent. A value of the wrong type stops the whole program.

use chimera_model::{Code, Diagnostic, Location, Node};

use super::tables::Table;
use super::{loader, rules, tools};
use crate::loaders::agent::{AgentLoader, Applied, Gap, Loaded, Offered};
use crate::loaders::form::Form::{Bool, Count, Either, Map, Matching, Null, Number, Text, Word};
use crate::loaders::form::{Field, Form, MAP, QUOTE, mistyped};
use crate::loaders::refusal;

pub(super) const AGENTS: AgentLoader = AgentLoader {
    load,
    how_to_restrict: "keep it, and say the same under `permission`, as with `bash: deny`; \
        in the settings, only the table `agent` takes that",
};

const APPLIES: &[Applied] = &[
    ("permission", |seen| gap_in_names(seen.value, &[])),
    ("tools", |seen| gap_in_names(seen.value, &["write", "patch"])),
    MODE,
    HIDDEN,
];
const MODE: Applied = ("mode", |_| None);
const HIDDEN: Applied = ("hidden", |_| None);

const ACTION: Form = Word(&["allow", "ask", "deny"]);

/// The permissions that take no patterns.
const WHOLE: &[(&str, Form)] = &[("todowrite question webfetch websearch doom_loop", ACTION)];

const BARE: &str = "write it with no quotes";

#[rustfmt::skip]
const FIELDS: &[Field] = &[
    ("name", Either(&[Null, Text]), QUOTE),
    ("description model variant", Text, QUOTE),
    ("temperature top_p", Number, BARE),
    ("steps maxSteps", Count, BARE),
    ("mode", Word(&["subagent", "primary", "all"]), "write one of those"),
    ("hidden", Bool, "write `true` to hide it"),
    ("disable", Bool, "write `true` to keep it off"),
    ("options", MAP, "write it as a map"),
    ("color", Matching(is_color, "a colour such as `\"#3366ff\"`, or a theme's such as `accent`"),
        "write one of those in quotes, or remove it"),
    ("tools", Map(&[], &Bool),
        "in its place, set each tool that the agent may not use to `deny` under `permission`"),
    ("permission", Either(&[ACTION, Map(WHOLE, &Either(&[ACTION, Map(&[], &ACTION)]))]),
        "give each tool one action, and `deny` where in doubt"),
];

/// In the settings, version 2's list of rules is an error. In a file it is passed over.
const ENTRY: &[Field] = &[(
    "permissions",
    Form::Known,
    "say the same under `permission`, in an entry of the table `agent`",
)];

/// All that it reads of an entry in version 2's table. A wrong type there drops only that entry.
#[rustfmt::skip]
const VERSION_2: &[Field] = &[
    ("description system", Text, QUOTE),
    ("model", Either(&[Matching(|model| model.contains('/'), "like `provider/model`"), MAP]), "name its provider"),
    ("mode", Word(&["subagent", "primary", "all"]), "write one of those"),
    ("hidden disabled", Bool, "write `true`, with no quotes"),
    ("color", Matching(is_hex_color, "a colour such as `#3366ff`"), "write one, or remove it"),
    ("steps", Count, BARE),
];

/// OpenCode keeps its agents in a JavaScript object, and takes what that inherits for one of them.
#[rustfmt::skip]
pub const NAMES_THAT_STOP_OPENCODE: [&str; 7] = [
    "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString",
    "toString", "valueOf",
];

fn load(offered: &Offered<'_>) -> Result<Loaded, Diagnostic> {
    let (fields, loss) = loader::agent_fields(&offered.file)?;
    if let Some((key, refusal)) = mistyped(&fields, FIELDS) {
        return Err(offered.at_key(key.written(), stops(&refusal)));
    }
    let path = Vec::from_iter(offered.path.with_extension("").iter().map(str::to_owned)).join("/");
    let name = fields.get("name").map_or(path, |name| name.as_text().unwrap_or("null").to_owned());
    unless_off("disable", Loaded { loss, ..Loaded::new(name, fields, APPLIES) })
}

/// Loads the entry `name` of a `table` of the settings. The spans of its `fields` index `text`.
pub(crate) fn load_entry(
    table: &Table,
    name: &str,
    fields: Node,
    text: &str,
) -> Result<Loaded, Diagnostic> {
    if fields.as_map().is_none() {
        return Err(stops(&refusal(
            "it is not a JSON object",
            "write its keys between `{` and `}`",
        )));
    }
    let at =
        |key: &Node, refusal: Diagnostic| refusal.with_location(Location::new(text, key.span()));
    if let Some((key, refusal)) = mistyped(&fields, ENTRY) {
        return Err(at(key, stops(&refusal)));
    }
    let name = name.to_owned();
    if table.key == "agents" {
        return match mistyped(&fields, VERSION_2) {
            Some((key, refusal)) => Err(at(key, refusal)),
            None => unless_off("disabled", Loaded::new(name, fields, &[MODE, HIDDEN])),
        };
    }
    let prompt = [("prompt", Text, "write it as one string")];
    if let Some((key, refusal)) = mistyped(&fields, FIELDS).or_else(|| mistyped(&fields, &prompt)) {
        return Err(at(key, stops(&refusal)));
    }
    unless_off("disable", Loaded::new(name, fields, APPLIES))
}

fn unless_off(switch: &str, agent: Loaded) -> Result<Loaded, Diagnostic> {
    if agent.fields.get(switch).and_then(Node::as_bool) == Some(true) {
        return Err(Diagnostic::new(Code::NotASubagent, format!("it has `{switch}: true`")));
    }
    if NAMES_THAT_STOP_OPENCODE.contains(&agent.name.as_str()) {
        return Err(stops(&refusal(
            "its name is one that every JavaScript object has",
            "rename it",
        )));
    }
    Ok(agent)
}

/// `refusal` as a reason that the program does not start.
fn stops(refusal: &Diagnostic) -> Diagnostic {
    let stops = Diagnostic::new(Code::HarnessBreaks, refusal.problem());
    stops.with_remedy(refusal.remedy().unwrap_or_default())
}

fn is_color(color: &str) -> bool {
    let of_theme = ["primary", "secondary", "accent", "success", "warning", "error", "info"];
    is_hex_color(color) || of_theme.contains(&color)
}

fn is_hex_color(color: &str) -> bool {
    color
        .strip_prefix('#')
        .is_some_and(|digits| digits.len() == 6 && digits.bytes().all(|c| c.is_ascii_hexdigit()))
}

/// The first denial that the permission which it stands for does not end up with.
///
/// Names are exact, but for `aliases` of `edit`. Of those for one permission, the last wins.
fn gap_in_names(map: &Node, aliases: &[&str]) -> Option<Gap> {
    let last = |is_it: &dyn Fn(&str) -> bool| Some(map.fields().rfind(|(name, _)| is_it(name))?.1);
    let denies = |value: &Node| value.as_text() == Some("deny") || value.as_bool() == Some(false);
    map.fields().filter(|(_, value)| !rules::allows_all(value)).find_map(|(written, value)| {
        let own = tools::own_name(written)?;
        let counts = |name: &str| name == own || (own == "edit" && aliases.contains(&name));
        let applied = last(&counts).or_else(|| last(&|name| name == "*"));
        let holds = applied
            .is_some_and(|applied| denies(applied) || applied.to_value() == value.to_value());
        (!holds).then(|| {
            Gap::at(written, format!("say it for `{own}`, and allow that under no other name"))
        })
    })
}
