//! An agent's system prompt.

use chimera_policy::Grant;

use crate::fence;

/// Builds an agent's system prompt.
///
/// The owner's body stands as written. A repository's or plugin's is fenced as
/// untrusted project data.
#[derive(Clone, Debug)]
pub struct SystemPrompt<'a> {
    grant: &'a Grant,
}

impl<'a> SystemPrompt<'a> {
    /// The prompt of the agent that holds `grant`.
    pub fn new(grant: &'a Grant) -> SystemPrompt<'a> {
        SystemPrompt { grant }
    }

    /// The prompt. The session's main agent has none.
    pub fn render(&self) -> String {
        let Some(agent) = self.grant.agent() else { return String::new() };
        fence::unless_owners(agent.origin(), agent.body())
            .unwrap_or_else(|| agent.body().to_owned())
    }
}
