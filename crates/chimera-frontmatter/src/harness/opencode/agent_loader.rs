//! What OpenCode makes of an agent. A value of the wrong type stops the whole program.

use chimera_model::{Code, Diagnostic, Location, Node};

use super::tables::Table;
use super::{loader, rules, tools};
use crate::loaders::agent::{AgentLoader, Applied, Gap, Loaded, Offered};
use crate::loaders::form::Form::{Any, Bool, Count, Either, Map, Matching, Number, Text, Word};
use crate::loaders::form::{Field, Form, QUOTE, mistyped};
use crate::loaders::{no_header, refusal};

pub(super) const AGENTS: AgentLoader = AgentLoader {
    load,
    how_to_restrict: "keep it, and say the same under `permission`, as with `bash: deny`",
};

const APPLIES: &[Applied] = &[
    ("permission", |map| gap_in_names(map, &[])),
    ("tools", |map| gap_in_names(map, &["write", "patch"])),
    ("mode", |_| None),
    ("hidden", |_| None),
];

const ACTION: Form = Word(&["allow", "ask", "deny"]);

/// The permissions that take no patterns.
#[rustfmt::skip]
const WHOLE: &[(&str, Form)] = &[
    ("todowrite", ACTION), ("question", ACTION), ("webfetch", ACTION), ("websearch", ACTION),
    ("doom_loop", ACTION),
];

const BARE: &str = "write it with no quotes";
const MODE: Field = ("mode", Word(&["subagent", "primary", "all"]), "write one of those");

#[rustfmt::skip]
const FIELDS: &[Field] = &[
    ("description", Text, QUOTE),
    ("model", Text, QUOTE),
    ("variant", Text, QUOTE),
    ("temperature", Number, BARE),
    ("top_p", Number, BARE),
    ("steps", Count, BARE),
    ("maxSteps", Count, BARE),
    MODE,
    ("hidden", Bool, "write `true` to hide it"),
    ("disable", Bool, "write `true` to keep it off"),
    ("options", Map(&[], &Any), "write it as a map"),
    ("color", Matching(is_color, "a colour such as `\"#3366ff\"`, or a theme's such as `accent`"),
        "write one of those in quotes, or remove it"),
    ("tools", Map(&[], &Bool),
        "in its place, set each tool that the agent may not use to `deny` under `permission`"),
    ("permission", Either(&[ACTION, Map(WHOLE, &Either(&[ACTION, Map(&[], &ACTION)]))]),
        "give each tool one action, and `deny` where in doubt"),
];

fn load(offered: &Offered<'_>) -> Result<Loaded, Diagnostic> {
    let is_readable = offered.file.require_not_utf16().is_ok();
    let fields = match loader::skill_fields(&offered.file) {
        Ok(fields) if is_readable => fields.into_owned(),
        Err(refusal) if is_readable && refusal != no_header() => return Err(refusal),
        // All of the file is then the prompt.
        _ => Node::default(),
    };
    if let Some((key, refusal)) = mistyped(&fields, FIELDS) {
        return Err(offered.at_key(key.written(), stops(&refusal)));
    }
    let path = Vec::from_iter(offered.path.with_extension("").iter().map(str::to_owned)).join("/");
    let name = fields.get("name").and_then(Node::as_str).map_or(path, str::to_owned);
    unless_off(name, fields)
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
    let prompt = [(table.body, Text, "write it as one string")];
    if let Some((key, refusal)) = mistyped(&fields, FIELDS).or_else(|| mistyped(&fields, &prompt)) {
        return Err(stops(&refusal).with_location(Location::new(text, key.span())));
    }
    unless_off(name.to_owned(), fields)
}

fn unless_off(name: String, fields: Node) -> Result<Loaded, Diagnostic> {
    if fields.get("disable").and_then(Node::as_bool) == Some(true) {
        return Err(Diagnostic::new(Code::NotASubagent, "it has `disable: true`"));
    }
    Ok(Loaded { name, fields, applies: APPLIES })
}

/// `refusal` as a reason that the program does not start.
fn stops(refusal: &Diagnostic) -> Diagnostic {
    let stops = Diagnostic::new(Code::HarnessBreaks, refusal.problem());
    stops.with_remedy(refusal.remedy().unwrap_or_default())
}

fn is_color(color: &str) -> bool {
    let is_hex = |digits: &str| digits.len() == 6 && digits.bytes().all(|c| c.is_ascii_hexdigit());
    color.strip_prefix('#').is_some_and(is_hex)
        || ["primary", "secondary", "accent", "success", "warning", "error", "info"]
            .contains(&color)
}

/// The first denial under a name that only we take for a permission's. `aliases` count as `edit`.
fn gap_in_names(map: &Node, aliases: &[&str]) -> Option<Gap> {
    map.fields().find_map(|(written, value)| {
        let own = tools::own_name(written)?;
        let is_covered = map.get(own).is_some_and(|same| same.to_value() == value.to_value());
        let is_applied = written == own || aliases.contains(&written) || is_covered;
        (!is_applied && !rules::allows_all(value))
            .then(|| Gap::at(written, format!("say the same for `{own}`")))
    })
}
