//! The options of `agents`.

use chimera_interop::{Harness, Utf8PathBuf, Vocabulary};
use clap::{Args, Subcommand};

use super::authorize::CallArgs;
use super::hosts;
use super::shared::{ActorArg, Invoker, ListArgs, PromptArgs};

pub(super) const EXAMPLES: &str = "\
Examples:
  chimera-interop agents --all
  chimera-interop agents list review plugin:kit
  chimera-interop agents show reviewer
  chimera-interop agents authorize reviewer Bash --command 'git diff'
  chimera-interop agents export --to opencode";

const EXPORT_EXAMPLES: &str = "\
Examples:
  chimera-interop agents export --to opencode --dry-run
  chimera-interop agents export --to gemini reviewer planner
  chimera-interop agents export --to copilot --check";

#[derive(Debug, Subcommand)]
pub(crate) enum AgentsCommand {
    /// List the agents that are loaded (the default)
    List(AgentListArgs),
    /// Show what one agent got, what it lost and why, and its system prompt
    Show {
        /// The agent's name
        name: String,
        /// Who asks; the model may not use what is manual-only
        #[arg(long, value_enum, default_value = "owner", help_heading = hosts::OPTIONS)]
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
    /// Write the agents in another harness's format, with no more than they have here
    ///
    /// A repository's agents go to that repository, and yours and your plugins' to your home. Only
    /// files that an export wrote, and that nobody has edited, are replaced or removed. The exit
    /// status is 1 if an agent is refused.
    #[command(after_help = EXPORT_EXAMPLES)]
    Export(ExportArgs),
}

#[derive(Debug, Default, Args)]
pub(crate) struct AgentListArgs {
    #[command(flatten)]
    pub(crate) list: ListArgs,
    /// Who asks; the model may not use what is manual-only
    #[arg(long, value_enum, default_value = "owner", requires = "full", help_heading = hosts::OPTIONS)]
    pub(crate) actor: Invoker,
}

#[derive(Debug, Args)]
pub(crate) struct ExportArgs {
    /// The harness: claude, codex, gemini, opencode, copilot or cursor
    #[arg(long, value_name = "HARNESS")]
    pub(crate) to: Harness,
    /// Only these agents [default: all that are loaded]
    #[arg(value_name = "NAME")]
    pub(crate) names: Vec<String>,
    /// Write every agent into this folder, in place of the harness's own
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<Utf8PathBuf>,
    /// Say what would change, and write nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Write nothing, and fail if a run would change anything
    #[arg(long)]
    pub(crate) check: bool,
    /// Also write the agents that the harness cannot restrict as their authors did
    #[arg(long)]
    pub(crate) allow_wider: bool,
    /// Who asks; only the owner may write
    #[arg(long, value_enum, default_value = "owner", help_heading = hosts::OPTIONS)]
    pub(crate) actor: ActorArg,
    // These stand in for the options of `agents`, which would otherwise be in the help of an export.
    #[arg(long, hide = true, value_delimiter = ',')]
    tools: Option<Vec<String>>,
    #[arg(long, hide = true)]
    vocabulary: Option<Vocabulary>,
}
