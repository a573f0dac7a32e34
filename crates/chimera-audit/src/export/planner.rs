//! From a scan to the file that each of its agents should have.

use chimera_discovery::steps::Stamp;
use chimera_discovery::{Candidate, Outcome, PlaceState};
use chimera_fs::parallel;
use chimera_model::{Agent, Diagnostic, Name, Refusal};
use foldhash::HashMap;

use super::base::{Base, Bases};
use super::folder::Folder;
use super::options::ExportOptions;
use super::plan::ExportPlan;
use super::reconcile::{Share, Wanted};
use super::source::{Selection, name_of, why_not_loaded};
use super::target::{Need, Target};
use super::translate::{Translator, Widening};
use crate::view::{ExportReport, ExportedAgent, UnexportedAgent};

/// A loaded agent that needs a file in the folder of the share at `share`.
struct Job<'a> {
    agent: &'a Agent,
    base: Base,
    share: usize,
    stamp: Stamp,
    /// The name under which the target loads the agent's own file, if it does.
    overrides: Option<String>,
}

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
                shares.iter().position(|share| share.folder.real == folder.real).unwrap_or_else(
                    || {
                        shares.push(Share {
                            folder,
                            wanted: Vec::new(),
                            judged: Default::default(),
                        });
                        shares.len() - 1
                    },
                )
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
        let selection = Selection::of(&options.names, bases.scan)?;
        let mut jobs = Vec::new();
        for candidate in
            bases.scan.candidates().iter().filter(|found| selection.has(&name_of(found)))
        {
            match candidate.agent().filter(|_| *candidate.outcome() == Outcome::Loaded) {
                Some(agent) => jobs.extend(self.job_for(candidate, agent)),
                None => {
                    let is_asked_for =
                        !selection.is_everything() && !self.has_loaded_namesake(candidate);
                    let list = if is_asked_for {
                        &mut self.report.refused
                    } else {
                        &mut self.report.left_out
                    };
                    list.extend(
                        why_not_loaded(candidate)
                            .map(|why| UnexportedAgent::new(candidate.name(), why)),
                    );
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

    fn has_loaded_namesake(&self, candidate: &Candidate) -> bool {
        self.bases.scan.agent(candidate.name().as_str()).is_ok()
    }

    /// Reports the agent instead, if it needs no file or can have none.
    fn job_for(&mut self, candidate: &Candidate, agent: &'a Agent) -> Option<Job<'a>> {
        let (origin, harness) = (agent.origin(), self.options.target);
        let base = self.bases.of(origin, self.bases.scan.place_of(candidate).dir());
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
            let stamp = Stamp { name: name_of(candidate), source, target: harness };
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
            Ok((share, stamp)) => Some(Job { agent, base, share, stamp, overrides }),
            Err(reason) => {
                self.report.refused.push(UnexportedAgent::new(name, reason));
                None
            }
        }
    }
}

impl Job<'_> {
    fn file(
        &self,
        translator: &Translator,
        target: &Target,
        shares: &[Share],
        options: &ExportOptions,
    ) -> Result<Wanted, UnexportedAgent> {
        let (agent, title) = (self.agent, target.harness.display_name());
        let refuse = |reason: String| {
            let still = self
                .overrides
                .as_ref()
                .map(|_| format!("{title} still loads its own file, too widely: "));
            UnexportedAgent::new(agent.name(), still.unwrap_or_default() + &reason)
        };
        let name = &self.stamp.name;
        let renamed = (name != agent.name())
            .then(|| agent.clone().relocated(name.clone(), agent.origin().clone()));
        let mut translation = translator
            .translate(renamed.as_ref().unwrap_or(agent))
            .map_err(|why| refuse(why.message()))?;
        if let Some(name) = &self.overrides {
            target.hide_source(&mut translation, name, agent.origin()).map_err(refuse)?;
        }
        if !translation.gained.is_empty() && !options.allows_wider {
            let reason = format!("in {title} it would gain {}", translation.gained.join(", "));
            return Err(UnexportedAgent { gained: translation.gained, ..refuse(reason) });
        }
        if let Some((name, rival)) = target.rival(&translation, agent.origin(), &self.base) {
            return Err(refuse(format!(
                "{title} already has `{name}` from {rival}; rename one of the two"
            )));
        }
        let file = Name::from(translation.file.as_str());
        for Share { folder, .. } in shares {
            if target.prefers(&folder.base, &self.base) && !folder.named(&file).is_empty() {
                translation.notes.push(format!("{title} prefers its namesake in {}", folder.dir));
            }
        }
        let (text, digest) = self.stamp.put_on(&translation.text, &translation.gained);
        let agent = ExportedAgent {
            name: agent.name().clone(),
            exported_as: translation.name,
            path: shares[self.share].folder.dir.join(translation.file),
            changed: true,
            lost: translation.lost,
            gained: translation.gained,
            notes: translation.notes,
        };
        Ok(Wanted { agent, stamp: self.stamp.clone(), text, digest })
    }
}
