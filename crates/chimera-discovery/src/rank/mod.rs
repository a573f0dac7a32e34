//! The last step of a scan: from candidates to a catalog.
//!
//! Candidates come in the order of the plan, and nothing else decides who gets a name.

mod disabled;
mod exports;
mod gate;
mod memory;
mod nested;
mod outcomes;
mod own_names;
mod preloads;
mod waiting;

use std::sync::Arc;

use camino::Utf8Path;
use chimera_config::{ApprovedSet, Settings};
use chimera_model::{CanonicalTool, Harness, Kind, Name, drop_repeats};

use self::memory::Placement;
use self::nested::NestedNames;
use crate::catalog::Catalog;
use crate::catalog::candidate::{Candidate, Outcome};
use crate::catalog::findings::Findings;
use crate::catalog::idle::IdlePlugin;
use crate::catalog::names::Names;
use crate::catalog::record::Item;
use crate::catalog::switch::{Effect, Switch};
use crate::files::layout::Layout;
use crate::switches::{self, KnownSwitches};

/// What the ranking needs besides the candidates.
pub(crate) struct Ranker<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) layout: &'a Layout<'a>,
    pub(crate) memory_anchor: Option<&'a Utf8Path>,
    /// Whether each harness's own settings are read for switches.
    pub(crate) heeds_switches: bool,
    pub(crate) skips_exports: bool,
    /// The harness whose switches govern every place, since its model is the one that is served.
    pub(crate) client: Option<Harness>,
    /// Present if review is required.
    pub(crate) approvals: Option<Arc<ApprovedSet>>,
}

/// Whether any of the agents among `candidates` names a skill.
pub(crate) fn needs_skills(candidates: &[Candidate]) -> bool {
    let mut agents = candidates.iter().filter_map(|candidate| candidate.record.as_agent());
    agents
        .any(|agent| !agent.skills().is_empty() || own_names::are_used(agent, CanonicalTool::Skill))
}

/// Keeps a repository from switching off the plugin `kit` to put its own `kit:deploy` in place.
fn switch_off_imitations(candidates: &mut [Candidate], plugins: &[IdlePlugin]) {
    for plugin in plugins.iter().filter_map(IdlePlugin::withheld_name).map(Name::from) {
        for candidate in candidates.iter_mut() {
            if candidate.record.as_skill().is_some_and(|skill| skill.imitates(&plugin)) {
                let reason =
                    format!("the plugin `{plugin}` is off in this project, and keeps its prefix");
                candidate.restrict(Switch::new(Effect::Off, &reason));
            }
        }
    }
}

impl Ranker<'_> {
    /// Settles who gets each name. Agents find their skills in `skills`, or else in `findings`.
    pub(crate) fn rank(self, findings: Findings, skills: Option<&Catalog>) -> Catalog {
        self.rank_knowing(&mut KnownSwitches::default(), findings, skills)
    }

    /// Like [`rank`](Self::rank), for one of many rankings under the same settings files.
    pub(crate) fn rank_knowing(
        self,
        known: &mut KnownSwitches,
        mut findings: Findings,
        skills: Option<&Catalog>,
    ) -> Catalog {
        if self.skips_exports {
            exports::skip(&mut findings.candidates);
        }
        if self.heeds_switches {
            switches::apply(self.layout, self.settings, self.client, known, &mut findings);
        }
        switch_off_imitations(&mut findings.candidates, &findings.idle_plugins);
        // An approval goes by the name in the file, whatever namesakes come and go.
        if let Some(approvals) = &self.approvals {
            gate::withhold(&mut findings.candidates, approvals);
        }
        nested::prefix_clashes(&mut findings, self.layout);
        let Findings { places, candidates, diagnostics, .. } = &mut findings;
        outcomes::settle(candidates, diagnostics);
        for &kind in Kind::ALL {
            disabled::apply(candidates, kind, self.settings.disabled(kind));
            // A check of some paths alone says nothing about the owner's lists.
            if self.heeds_switches && places.iter().any(|place| place.kind() == kind) {
                diagnostics.extend(disabled::unmatched(candidates, kind, self.settings));
            }
        }
        drop_repeats(diagnostics);

        self.equip_agents(&mut findings, skills);
        own_names::assign_labels(&mut findings.candidates);
        own_names::assign(
            self.layout.fs,
            &mut findings.candidates,
            skills.map_or(&[], Catalog::candidates),
        );
        waiting::hold_back(&mut findings.candidates, self.layout);
        Catalog::new(findings, self.settings.clone())
    }

    /// Gives each loaded agent its memory directory and its preloads.
    fn equip_agents(&self, findings: &mut Findings, skills: Option<&Catalog>) {
        let Findings { candidates, places, .. } = findings;
        let mut memory = Placement::new(self.layout, self.memory_anchor);
        let mut names = None;
        for index in 0..candidates.len() {
            let Candidate { record, outcome, place, .. } = &candidates[index];
            let Some(agent) = record.as_agent().filter(|_| *outcome == Outcome::Loaded) else {
                continue;
            };
            if agent.memory().is_some() || !agent.skills().is_empty() {
                let among = skills.map_or(&candidates[..], Catalog::candidates);
                let (names, nested) =
                    names.get_or_insert_with(|| (Names::of(among), NestedNames::of(among.iter())));
                let agent = match candidates[index].reason_for_model(Effect::NoMemory) {
                    Some(why) => memory::withhold(agent.clone(), why),
                    None => memory.assign(agent.clone(), places[*place].dir()),
                };
                let sources = skills.map_or(&places[..], Catalog::places);
                let agent = preloads::assign(self.layout.fs, agent, among, sources, names, nested);
                Arc::make_mut(&mut candidates[index].record).item = Item::Agent(agent);
            }
        }
    }
}
