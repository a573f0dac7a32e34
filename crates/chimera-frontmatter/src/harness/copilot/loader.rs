//! What Copilot CLI makes of an agent's header.

use std::borrow::Cow;

use chimera_model::{Diagnostic, Node};

use crate::loaders::agent::{AgentLoader, Applied, Gap, Loaded, Offered};
use crate::loaders::form::Form::{Bool, Either, List, Null, Text};
use crate::loaders::form::{Field, QUOTE, missing, mistyped};
use crate::loaders::{SkillFile, invalid};

pub(super) const AGENTS: AgentLoader = AgentLoader {
    load,
    how_to_restrict: "keep it, and list in `tools` only what the agent may use",
};

const APPLIES: &[Applied] = &[
    ("tools", |_| None),
    ("disable-model-invocation", |value| Gap::unless_bool(value, true)),
    ("infer", |value| Gap::unless_bool(value, false)),
    ("user-invocable", |value| Gap::unless_bool(value, false)),
    ("mcp-servers", |servers| Gap::in_servers(servers, &["tools"], "list the server's `tools`")),
];

#[rustfmt::skip]
const FIELDS: &[Field] = &[
    ("name", Text, QUOTE),
    ("description", Text, QUOTE),
    ("tools", Either(&[Null, Text, List(&Text)]), "list only the tools that it may use, or write `[]` for none"),
    ("disable-model-invocation", Bool, "write `true` to keep it from the model"),
];

fn load(offered: &Offered<'_>) -> Result<Loaded, Diagnostic> {
    offered.file.require_not_utf16()?;
    let fields: Node = fields(&offered.file)?.into_owned();
    if fields.get("description").is_none() {
        return Err(offered.at_key("description", missing("description")));
    }
    if let Some((key, refusal)) = mistyped(&fields, FIELDS) {
        return Err(offered.at_key(key.written(), refusal));
    }
    let name = offered.stem().strip_suffix(".agent").unwrap_or(offered.stem()).to_owned();
    Ok(Loaded { name, fields, applies: APPLIES })
}

pub(super) fn fields<'a>(file: &SkillFile<'a>) -> Result<Cow<'a, Node>, Diagnostic> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let header = file.header(is_fence, |_, line| is_fence(line))?;
    file.parse(&header).map_err(|error| invalid(&header, error))
}
