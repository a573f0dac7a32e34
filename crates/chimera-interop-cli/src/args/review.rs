//! The options of `approve`, and the examples that it shares with `review`.

use chimera_interop::model::Digest;
use clap::Args;

use super::shared::ActorArg;

pub(super) const EXAMPLES: &str = "\
Examples:
  chimera-interop review                   what is new or changed
  chimera-interop review plugin:kit        all that one source asks for
  chimera-interop approve deploy reviewer
  chimera-interop config set policy.review required

A NAME is a definition's, a source's label, or a path with a `/` in it.";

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
    #[arg(long, value_enum, default_value = "owner")]
    pub(crate) actor: ActorArg,
}
