//! The command line.

use chimera_interop::discovery::Exclusion;
use chimera_interop::model::limits::SEARCH_RESULTS;
use chimera_interop::model::{Digest, Effort, text};
use chimera_interop::{Code, Dialect, Harness, Utf8PathBuf, Vocabulary};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  chimera-interop                          where skills and agents come from
  chimera-interop why reviewer             why one is loaded, or is not
  chimera-interop skills --all             include every harness's
  chimera-interop check --strict .         check a repository, as in CI
  chimera-interop config enable-all        keep --all for good

Exit status: 0 done, 1 an error was found or something was refused, 2 wrong usage.";

const SKILLS_EXAMPLES: &str = "\
Examples:
  chimera-interop skills --foreign --foreign-dir ~/.gemini/skills
  chimera-interop skills search fill in a PDF form
  chimera-interop skills show run-tests parser
  chimera-interop skills prompt --format xml --budget 8000";

const AGENTS_EXAMPLES: &str = "\
Examples:
  chimera-interop agents --tools Read,Grep,Bash
  chimera-interop agents show reviewer --vocabulary chimera
  chimera-interop agents authorize reviewer Bash --command 'git diff'";

const AUTHORIZE_EXAMPLES: &str = "\
Examples:
  chimera-interop authorize Write --path src/main.rs --ledger ~/chat.json
  chimera-interop authorize sh --command 'git push' --tools Read,sh=run:Bash";

const CHECK_EXAMPLES: &str = "\
Examples:
  chimera-interop check                    all that is loaded here
  chimera-interop check .claude/agents/reviewer.md
  chimera-interop check --strict my-skill  before you publish it
  chimera-interop check . --deny-warnings --exclude tests --format github";

const REVIEW_EXAMPLES: &str = "\
Examples:
  chimera-interop review                   what is new or changed
  chimera-interop review plugin:kit        all that one source asks for
  chimera-interop approve deploy reviewer
  chimera-interop config set policy.review required

A NAME is a definition's, a source's label, or a path with a `/` in it.";

const MCP_EXAMPLES: &str = "\
Examples:
  codex mcp add skills -- chimera-interop mcp --all --except codex";

const CONFIG_EXAMPLES: &str = "\
Examples:
  chimera-interop config set agents.harnesses codex,copilot
  chimera-interop config set skills.disabled deploy --add
  chimera-interop config unset policy.reach";

/// Shows which skills and subagents are loaded, and why
///
/// With no command, it shows each source, how many loaded from it, and how to switch on the rest.
#[derive(Debug, Parser)]
#[command(name = "chimera-interop", bin_name = "chimera-interop", version, term_width = 80, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) global: Global,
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
    #[arg(long, global = true, overrides_with = "no_foreign")]
    pub(crate) foreign: bool,
    /// Do not scan other harnesses' skills
    #[arg(long, global = true, overrides_with = "foreign")]
    pub(crate) no_foreign: bool,
    /// Replace the foreign allowlist; repeatable; relative to the project; needs the scan on
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) foreign_dir: Vec<String>,
    /// Load the plugin in this folder, without switching on any other; repeatable
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) plugin_dir: Vec<Utf8PathBuf>,
    /// Restore the taint ledger from this file, and save it before printing
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) ledger: Option<Utf8PathBuf>,
    /// Print one JSON document, with the diagnostics in it
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub(crate) color: ColorChoice,
    /// Log each folder searched, and print every diagnostic
    #[arg(short, long, global = true, overrides_with = "verbose")]
    pub(crate) verbose: bool,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// List skills, or show what the model gets
    #[command(after_help = SKILLS_EXAMPLES)]
    Skills {
        #[command(subcommand)]
        command: Option<SkillsCommand>,
    },
    /// List subagents, or show what one gets in a session
    #[command(after_help = AGENTS_EXAMPLES)]
    Agents {
        #[command(subcommand)]
        command: Option<AgentsCommand>,
        #[command(flatten)]
        session: SessionArgs,
    },
    /// Show every file that bears a name, and what became of each
    Why {
        /// A skill's or agent's name, or its folder's or file's
        name: String,
    },
    /// Report every problem in the given paths, or in all that is found
    #[command(after_help = CHECK_EXAMPLES)]
    Check(CheckArgs),
    /// Show which harness loads which skill, and why the others do not
    ///
    /// It reads every harness's folders, whatever is switched on, and puts nothing in a prompt.
    Harnesses,
    /// Show what repositories, plugins and foreign folders ask for
    ///
    /// It reads them whatever is switched on, and runs nothing. It is no malware scanner. The exit
    /// status is 1 if a definition is new or changed.
    #[command(after_help = REVIEW_EXAMPLES)]
    Review {
        /// Show only these, in full
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// Leave nothing out: no summing up, and approved definitions too
        #[arg(long)]
        full: bool,
    },
    /// Record that you have reviewed definitions as they are now
    #[command(after_help = REVIEW_EXAMPLES)]
    Approve(ApproveArgs),
    /// Take back approvals
    Revoke {
        /// A definition, a source or a path
        #[arg(value_name = "NAME", required = true)]
        names: Vec<String>,
        /// Who asks; a bridge may too
        #[arg(long, value_enum, default_value = "owner")]
        actor: ActorArg,
    },
    /// Serve the skills over MCP, on standard input and output
    #[command(after_help = MCP_EXAMPLES)]
    Mcp {
        /// Leave out what this harness loads by itself
        #[arg(long, value_name = "HARNESS")]
        except: Option<Harness>,
    },
    /// Show or change settings
    #[command(after_help = CONFIG_EXAMPLES)]
    Config {
        #[command(subcommand)]
        command: Option<ConfigCommand>,
    },
    /// Decide one tool call of the main agent: allow, ask or deny
    #[command(after_help = AUTHORIZE_EXAMPLES)]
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
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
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
    #[arg(long, value_enum, default_value = "owner")]
    pub(crate) actor: ActorArg,
}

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
    found.ok_or_else(|| match text::near(&name, Code::ALL.iter().map(|it| it.as_str())).first() {
        Some(nearest) => format!("there is no such code; did you mean `{nearest}`?"),
        None => "there is no such code; a report shows each in brackets".to_owned(),
    })
}

