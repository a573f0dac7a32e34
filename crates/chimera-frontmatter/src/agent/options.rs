//! The fields of an agent that do not restrict it. A bad one is ignored, never fatal.

use chimera_model::{Agent, Name};

use crate::dialect::AgentFile;

/// What a file may ask for but cannot have.
const NEVER_HONOURED: [(&str, &str); 3] = [
    ("hooks", "a file cannot run a hook"),
    ("mcpServers", "a file cannot mount an MCP server"),
    ("provider", "a file cannot pick a provider"),
];

pub(super) fn apply(mut agent: Agent, file: &mut AgentFile<'_, '_>) -> Agent {
    agent = file.ignore_keys(agent, &NEVER_HONOURED);
    if let Some(model) = file.header.take_text("model", file.report) {
        agent = agent.with_model(model.trim());
    }
    agent = file.option(agent, "effort", Agent::with_effort);
    agent = file.option(agent, "maxTurns", Agent::with_max_turns);
    agent = file.option(agent, "memory", Agent::with_memory);
    agent = file.option(agent, "isolation", Agent::with_isolation);
    // Every harness has its own colours, so another one stays among the extra fields.
    let color = file.header.entries.iter().find(|entry| entry.is("color"));
    if let Some(color) = color.and_then(|entry| entry.value.as_str()?.parse().ok()) {
        file.header.take("color");
        agent = agent.with_color(color);
    }
    if file.is_on("background") {
        agent = agent.with_background();
    }
    if let Some(entry) = file.header.take("skills") {
        match entry.names(file.report) {
            Some(names) => agent = agent.with_skills(names.into_iter().map(Name::from).collect()),
            None => {
                entry.report_invalid(file.report, "a list of skill names", "nothing is preloaded")
            }
        }
    }
    agent
}
