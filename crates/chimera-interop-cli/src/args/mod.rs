//! The command line: the global options and the commands. Each module has one command's own options.

mod agents;
mod authorize;
mod check;
mod config;
mod hosts;
mod mcp;
mod review;
mod shared;
mod skills;

use std::ffi::OsString;

use chimera_interop::{Harness, Host, Utf8PathBuf};
use clap::{Arg, Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

pub(crate) use self::agents::{AgentListArgs, AgentsCommand, ExportArgs};
pub(crate) use self::authorize::{CallArgs, SessionArgs};
pub(crate) use self::check::{CheckArgs, ReportFormat};
pub(crate) use self::config::{ConfigCommand, SettingArgs};
pub(crate) use self::review::{ApproveArgs, ReviewArgs};
pub(crate) use self::shared::{ActorArg, FormatArg, Invoker, PromptArgs};
pub(crate) use self::skills::{ActivationArgs, ShowArgs, SkillListArgs, SkillsCommand};

const EXAMPLES: &str = "\
Examples:
  chimera-interop                    what each harness has, and the next step
  chimera-interop why reviewer       who loads it, and why the others do not
  chimera-interop skills --all       list every harness's skills
  chimera-interop check --strict .   check a repository, as in CI
  chimera-interop config enable-all  keep --all for good

Exit status: 0 done, 1 a problem or a refusal, 2 wrong usage.";

const HARNESSES_EXAMPLES: &str = "\
Examples:
  chimera-interop harnesses          a line for each, and what to mend
  chimera-interop harnesses codex    all that Codex has, and what it cuts
  chimera-interop harnesses pdf      who loads each skill with `pdf` in its name";

/// Shows which coding-agent harness loads which skill and subagent, and why
///
/// With no command, `harnesses` and `why`, it reads the folders of Claude Code, Codex, Gemini CLI,
/// OpenCode, Copilot and Cursor. Other commands work on a scan, which finds what the Chimera harness
/// would load, or the one named by --host. Pass --all to scan the other harnesses' folders too.
#[derive(Debug, Parser)]
#[command(name = "chimera-interop", bin_name = "chimera-interop", version, term_width = 80, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) global: Global,
}

