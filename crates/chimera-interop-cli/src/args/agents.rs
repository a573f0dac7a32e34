//! The options of `agents`.

use clap::Subcommand;

use super::authorize::CallArgs;
use super::shared::{Invoker, PromptArgs};

pub(super) const EXAMPLES: &str = "\
Examples:
  chimera-interop agents --tools Read,Grep,Bash
  chimera-interop agents show reviewer --vocabulary chimera
  chimera-interop agents authorize reviewer Bash --command 'git diff'";

#[derive(Debug, Subcommand)]
pub(crate) enum AgentsCommand {
    /// List the agents with their tools, models and notes (the default)
    List,
    /// Show what one agent got, what it lost and why, and its system prompt
    Show {
        /// The agent's name
        name: String,
        /// Who asks; the model may not use what is manual-only
        #[arg(long, value_enum, default_value = "owner")]
        actor: Invoker,
    },
    /// Show the prompt section that lists the agents
    Prompt(PromptArgs),
    /// Decide one tool call of an agent: allow, ask or deny
    Authorize {
        /// The agent's name
        name: String,
        #[command(flatten)]
        call: CallArgs,
    },
}
