//! The options of `skills`.

use chimera_interop::Utf8PathBuf;
use chimera_interop::model::Effort;
use chimera_interop::model::limits::SEARCH_RESULTS;
use clap::{ArgGroup, Args, Subcommand};

use super::hosts;
use super::shared::{Invoker, ListArgs, PromptArgs};

pub(super) const EXAMPLES: &str = "\
Examples:
  chimera-interop skills --all
  chimera-interop skills list --all pdf ~/.codex/skills
  chimera-interop skills search fill in a PDF form
  chimera-interop skills show run-tests parser
  chimera-interop skills prompt --format xml --budget 8000";

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub(crate) enum SkillsCommand {
    /// List the skills that are loaded (the default)
    List(SkillListArgs),
    /// Find the skills that best match a task, a few words or a part of a name
    Search {
        /// What to look for; put `--` before it if it starts with a dash
        #[arg(required = true)]
        query: Vec<String>,
        /// The most skills to show
        #[arg(long, value_name = "N", default_value_t = SEARCH_RESULTS, value_parser = limit)]
        limit: usize,
    },
    /// Show a skill as the model gets it when it is activated
    Show(ShowArgs),
    /// Print one of a skill's files
    Read {
        /// The skill's name
        name: String,
        /// The file, from the skill's folder
        path: Utf8PathBuf,
        /// Who asks; the model may not read hidden files, or those of a manual-only skill
        #[arg(long, value_enum, default_value = "owner", help_heading = hosts::OPTIONS)]
        actor: Invoker,
    },
    /// Show the prompt section that lists the skills
    Prompt {
        #[command(flatten)]
        section: PromptArgs,
        /// The task at hand; under a budget, its best matches keep their descriptions
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        query: Option<String>,
    },
}

#[derive(Debug, Default, Args)]
#[command(group = ArgGroup::new("activating").args(["actor", "session_id", "effort"]).multiple(true).requires("full"))]
pub(crate) struct SkillListArgs {
    #[command(flatten)]
    pub(crate) list: ListArgs,
    #[command(flatten)]
    pub(crate) activation: ActivationArgs,
}

#[derive(Debug, Args)]
pub(crate) struct ShowArgs {
    /// The skill's name
    pub(crate) name: String,
    /// Its arguments; put `--` before any that start with a dash
    #[arg(value_name = "ARG")]
    pub(crate) arguments: Vec<String>,
    #[command(flatten)]
    pub(crate) activation: ActivationArgs,
}

#[derive(Debug, Default, Args)]
pub(crate) struct ActivationArgs {
    /// Who asks; the model may not use what is manual-only
    #[arg(long, value_enum, default_value = "owner", help_heading = hosts::OPTIONS)]
    pub(crate) actor: Invoker,
    /// The value of `${CLAUDE_SESSION_ID}`
    #[arg(long, value_name = "ID", help_heading = hosts::OPTIONS)]
    pub(crate) session_id: Option<String>,
    /// The value of `${CLAUDE_EFFORT}`: low, medium, high, xhigh or max
    #[arg(long, value_name = "LEVEL", help_heading = hosts::OPTIONS)]
    pub(crate) effort: Option<Effort>,
}

fn limit(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&limit| limit > 0).ok_or("give a whole number, 1 or more")
}
