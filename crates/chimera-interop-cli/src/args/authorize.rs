//! The options that describe a session and one call in it.

use chimera_interop::Vocabulary;
use clap::Args;

use super::hosts;

pub(super) const EXAMPLES: &str = "\
Examples:
  chimera-interop authorize Write --path src/main.rs --ledger ~/chat.json
  chimera-interop authorize sh --command 'git push' --tools Read,sh=run:Bash";

#[derive(Debug, Args)]
#[command(next_display_order = 100)]
pub(crate) struct SessionArgs {
    /// The session's tools; describe your own as NAME=KIND[:TOOL], such as sh=run:Bash [default:
    /// Read, Glob, Grep, Edit, Write, NotebookEdit, Bash, WebFetch, WebSearch, TodoWrite, Skill, Agent]
    #[arg(long, global = true, value_name = "A,B,…", value_delimiter = ',', help_heading = hosts::OPTIONS)]
    pub(crate) tools: Option<Vec<String>>,
    /// Whose names the tools have: claude or chimera
    #[arg(long, global = true, value_name = "NAME", default_value = "claude", help_heading = hosts::OPTIONS)]
    pub(crate) vocabulary: Vocabulary,
}

#[derive(Debug, Args)]
pub(crate) struct CallArgs {
    /// The tool that it calls
    pub(crate) tool: String,
    /// A path that the call touches, from the project folder; repeatable
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    pub(crate) path: Vec<String>,
    /// A shell command that it runs; repeatable
    #[arg(long, value_name = "C", allow_hyphen_values = true)]
    pub(crate) command: Vec<String>,
    /// A URL that it fetches; repeatable
    #[arg(long, value_name = "U")]
    pub(crate) url: Vec<String>,
    /// An agent that it starts; repeatable
    #[arg(long, value_name = "A")]
    pub(crate) agent: Vec<String>,
    /// A skill that it activates; repeatable
    #[arg(long, value_name = "S")]
    pub(crate) skill: Vec<String>,
}
