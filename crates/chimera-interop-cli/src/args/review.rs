//! The options of `review` and `approve`, and the examples that they share.

use chimera_interop::model::Digest;
use clap::Args;

use super::hosts;
use super::shared::ActorArg;

pub(super) const EXAMPLES: &str = "\
Examples:
  chimera-interop review                   what is new or changed
  chimera-interop review .                 this folder alone, as in a clone
  chimera-interop review plugin:kit        all that one source asks for
  chimera-interop approve deploy reviewer
  chimera-interop config set policy.review required

A NAME is a definition's, a source's label, or a path.";

#[derive(Debug, Args)]
pub(crate) struct ReviewArgs {
    /// Show only this folder, or this definition, source or file in full
    #[arg(value_name = "PATH|NAME")]
    pub(crate) names: Vec<String>,
    /// Leave nothing out: no summing up, and what is approved too
    #[arg(long)]
    pub(crate) full: bool,
    /// Show credentials whole, and not just their first four characters
    #[arg(long)]
    pub(crate) show_secrets: bool,
}

#[derive(Debug, Args)]
pub(crate) struct ApproveArgs {
    /// A definition, a source or a path
    #[arg(value_name = "NAME", required_unless_present = "pending")]
    pub(crate) names: Vec<String>,
    /// Approve all that is new or changed
    #[arg(long, conflicts_with = "names")]
    pending: bool,
    /// Approve only this content, and nothing if it has changed; repeatable
    #[arg(long, value_name = "sha256:…", value_delimiter = ',')]
    pub(crate) digest: Vec<Digest>,
    /// Who asks; only the owner may
    #[arg(long, value_enum, default_value = "owner", help_heading = hosts::OPTIONS)]
    pub(crate) actor: ActorArg,
}
