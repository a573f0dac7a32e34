//! Codex holds an agent to the schema of its `config.toml`, and then applies only a few keys.

use chimera_model::{Diagnostic, Location, Node};

use super::switches::switched_by;
use crate::loaders::agent::{AgentLoader, Applied, Gap, Loaded, Offered};
use crate::loaders::form::Form::{Any, Bool, Either, List, Map, Matching, Word};
use crate::loaders::form::{Field, Form, missing, mistyped};
use crate::loaders::refusal;
use crate::syntax::toml;

pub(super) const AGENTS: AgentLoader = AgentLoader { load, how_to_restrict: HOW_TO_RESTRICT };

const HOW_TO_RESTRICT: &str = "set that limit for the whole session, in `config.toml`";

const APPLIES: &[Applied] = &[("features", gap_in_features), ("skills", |_| None)];

const FILLED: Form = Matching(|text| !text.trim().is_empty(), "some text");
const TABLE: Form = Map(&[], &Any);

#[rustfmt::skip]
const FIELDS: &[Field] = &[
    ("name", FILLED, "write it as text in quotes"),
    ("description", FILLED, "write it as text in quotes"),
    ("developer_instructions", FILLED, "write it as text in quotes"),
    ("nickname_candidates", List(&FILLED), "list at least one name"),
    ("sandbox_mode", Word(&["read-only", "workspace-write", "danger-full-access"]), "write `\"read-only\"`"),
    ("tools", TABLE, "an agent has no list of tools here, so limit the whole session before you remove it"),
    ("features", Map(&[], &Either(&[Bool, TABLE])), "write `false` to switch a feature off"),
];

fn load(offered: &Offered<'_>) -> Result<Loaded, Diagnostic> {
    offered.file.require_not_utf16()?;
    let text = offered.file.text();
    let at = |span, refusal: Diagnostic| {
        refusal.with_location(Location::new(text, span).with_credentials_masked())
    };
    if chimera_fs::is_too_dense(text) {
        return Err(refusal("it is too complex to judge", "remove keys that restrict nothing"));
    }
    let fields = toml::parse(text).map_err(|error| {
        at(error.span, refusal(format!("it is not valid TOML: {}", error.cause), "mend that line"))
    })?;
    if let Some((key, refusal)) = mistyped(&fields, FIELDS) {
        return Err(at(key.span(), refusal));
    }
    let required = ["name", "description", "developer_instructions"];
    if let Some(key) = required.iter().find(|key| fields.get(key).is_none()) {
        return Err(at(0..0, missing(key)));
    }
    let name = fields.get("name").map(Node::written).unwrap_or_default().trim().to_owned();
    Ok(Loaded { name, fields, applies: APPLIES })
}

/// Of the features that stand for a tool, an agent can switch off only the shell.
fn gap_in_features(features: &Node) -> Option<Gap> {
    let (key, _) = features.fields().find(|&(key, value)| {
        key != "shell_tool" && switched_by(None, key).is_some() && value.as_bool() != Some(true)
    })?;
    Some(Gap::at(key, "switch it off in `config.toml`, for the whole session"))
}
