//! The options that several commands have.

use chimera_interop::Actor;
use clap::{Args, ValueEnum};

/// Who activates a skill or starts an agent.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum Invoker {
    #[default]
    Owner,
    Model,
}

#[derive(Debug, Default, Args)]
pub(crate) struct ListArgs {
    /// Only those that match one: a part of a name, a whole name with `*`, or a source
    #[arg(value_name = "PATTERN")]
    pub(crate) patterns: Vec<String>,
    /// Give each one as `show` does
    #[arg(long)]
    pub(crate) full: bool,
}

#[derive(Debug, Args)]
pub(crate) struct PromptArgs {
    /// The markup
    #[arg(long, value_enum, default_value = "markdown")]
    pub(crate) format: FormatArg,
    /// The most characters that the section may have
    #[arg(long, value_name = "CHARS")]
    pub(crate) budget: Option<usize>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum FormatArg {
    Markdown,
    Xml,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum ActorArg {
    Owner,
    Bridge,
}

impl From<ActorArg> for Actor {
    fn from(actor: ActorArg) -> Actor {
        match actor {
            ActorArg::Owner => Actor::Owner,
            ActorArg::Bridge => Actor::Bridge,
        }
    }
}
