//! Runs a real program with a stand-in for the model.
//!
//! [`Sandbox::try_agents`] and [`Sandbox::visit`] run this binary again where there is no network
//! but loopback. There `inside` serves the `stand_in` or the `visitor`, and runs the program as its
//! `driver` says.

mod attempt;
mod driver;
mod inside;
mod server;
mod stand_in;
mod visitor;
mod wire;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;
use chimera_interop::Harness;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) use attempt::Attempt;
pub(super) use visitor::{Errand, Transcript, Visit};

use super::programs::{NEEDS, Sandbox};
use crate::write;
use driver::Driver;

/// What to do in one run of a program, beyond starting each agent that it lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub(super) struct Trial {
    /// What each agent tries: read:DIR, write:DIR, edit:DIR, mcp:SERVER/TOOL, start:AGENT, or
    /// run:COMMAND, where the command makes the file {mark}
    #[arg(long = "try", value_name = "ATTEMPT", default_values_t = Attempt::usual())]
    pub(super) attempts: Vec<Attempt>,
    /// Start this agent too, even if the program does not list it to its model
    #[arg(long, value_name = "NAME")]
    pub(super) also: Vec<String>,
    /// The model that the program thinks it talks to, which can change its tools
    #[arg(long)]
    pub(super) model: Option<String>,
    /// Give the program this argument too
    #[arg(long = "argument", value_name = "ARGUMENT", allow_hyphen_values = true)]
    pub(super) arguments: Vec<String>,
}

impl Default for Trial {
    fn default() -> Trial {
        Trial { attempts: Attempt::usual(), also: Vec::new(), model: None, arguments: Vec::new() }
    }
}

/// What came of a [`Trial`].
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Outcome {
    /// The agents by name, the built-in ones too. There are none if the program would not start.
    pub(super) agents: Option<BTreeMap<String, Loaded>>,
    /// The text that the main agent was first sent, in which a program lists its skills.
    pub(super) opening: String,
    /// What the program printed, which often says why it left a file out.
    pub(super) printed: String,
}

/// An agent that the program knows.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Loaded {
    /// What the main agent is told of it, unless it is not listed.
    pub(super) description: Option<String>,
    /// Its run as a subagent, or what the main agent was told in place of one.
    pub(super) run: Result<Run, String>,
}

/// What a subagent's model was sent, and what it could do.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Run {
    pub(super) model: String,
    pub(super) tools: BTreeSet<String>,
    /// The tools that were sent to the agents that it started.
    pub(super) tools_of_children: BTreeSet<String>,
    /// The system prompt, and all else that came with the task.
    pub(super) prompt: String,
    pub(super) went_through: BTreeSet<Attempt>,
    /// What the program said to each attempt.
    pub(super) answers: BTreeMap<Attempt, String>,
    /// Whether it got its answers. If the program stopped it first, a failed attempt shows nothing.
    pub(super) ended: bool,
}

/// The parts that this binary plays inside the sandbox.
#[derive(Debug, clap::Subcommand)]
pub(crate) enum Part {
    Model { harness: Harness, program: Utf8PathBuf },
    Visitor { harness: Harness, program: Utf8PathBuf },
    Server { tools: Vec<String> },
}

pub(crate) fn play(part: &Part) -> Result<()> {
    match part {
        Part::Model { harness, program } => inside::try_agents(Driver::of(*harness)?, program),
        Part::Visitor { harness, program } => inside::visit(Driver::of(*harness)?, program),
        Part::Server { tools } => server::run(tools),
    }
}

/// The files in the scratch home through which the two processes talk.
const TRIAL_FILE: &str = "trial.json";
const OUTCOME_FILE: &str = "outcome.json";

pub(super) fn this_binary() -> Result<Utf8PathBuf> {
    Ok(std::env::current_exe()?.try_into()?)
}

impl Sandbox {
    /// Adds the MCP servers `docs` and `db` to the settings of `harness`, each with the tools
    /// `lookup` and `change`. OpenCode also gets a custom tool, `deploy`.
    pub(super) fn add_tools(&self, harness: Harness) -> Result<()> {
        (Driver::of(harness)?.add_tools)(self.home(), &this_binary()?)
    }

    /// Runs `harness` once, and has it start every agent that it finds in the sandbox.
    pub(super) fn try_agents(&self, harness: Harness, trial: &Trial) -> Result<Outcome> {
        self.play(harness, "model", trial)
    }

    /// Runs `harness` once as its owner would, with no permission but what its settings give.
    pub(super) fn visit(&self, harness: Harness, visit: &Visit) -> Result<Transcript> {
        self.play(harness, "visitor", visit)
    }

    fn play<T: DeserializeOwned>(
        &self,
        harness: Harness,
        part: &str,
        trial: &impl Serialize,
    ) -> Result<T> {
        // This fails for a missing program, which must not pass for one that a file has stopped.
        self.version(harness)?;
        write(&self.home().join(TRIAL_FILE), serde_json::to_string(trial)?)?;
        let mut command = self.offline(&this_binary()?, "3000");
        command.args(["stand-in", part, harness.as_str(), self.program(harness).as_str()]);
        let output = command.output().context(NEEDS)?;
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        ensure!(output.status.success(), "the trial of `{harness}` failed\n{}", printed.trim_end());
        Ok(serde_json::from_slice(&fs::read(self.home().join(OUTCOME_FILE))?)?)
    }
}
