//! JSON Schemas for the host's Skill and search tools.

use std::fmt;

use chimera_model::limits::{MOST_SEARCH_RESULTS, SEARCH_RESULTS};
use chimera_model::{Invocation, Skill};
use serde::Serialize;
use serde_json::{Value, json};

use crate::defuse;

/// The JSON Schema of a tool's input, with the names that the model may use as an enum.
///
/// Serialize it into a request, or display it as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct ToolSchema(Value);

impl ToolSchema {
    /// `{"skill": NAME, "arguments": TEXT}`, or `None` if the model may activate no skill.
    pub fn for_skills<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> Option<ToolSchema> {
        let offered =
            skills.into_iter().filter(|skill| skill.invocation() != Invocation::ManualOnly);
        let mut names: Vec<&str> = offered.map(|skill| skill.name().as_str()).collect();
        // A schema is prompt text too, so a name that would need defusing is left out.
        names.retain(|name| defuse::inline(name) == *name);
        if names.is_empty() {
            return None;
        }
        Some(ToolSchema(json!({
            "type": "object",
            "properties": {
                "skill": { "type": "string", "enum": names, "description": "The skill to activate" },
                "arguments": { "type": "string", "description": "Arguments for the skill, if any" },
            },
            "required": ["skill"],
            "additionalProperties": false,
        })))
    }

    /// `{"query": TEXT, "limit": NUMBER}`, for a tool that searches the skills.
    pub fn for_search() -> ToolSchema {
        ToolSchema(json!({
            "type": "object",
            "properties": {
                "query": {
                    "type": "string",
                    "description": "The task in full, a few keywords, or a part of a skill's name",
                },
                "limit": {
                    "type": "integer",
                    "minimum": 1,
                    "maximum": MOST_SEARCH_RESULTS,
                    "default": SEARCH_RESULTS,
                    "description": "The most skills to return",
                },
            },
            "required": ["query"],
            "additionalProperties": false,
        }))
    }
}

impl fmt::Display for ToolSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
