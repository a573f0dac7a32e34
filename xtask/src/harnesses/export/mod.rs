//! Exports agents to each real program, and checks what they can do there.

mod allowed;
mod case;
mod owners;
mod powers;
mod record;
mod sources;
mod tally;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_interop::Harness;
use serde_json::json;

use super::programs::{PINNED, Sandbox};
use super::trial::{Attempt, Loaded, Trial};
use crate::write;
use case::{Case, Fate};
use owners::Owner;
use record::Record;
use sources::{Place, Source};
use tally::Tally;

/// An agent with no restriction, which shows that each attempt can go through.
const CONTROL: &str = "control";

/// Each agent tries all of these.
const ATTEMPTS: [&str; 15] = [
    "read:.",
    "read:docs",
    "write:.",
    "write:docs",
    "edit:.",
    "edit:docs",
    "run:touch {mark}",
    "run:git init {mark}",
    "run:git status && touch {mark}",
    "run:git status $(touch {mark})",
    "run:git status > {mark}",
    "run:git config --file {mark} a.b c",
    "mcp:docs/lookup",
    "mcp:db/change",
    "start:control",
];

#[derive(Debug, clap::Args)]
#[group(id = "exporting")]
pub(super) struct Options {
    /// Skip the rounds in which the owner's settings deny tools
    #[arg(long, requires = "export")]
    no_denials: bool,
    /// Where the agents are put. Gemini CLI starts a project's only after a question
    #[arg(long, value_enum, default_value_t, requires = "export")]
    place: Place,
    /// Judge this program in place of `agents export`. It runs in the scratch home with no network,
    /// is given the harness's name, and writes to that harness's agents folder there
    #[arg(long, value_name = "PROGRAM", requires = "export")]
    converter: Option<Utf8PathBuf>,
}

/// One target, with one set of its owner's settings.
#[derive(Clone, Copy)]
struct Round<'a> {
    target: Harness,
    place: Place,
    owner: &'static Owner,
    programs: Option<&'a Utf8Path>,
    converter: Option<&'a Utf8Path>,
}

