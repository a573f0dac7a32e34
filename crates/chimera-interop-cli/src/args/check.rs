//! The options of `check`.

use chimera_interop::audit::Exclusion;
use chimera_interop::{Code, Dialect, Harness, Utf8PathBuf};
use chimera_model::text;
use clap::{Args, ValueEnum};

pub(super) const EXAMPLES: &str = "\
Examples:
  chimera-interop check                    all that is loaded here
  chimera-interop check .claude/agents/reviewer.md
  chimera-interop check --strict my-skill  before you publish it
  chimera-interop check . --deny-warnings --exclude tests --format github";

#[derive(Debug, Args)]
pub(crate) struct CheckArgs {
    /// A file, a skill, a folder of definitions, a plugin or a repository
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<Utf8PathBuf>,
    /// Apply the Agent Skills specification too, and fail on warnings
    #[arg(long)]
    pub(crate) strict: bool,
    /// Fail on warnings, without the specification's rules
    #[arg(long)]
    pub(crate) deny_warnings: bool,
    /// Leave out the problems that have this code; repeatable
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = code)]
    pub(crate) allow: Vec<Code>,
    /// Leave out the paths that this line of a .gitignore would; repeatable
    #[arg(long, value_name = "GLOB")]
    pub(crate) exclude: Vec<Exclusion>,
    /// Whose the given agents and commands are, such as claude or copilot
    #[arg(long, value_name = "NAME", value_parser = Dialect::named, requires = "paths")]
    pub(crate) dialect: Option<&'static Dialect>,
    /// Fail on each skill that one of these would drop, such as codex,gemini
    #[arg(long = "for", value_name = "HARNESS,…", value_delimiter = ',')]
    pub(crate) harnesses: Vec<Harness>,
    /// How to print the problems
    #[arg(long, value_enum, default_value = "text", conflicts_with = "json")]
    pub(crate) format: ReportFormat,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum ReportFormat {
    Text,
    Github,
}

fn code(name: &str) -> Result<Code, String> {
    let name = name.trim().to_ascii_lowercase().replace('_', "-");
    let found = Code::ALL.iter().copied().find(|code| code.as_str() == name);
    found.ok_or_else(|| {
        match text::near(&name, Code::ALL.iter().map(|code| code.as_str())).first() {
            Some(nearest) => format!("there is no such code; did you mean `{nearest}`?"),
            None => "there is no such code; a report shows each in brackets".to_owned(),
        }
    })
}
