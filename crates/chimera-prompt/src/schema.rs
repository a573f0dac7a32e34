//! JSON Schemas for the host's Skill, Agent and search tools.

use std::fmt;

use chimera_model::limits::{MOST_SEARCH_RESULTS, SEARCH_RESULTS};
use chimera_model::{Agent, Invocation, Name, Skill};
use serde::Serialize;
use serde_json::{Value, json};

use crate::defuse;

/// The JSON Schema of a tool's input, with the names that the model may use as an enum.
///
/// Serialize it into a request, or display it as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct ToolSchema(Value);

/// A schema is prompt text too, so a name that would need defusing is left out.
fn names<'a>(all: impl Iterator<Item = (&'a Name, Invocation)>) -> Option<Vec<&'a str>> {
    let offered = all
        .filter(|(_, invocation)| *invocation != Invocation::ManualOnly)
        .map(|(name, _)| name.as_str());
    let names: Vec<&str> = offered.filter(|name| defuse::inline(name) == *name).collect();
    (!names.is_empty()).then_some(names)
}

impl ToolSchema {
    /// `{"skill": NAME, "arguments": TEXT}`, or `None` if the model may activate no skill.
    pub fn for_skills<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> Option<ToolSchema> {
        let names = names(skills.into_iter().map(|skill| (skill.name(), skill.invocation())))?;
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

    /// `{"agent": NAME, "prompt": TEXT}`, or `None` if the model may start no agent.
    pub fn for_agents<'a>(agents: impl IntoIterator<Item = &'a Agent>) -> Option<ToolSchema> {
        let names = names(agents.into_iter().map(|agent| (agent.name(), agent.invocation())))?;
        Some(ToolSchema(json!({
            "type": "object",
            "properties": {
                "agent": { "type": "string", "enum": names, "description": "The agent to start" },
                "prompt": { "type": "string", "description": "The whole task: the agent sees nothing else" },
            },
            "required": ["agent", "prompt"],
            "additionalProperties": false,
        })))
    }
}

impl fmt::Display for ToolSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
