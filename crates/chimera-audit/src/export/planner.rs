//! From a scan to the file that each of its agents should have.

use chimera_discovery::steps::Stamp;
use chimera_discovery::{Candidate, Catalog, Outcome, PlaceState};
use chimera_fs::parallel;
use chimera_model::{Agent, Diagnostic, Invocation, Kind, Refusal, ToolAccess, ToolRule};
use foldhash::HashMap;

use super::base::{Base, Bases};
use super::folder::Folder;
use super::job::Job;
use super::options::ExportOptions;
use super::plan::ExportPlan;
use super::reconcile::Share;
use super::source::{Selection, name_of, why_not_loaded};
use super::target::{Need, Target};
use super::translate::{Translator, Widening};
use crate::view::{ExportReport, UnexportedAgent};

pub(super) struct Planner<'a> {
    options: &'a ExportOptions,
    bases: &'a Bases<'a>,
    target: &'a Target,
    shares: Vec<Share>,
    /// The position of each base's share. Links can give two bases one folder.
    positions: HashMap<Base, Result<usize, Diagnostic>>,
    report: ExportReport,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        options: &'a ExportOptions,
        bases: &'a Bases<'a>,
        target: &'a Target,
    ) -> Planner<'a> {
        let (mut shares, mut positions) = (Vec::<Share>::new(), HashMap::default());
        for base in &bases.all {
            let position = Folder::open(base, options.target, bases).map(|folder| {
                let known = shares.iter().position(|share| share.folder.real == folder.real);
                known.unwrap_or_else(|| {
                    shares.push(Share::new(folder));
                    shares.len() - 1
                })
            });
            positions.insert(base.clone(), position);
        }
        let is_off = |state: &PlaceState| matches!(state, PlaceState::Off(_));
        let off = bases.scan.places().iter().filter(|place| is_off(place.state()));
        let (exported, refused, removed, left_out, kept) = Default::default();
        let report = ExportReport {
            to: options.target,
            exported,
            refused,
            removed,
            left_out,
            kept,
            off: off.map(|place| place.source().clone()).collect(),
            diagnostics: bases.scan.diagnostics().to_vec(),
        };
        Planner { options, bases, target, shares, positions, report }
    }

    pub(super) fn plan(mut self) -> Result<ExportPlan, Refusal> {
        let Planner { options, bases, target, .. } = self;
        let selection = Selection::of(options.names.as_deref(), bases.scan)?;
        let mut jobs = Vec::new();
        for candidate in bases.scan.candidates() {
            if !selection.has(&name_of(candidate)) {
                continue;
            } else if *candidate.outcome() == Outcome::Loaded || self.needs_updating(candidate) {
                jobs.extend(self.job_for(candidate));
            } else if let Some(reason) = why_not_loaded(candidate) {
                let unexported = UnexportedAgent::new(candidate.name(), reason);
                let is_found = || bases.scan.agent(candidate.name().as_str()).is_ok();
                if selection.is_everything() || is_found() {
                    self.report.left_out.push(unexported);
                } else {
                    self.report.refused.push(unexported);
                }
            }
        }

        let widening = if options.allows_wider { Widening::Allowed } else { Widening::Refused };
        let translator =
            Translator::new(options.target, bases.layout, bases.scan.settings(), widening);
        let shares = &self.shares;
        let files = parallel::map(&jobs, |job| job.file(&translator, target, shares, options));
        for (job, file) in jobs.iter().zip(files) {
            match file {
                Ok(wanted) => self.shares[job.share].wanted.push(wanted),
                Err(refused) => self.report.refused.push(refused),
            }
        }
        let Planner { shares, mut report, .. } = self;
        let folders = shares
            .into_iter()
            .map(|share| share.reconcile(&selection, bases, &mut report))
            .collect();
        Ok(ExportPlan { report, folders })
    }

    /// Whether an agent that is not loaded here is loaded in its own base, and has an export there.
    fn needs_updating(&self, here: &Candidate) -> bool {
        if !matches!(here.outcome(), Outcome::Shadowed(_) | Outcome::Disabled) {
            return false;
        }
        let (base, name) = (self.base_of(here), name_of(here));
        let share = self.positions.get(&base).and_then(|position| position.as_ref().ok());
        share.is_some_and(|&share| self.shares[share].export_of(&name).is_some())
            && loaded_in(&self.bases.scan_from(&base), here).is_some()
    }

    fn base_of(&self, here: &Candidate) -> Base {
        self.bases.of(here.origin(), self.bases.scan.place_of(here).dir())
    }

    /// Reports the agent instead, if it needs no file or can have none.
    fn job_for(&mut self, here: &Candidate) -> Option<Job> {
        let (origin, harness) = (here.origin(), self.options.target);
        let base = self.base_of(here);
        // A file that serves every project must not depend on the one in which this was last run.
        let own_scan = self.bases.scan_from(&base);
        let candidate = loaded_in(&own_scan, here).unwrap_or(here);
        let agent = candidate.agent()?;
        let share = match self.positions.get(&base) {
            Some(position) => position.clone().map_err(|reason| reason.to_string()),
            None => Err(
                "it belongs to a project, but this folder is the home; export it from that project"
                    .into(),
            ),
        };
        let stamped = share.map(|share| {
            let Share { folder, judged, .. } = &mut self.shares[share];
            let source = folder.label(origin.path(), self.bases);
            let stamp = Stamp { name: name_of(here), source, target: harness };
            judged.insert(stamp.clone());
            (share, stamp)
        });
        let name = agent.name();
        let overrides = match self.target.need_of(candidate, agent) {
            Need::Nothing(reason) => {
                self.report.left_out.push(UnexportedAgent::new(name, reason));
                return None;
            }
            Need::Mending(fault) => {
                let reason =
                    format!("it is one of {}'s own files: {fault}", harness.display_name());
                self.report.refused.push(UnexportedAgent::new(name, reason));
                return None;
            }
            Need::Override(name) => Some(name),
            Need::Copy => None,
        };
        match stamped {
            Ok((share, stamp)) => {
                let is_narrower_here =
                    here.agent().is_some_and(|here| limits(here) != limits(agent));
                Some(Job { agent: agent.clone(), is_narrower_here, base, share, stamp, overrides })
            }
            Err(reason) => {
                self.report.refused.push(UnexportedAgent::new(name, reason));
                None
            }
        }
    }
}

/// The agent of the same file as `here`, if `scan` loads it.
fn loaded_in<'s>(scan: &'s Catalog, here: &Candidate) -> Option<&'s Candidate> {
    scan.holders(Kind::Agent, &name_of(here)).into_iter().find(|found| {
        *found.outcome() == Outcome::Loaded && found.origin().identity() == here.origin().identity()
    })
}

/// All that a harness's settings can narrow.
fn limits(agent: &Agent) -> (&ToolAccess, &[ToolRule], &[ToolRule], Invocation) {
    (agent.tools(), agent.denied(), agent.exceptions(), agent.invocation())
}
