//! The options of `check`.

use chimera_interop::audit::Exclusion;
use chimera_interop::{Code, Diagnostic, Dialect, Harness, Utf8PathBuf};
use chimera_model::text;
use clap::{Args, ValueEnum};

pub(super) const EXAMPLES: &str = "\
Examples:
  chimera-interop check                    all that is loaded here
  chimera-interop check .claude/agents/reviewer.md
  chimera-interop check --strict my-skill  before you publish it
  chimera-interop check . --for all --allow 'file-missing=vendor/**'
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
    /// Leave out the problems that have this code, or only those in some paths; repeatable
    #[arg(long, value_name = "CODE[=GLOB]", value_parser = allowance)]
    pub(crate) allow: Vec<Allowance>,
    /// Leave out the paths that this line of a .gitignore would; repeatable
    #[arg(long, value_name = "GLOB")]
    pub(crate) exclude: Vec<Exclusion>,
    /// Whose the given agents and commands are, such as claude or copilot
    #[arg(long, value_name = "NAME", value_parser = Dialect::named, requires = "paths")]
    pub(crate) dialect: Option<&'static Dialect>,
    /// Fail on each skill or agent that one of these would lack, such as codex,gemini, or all
    #[arg(long = "for", value_name = "HARNESS,…", value_delimiter = ',', value_parser = harnesses)]
    pub(crate) harnesses: Vec<Harnesses>,
    /// How to print the problems
    #[arg(long, value_enum, default_value = "text", conflicts_with = "json")]
    pub(crate) format: ReportFormat,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum ReportFormat {
    Text,
    Github,
}

/// What one name in `--for` stands for. Clap would take a nested `Vec` for groups of values.
type Harnesses = Vec<Harness>;

/// One value of `--allow`.
#[derive(Clone, Debug)]
pub(crate) struct Allowance {
    pub(crate) codes: Vec<Code>,
    /// Absent for every path.
    pub(crate) paths: Option<Exclusion>,
}

/// Reads `CODE,…` or `CODE,…=GLOB`. The glob is not split, since `{a,b}` has a comma of its own.
fn allowance(value: &str) -> Result<Allowance, String> {
    let (codes, glob) = value.split_once('=').map_or((value, None), |(a, b)| (a, Some(b)));
    let starts_anew = |part: &str| part.split('=').next().is_some_and(|name| code(name).is_ok());
    let paths = match glob {
        None => None,
        Some(glob) if glob.trim().is_empty() => {
            return Err(
                "no glob follows the `=`; without it, the code is left out everywhere".into()
            );
        }
        Some(glob) if glob.split(',').skip(1).any(starts_anew) => {
            return Err("a code follows the glob; give it an `--allow` of its own".into());
        }
        Some(glob) => Some(glob.parse().map_err(|error: Diagnostic| error.message())?),
    };
    Ok(Allowance { codes: codes.split(',').map(code).collect::<Result<_, _>>()?, paths })
}

fn harnesses(name: &str) -> Result<Harnesses, String> {
    if name.trim().eq_ignore_ascii_case("all") {
        return Ok(Harness::ALL.to_vec());
    }
    name.parse().map(|harness| vec![harness]).map_err(|error| format!("{error}, or `all`"))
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
