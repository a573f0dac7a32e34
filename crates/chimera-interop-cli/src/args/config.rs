//! The options of `config`.

use clap::{Args, Subcommand};

use super::hosts;
use super::shared::ActorArg;

pub(super) const EXAMPLES: &str = "\
Examples:
  chimera-interop config set agents.harnesses codex,copilot
  chimera-interop config set skills.disabled deploy --add
  chimera-interop config unset policy.reach";

#[derive(Debug, Subcommand)]
pub(crate) enum ConfigCommand {
    /// Show each setting, and the layer that set it (the default)
    Show,
    /// Change one setting in config.toml
    Set {
        #[command(flatten)]
        target: SettingArgs,
        /// The new value; separate the items of a list with commas
        #[arg(allow_negative_numbers = true)]
        value: String,
        /// Add to a list instead of replacing it
        #[arg(long)]
        add: bool,
    },
    /// Remove one setting from config.toml
    Unset(SettingArgs),
    /// Switch on every source of every harness in config.toml, as --all does for one run
    EnableAll {
        /// Who asks; only the owner may
        #[arg(long, value_enum, default_value = "owner", help_heading = hosts::OPTIONS)]
        actor: ActorArg,
    },
}

#[derive(Debug, Args)]
pub(crate) struct SettingArgs {
    /// The setting, such as skills.scan-foreign, or its variable
    pub(crate) key: String,
    /// Who asks; a bridge may only add names to the two `disabled` lists
    #[arg(long, value_enum, default_value = "owner", help_heading = hosts::OPTIONS)]
    pub(crate) actor: ActorArg,
}