fn limit(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&limit| limit > 0).ok_or("give a whole number, 1 or more")
}

#[derive(Debug, Subcommand)]
pub(crate) enum SkillsCommand {
    /// List the skills that are loaded (the default)
    List,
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
    Show(ActivationArgs),
    /// Print one of a skill's files
    Read {
        /// The skill's name
        name: String,
        /// The file, from the skill's folder
        path: Utf8PathBuf,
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

#[derive(Debug, Args)]
#[command(next_help_heading = "Session options")]
pub(crate) struct SessionArgs {
    /// The session's tools; describe your own as NAME=KIND[:TOOL], such as sh=run:Bash [default:
    /// Read, Glob, Grep, Edit, Write, NotebookEdit, Bash, WebFetch, WebSearch, TodoWrite, Skill, Agent]
    #[arg(long, global = true, value_name = "A,B,…", value_delimiter = ',')]
    pub(crate) tools: Option<Vec<String>>,
    /// Whose names the tools have
    #[arg(long, global = true, value_name = "claude|chimera", default_value = "claude")]
    pub(crate) vocabulary: Vocabulary,
}

#[derive(Debug, Subcommand)]
pub(crate) enum AgentsCommand {
    /// List the agents with their tools, models and notes (the default)
    List,
    /// Show what one agent got, what it lost and why, and its system prompt
    Show {
        /// The agent's name
        name: String,
        /// Who asks; the model may not use what is manual-only
        #[arg(long, value_enum, default_value = "owner")]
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
}

#[derive(Debug, Args)]
pub(crate) struct ActivationArgs {
    /// The skill's name
    pub(crate) name: String,
    /// Its arguments; put `--` before any that start with a dash
    #[arg(value_name = "ARG")]
    pub(crate) arguments: Vec<String>,
    /// Who asks; the model may not use what is manual-only
    #[arg(long, value_enum, default_value = "owner")]
    pub(crate) actor: Invoker,
    /// The value of `${CLAUDE_SESSION_ID}`
    #[arg(long, value_name = "ID")]
    pub(crate) session_id: Option<String>,
    /// The value of `${CLAUDE_EFFORT}`: low, medium, high, xhigh or max
    #[arg(long, value_name = "LEVEL")]
    pub(crate) effort: Option<Effort>,
}

/// Who activates a skill or starts an agent.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Invoker {
    Owner,
    Model,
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
        #[arg(long, value_enum, default_value = "owner")]
        actor: ActorArg,
    },
}

#[derive(Debug, Args)]
pub(crate) struct SettingArgs {
    /// The setting, such as skills.scan-foreign, or its variable
    pub(crate) key: String,
    /// Who asks; a bridge may only add names to the two `disabled` lists
    #[arg(long, value_enum, default_value = "owner")]
    pub(crate) actor: ActorArg,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum ActorArg {
    Owner,
    Bridge,
}