impl Cli {
    /// Parses `words`, the first of which is the program's name.
    ///
    /// clap copies each global option into each command, which would take a tenth of a short run.
    /// So a first try spreads only the options that `words` name, and help and errors take a second.
    pub(crate) fn read(words: &[OsString]) -> Result<Cli, clap::Error> {
        let is_named = |long: &str| words.iter().any(|word| word.to_string_lossy().contains(long));
        let spread_if_needed = |option: Arg| {
            // clap wants an option that another refers to, as `check --format` does to `--json`.
            let is_needed = option.get_long().is_some_and(|long| long == "json" || is_named(long));
            option.global(is_needed)
        };
        Cli::command()
            .mut_args(spread_if_needed)
            .try_get_matches_from(words)
            .and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches))
            .or_else(|_| {
                let mut whole = Cli::command();
                whole.build();
                Cli::from_arg_matches(&hosts::set_apart(whole).try_get_matches_from(words)?)
            })
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Global {
    /// The project folder [default: the working directory]
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) project: Option<Utf8PathBuf>,
    /// The owner's home folder [default: $HOME]
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) home: Option<Utf8PathBuf>,
    /// Switch on every source of every harness, for this run
    #[arg(long, global = true)]
    pub(crate) all: bool,
    /// Scan other harnesses' skills, whatever the settings say
    #[arg(long, global = true)]
    pub(crate) foreign: bool,
    /// Do not scan other harnesses' skills
    #[arg(long, global = true, overrides_with = "foreign")]
    pub(crate) no_foreign: bool,
    /// Scan this folder in place of `skills.foreign-dirs`; repeatable; relative to the project; needs --foreign
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) foreign_dir: Vec<String>,
    /// Load the plugin in this folder, without switching on any other; repeatable
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) plugin_dir: Vec<Utf8PathBuf>,
    /// Print one JSON document, with the diagnostics in it
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub(crate) color: ColorChoice,
    /// Log each folder searched, and print every diagnostic
    #[arg(short, long, global = true, overrides_with = "verbose")]
    pub(crate) verbose: bool,
    /// Act for this host, with its folders .NAME and ~/.NAME and its variables NAME_*
    /// [default: chimera]
    #[arg(long, global = true, value_name = "NAME", value_parser = Host::new, help_heading = hosts::OPTIONS)]
    pub(crate) host: Option<Host>,
    /// A file that the conversation has touched, for nested folders and `paths:`; repeatable;
    /// relative to the project
    #[arg(long, global = true, value_name = "PATH", help_heading = hosts::OPTIONS)]
    pub(crate) touched: Vec<Utf8PathBuf>,
    /// Restore the taint ledger from this file, and save it before printing
    #[arg(long, global = true, value_name = "FILE", help_heading = hosts::OPTIONS)]
    pub(crate) ledger: Option<Utf8PathBuf>,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Show what each harness loads, what that costs, and what to mend
    ///
    /// It reads every harness's folders, whatever is switched on, and puts nothing in a prompt.
    #[command(after_help = HARNESSES_EXAMPLES)]
    Harnesses {
        /// Show the rows of a harness, or those whose name has this text or whose source it is
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// Show a row for every skill and agent
        #[arg(long)]
        full: bool,
    },
    /// Say which harnesses load one skill or agent, and why not
    ///
    /// It then says what a scan makes of each file that bears the name. The exit status is 1 if a
    /// scan finds none, even if a harness has one.
    Why {
        /// A skill's or agent's name, or its folder's or file's
        name: String,
    },
    /// List or search skills, or show one
    #[command(after_help = skills::EXAMPLES)]
    Skills {
        #[command(subcommand)]
        command: Option<SkillsCommand>,
    },
    /// List subagents, show one, or export them to another harness
    #[command(after_help = agents::EXAMPLES)]
    Agents {
        #[command(subcommand)]
        command: Option<AgentsCommand>,
        #[command(flatten)]
        session: SessionArgs,
    },
    /// Report the problems in some paths, or in all that a scan finds
    #[command(after_help = check::EXAMPLES)]
    Check(CheckArgs),
    /// Show what repositories, plugins and foreign folders ask for
    ///
    /// It reads them whatever is switched on, and runs nothing. It is no malware scanner. The exit
    /// status is 1 if anything is new or changed.
    #[command(after_help = review::EXAMPLES)]
    Review(ReviewArgs),
    /// Record that you have reviewed files as they are now
    #[command(after_help = review::EXAMPLES)]
    Approve(ApproveArgs),
    /// Take back approvals
    Revoke {
        /// A definition, a source or a path
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
        /// Who asks; a bridge may too
        #[arg(long, value_enum, default_value = "owner", help_heading = hosts::OPTIONS)]
        actor: ActorArg,
    },
    /// Serve the skills over MCP, on standard input and output
    #[command(after_help = mcp::ENTRIES)]
    Mcp {
        /// Leave out what this harness loads by itself
        #[arg(long, value_name = "HARNESS")]
        except: Option<Harness>,
    },
    /// Show where a scan looks, and how to switch on the rest
    Sources,
    /// Show or change settings
    #[command(after_help = config::EXAMPLES)]
    Config {
        #[command(subcommand)]
        command: Option<ConfigCommand>,
    },
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Decide a call of the main agent: allow, ask or deny
    #[command(after_help = authorize::EXAMPLES)]
    Authorize {
        #[command(flatten)]
        call: CallArgs,
        #[command(flatten)]
        session: SessionArgs,
    },
    /// Record untrusted input on the ledger, and show its entries
    Taint {
        /// Where the input came from, such as a URL
        #[arg(value_name = "SOURCE")]
        sources: Vec<String>,
    },
    /// Print git pathspecs that leave out agents' memory
    MemoryPathspecs,
}