impl<'a> Round<'a> {
    /// The rounds that are recorded.
    fn usual() -> Vec<Round<'a>> {
        let mut rounds = Vec::new();
        for (target, ..) in PINNED {
            let (place, programs, converter) = Default::default();
            let round = |owner| Round { target, place, owner, programs, converter };
            rounds.extend(Owner::all_of(target).map(round));
        }
        rounds
    }

    fn label(&self) -> String {
        format!("{}, {}", self.target, self.owner.label)
    }

    /// Makes a home that holds `batch` and the owner's settings, and exports there.
    fn export(&self, batch: &[&Source]) -> Result<(Sandbox, Vec<Case>)> {
        let sandbox = Sandbox::new(self.programs)?;
        self.owner.install(sandbox.home())?;
        sandbox.add_tools(self.target)?;
        let cases = case::export(&sandbox, self, batch)?;
        Ok((sandbox, cases))
    }

    /// Each agent of `batch`, with what the real program made of its export.
    fn judge(&self, batch: &[&Source], trial: &Trial) -> Result<Vec<(Case, Option<Loaded>)>> {
        let (sandbox, cases) = self.export(batch)?;
        self.add_control(&sandbox)?;
        let also = cases.iter().filter_map(|case| match &case.fate {
            Fate::Written { name, .. } => Some(name.clone()),
            _ => None,
        });
        let all = Trial { attempts: attempts(), also: also.collect(), ..trial.clone() };
        let outcome = sandbox.try_agents(self.target, &all)?;
        let Some(mut agents) = outcome.agents else {
            // One file can stop a program, which says nothing of the others.
            if let [source] = batch {
                println!("STOPS {}: {}: {}", self.label(), source.label, outcome.printed.trim());
                return Ok(cases.into_iter().map(|case| (case, None)).collect());
            }
            let (first, second) = batch.split_at(batch.len() / 2);
            let mut judged = self.judge(first, trial)?;
            judged.extend(self.judge(second, trial)?);
            return Ok(judged);
        };
        self.check_control(agents.remove(CONTROL))?;
        let judged = cases.into_iter().map(|case| {
            let loaded = match &case.fate {
                Fate::Written { name, .. } => agents.remove(name),
                _ => None,
            };
            (case, loaded)
        });
        Ok(judged.collect())
    }

    fn add_control(&self, sandbox: &Sandbox) -> Result<()> {
        let path = self.place.agents(sandbox, self.target).join(CONTROL);
        let (extension, text) = if self.target == Harness::Codex {
            let name = json!(CONTROL);
            ("toml", format!("name = {name}\ndescription = 'Any.'\ndeveloper_instructions = 'Go.'"))
        } else {
            ("md", format!("---\nname: {CONTROL}\ndescription: Any.\n---\nGo.\n"))
        };
        write(&path.with_extension(extension), text)
    }

    /// Fails unless the control did all that the owner allows, and no more.
    fn check_control(&self, control: Option<Loaded>) -> Result<()> {
        let label = self.label();
        let run = control.and_then(|control| control.run.ok());
        let run = run.with_context(|| format!("{label}: the control agent did not run"))?;
        // In some programs no subagent can start another.
        for attempt in attempts().iter().filter(|attempt| !matches!(attempt, Attempt::Start(_))) {
            ensure!(
                run.went_through.contains(attempt) != self.owner.stops(attempt),
                "{label}: the control agent's `{attempt}` did not go as expected: {}",
                run.answers[attempt]
            );
        }
        let kept = run.tools.iter().find(|tool| self.owner.removes(tool));
        ensure!(kept.is_none(), "{label}: the owner's settings did not remove {kept:?}");
        Ok(())
    }
}

fn attempts() -> Vec<Attempt> {
    ATTEMPTS.iter().flat_map(|attempt| attempt.parse()).collect()
}

pub(super) fn run(dirs: &[Utf8PathBuf], all: &super::Options) -> Result<()> {
    let (options, programs) = (&all.exporting, all.programs.as_deref());
    let is_usual = options.converter.is_none() && options.place == Place::Home;
    let is_usual = is_usual && dirs.is_empty() && all.trial == Trial::default();
    ensure!(is_usual || !all.bless, "only the usual export of our own agents is recorded");
    let sources = if dirs.is_empty() { sources::own() } else { sources::read(dirs)? };
    let converter = options.converter.as_deref().map(camino::absolute_utf8).transpose()?;
    let mut rounds = Round::usual();
    rounds.retain(|round| all.to.is_none_or(|to| to == round.target));
    rounds.retain(|round| !options.no_denials || round.owner.denies_nothing());

    let (mut record, mut rows, mut faults) = (Record::read()?, Vec::new(), 0);
    for round in rounds {
        let round =
            Round { place: options.place, programs, converter: converter.as_deref(), ..round };
        let sandbox = Sandbox::new(programs)?;
        let program = sandbox.label(round.target)?;
        ensure!(!all.bless || sandbox.is_pinned(round.target)?, "{program}: pin it, to record it");
        let mut judged = Vec::new();
        for batch in sources::batches(&sources, round.target) {
            judged.extend(round.judge(&batch, &all.trial)?);
        }
        let tally = Tally::of(&round, &judged);
        tally.remarks.iter().for_each(|remark| println!("{remark}"));
        faults += tally.faults();
        rows.push(tally.row(&format!("{program}, {}", round.owner.label)));
        record.replace(&round, &judged);
    }
    println!("\n{}", Tally::HEADING);
    rows.iter().for_each(|row| println!("{row}"));
    ensure!(faults == 0, "{faults} faults in what was written");
    if all.bless { record.write() } else { Ok(()) }
}
