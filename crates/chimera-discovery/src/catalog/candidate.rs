//! A file that might be a definition, and what became of it.

use std::sync::Arc;

use chimera_model::{
    Agent, Definition, Diagnostic, Fingerprint, Invocation, Kind, Name, Origin, Scope, Severity,
    Skill, WITHHELD_SWITCH,
};

use crate::catalog::record::{Item, Record};
use crate::catalog::switch::{Effect, Switch};

/// What became of a [`Candidate`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It is in the catalog.
    Loaded,
    /// The higher-ranked definition from this origin has its name.
    Shadowed(Origin),
    /// It is another way to the file at this origin.
    SameFile(Origin),
    /// The owner's `disabled` list names it, or its harness's own settings switch it off.
    Disabled,
    /// It cannot be loaded. It keeps its name, so no namesake takes its place.
    Rejected(Diagnostic),
    /// It is no definition of its own: documentation or an exported copy, for example.
    Skipped(Diagnostic),
    /// Review is required, and its files are not those that the owner approved. It takes no name.
    Unapproved(Diagnostic),
    /// It is not listed until a file is touched, and this says which. It keeps its name.
    Waiting(String),
}

impl Outcome {
    /// The outcome as one word.
    pub fn as_str(&self) -> &'static str {
        match self {
            Outcome::Loaded => "loaded",
            Outcome::Shadowed(_) => "shadowed",
            Outcome::SameFile(_) => "same-file",
            Outcome::Disabled => "disabled",
            Outcome::Rejected(_) => "rejected",
            Outcome::Skipped(_) => "skipped",
            Outcome::Unapproved(_) => "unapproved",
            Outcome::Waiting(_) => "waiting",
        }
    }
}

/// A file that a scan met, or a definition held in memory.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub(crate) record: Arc<Record>,
    pub(crate) outcome: Outcome,
    /// Its index in the catalog's places.
    pub(crate) place: usize,
    /// The index of its root in the plan.
    pub(crate) root: usize,
    /// Whether the owner has switched it off, whatever else became of it.
    pub(crate) disabled: bool,
    /// The first switch that is set on it for each effect.
    switches: Vec<Switch>,
    /// Whether it needs an approval that it lacks, whatever else became of it.
    pub(crate) unapproved: bool,
}

impl Candidate {
    pub(crate) fn new(record: Arc<Record>, place: usize) -> Candidate {
        let outcome = match &record.item {
            Item::Refused(refusal) if refusal.1.severity() == Severity::Note => {
                Outcome::Skipped(refusal.1.clone())
            }
            Item::Refused(refusal) => Outcome::Rejected(refusal.1.clone()),
            _ => Outcome::Loaded,
        };
        let off = record.off.clone();
        let (root, disabled, switches, unapproved) = Default::default();
        let mut candidate =
            Candidate { record, outcome, place, root, disabled, switches, unapproved };
        if let Some(reason) = off {
            // The reason names the skill's folder, which a repository chooses.
            let is_withheld = candidate.origin().scope() == Scope::Project;
            candidate.restrict(Switch { is_withheld, ..Switch::new(Effect::Off, &reason) });
        }
        candidate
    }

    /// Sets `switch` on it, unless that would change nothing.
    pub(crate) fn restrict(&mut self, switch: Switch) {
        let has_memory = self.record.as_agent().is_some_and(|agent| agent.memory().is_some());
        if self.switch(switch.effect).is_some()
            || (switch.effect == Effect::NoMemory && !has_memory)
        {
            return;
        }
        let narrowed = match (switch.effect, &self.record.item) {
            (Effect::NameOnly, Item::Skill(skill)) => {
                Some(Item::Skill(skill.clone().with_name_only(true)))
            }
            (Effect::ManualOnly, Item::Skill(skill)) => {
                Some(Item::Skill(skill.clone().with_invocation(Invocation::ManualOnly)))
            }
            (Effect::ManualOnly, Item::Agent(agent)) => {
                Some(Item::Agent(agent.clone().with_invocation(Invocation::ManualOnly)))
            }
            _ => None,
        };
        if let Some(item) = narrowed {
            Arc::make_mut(&mut self.record).item = item;
        }
        self.disabled |= switch.effect == Effect::Off;
        if self.disabled && self.outcome == Outcome::Loaded {
            self.outcome = Outcome::Disabled;
        }
        self.switches.push(switch);
    }

    fn switch(&self, effect: Effect) -> Option<&Switch> {
        self.switches.iter().find(|switch| switch.effect == effect)
    }

    /// The file and key of its harness's own settings that switch it off, in words.
    pub fn switched_off_by(&self) -> Option<&str> {
        self.switch(Effect::Off).map(|switch| switch.reason.as_str())
    }

    /// The file and key of the settings that make it manual-only, hide its description or withhold
    /// its memory, in words. Of several, this is the narrowest.
    pub fn narrowed_by(&self) -> Option<&str> {
        let narrowest = self.switches.iter().max_by_key(|switch| switch.effect)?;
        (narrowest.effect != Effect::Off).then_some(&narrowest.reason)
    }

    /// Whether a model may not read why a switch with `effect` is set on it.
    pub(crate) fn withholds_reason(&self, effect: Effect) -> bool {
        // A reason can also hold the candidate's name or folder, which may be unreviewed.
        self.switch(effect).is_some_and(|switch| switch.is_withheld || self.unapproved)
    }

    /// Why a switch with `effect` is set on it, in words that a model may read.
    pub(crate) fn reason_for_model(&self, effect: Effect) -> Option<&str> {
        if self.withholds_reason(effect) {
            return Some(WITHHELD_SWITCH);
        }
        Some(&self.switch(effect)?.reason)
    }

    /// Its skill or agent, if a lookup in the catalog gives it.
    pub(crate) fn loaded(&self) -> Option<Definition<'_>> {
        let is_found = matches!(self.outcome, Outcome::Loaded | Outcome::Waiting(_));
        self.record.definition().filter(|_| is_found)
    }

    /// Whether it is a skill or an agent.
    pub fn kind(&self) -> Kind {
        self.record.kind()
    }

    /// The name that it has, or would have had.
    pub fn name(&self) -> &Name {
        self.record.name()
    }

    /// Where it is.
    pub fn origin(&self) -> &Origin {
        self.record.origin()
    }

    /// The index of its root in the plan.
    pub fn root(&self) -> usize {
        self.root
    }

    /// What became of it.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Its skill, if that is loaded or only shadowed. This is for a host that keeps namesakes.
    pub fn skill(&self) -> Option<&Skill> {
        self.record.as_skill().filter(|_| !self.disabled && !self.unapproved)
    }

    /// Its agent, if that is loaded or only shadowed. A shadowed one has no memory or preloads.
    pub fn agent(&self) -> Option<&Agent> {
        let is_skipped = matches!(self.outcome, Outcome::Skipped(_));
        self.record.as_agent().filter(|_| !self.disabled && !self.unapproved && !is_skipped)
    }

    /// Its description, even if it is switched off. This is for the owner's screen, never for a model.
    pub fn description(&self) -> Option<&str> {
        Some(self.record.definition()?.description())
    }

    /// What its file holds, whatever became of it. This is for showing to the owner, never to a model.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Whether the owner has switched it off, whatever else became of it.
    pub fn is_disabled(&self) -> bool {
        self.disabled
    }

    /// Its files, or why it cannot be approved, if review is required and it is a third party's.
    pub fn fingerprint(&self) -> Option<Result<&Fingerprint, &Diagnostic>> {
        self.record.pin.as_ref().map(|pin| pin.fingerprint.as_ref())
    }

    /// The problems found in the file itself.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.record.diagnostics
    }

    /// Whether it has `name` as its own, or as its folder's, file's or bare plugin name, or with its nested folder.
    pub fn bears(&self, name: &Name) -> bool {
        let is_stem = |stem: &str| name == stem || self.origin().qualify(stem) == *name;
        self.name().shortenings().contains(name)
            || self.origin().nested_name(self.name()).as_ref() == Some(name)
            || self.origin().stem(self.kind()).is_some_and(is_stem)
    }

    /// The `name` in the header of an agent that its file names.
    pub(crate) fn label(&self) -> Option<Name> {
        let (_, label) = self.record.as_agent()?.extra().iter().find(|(key, _)| key == "name")?;
        label.as_str().map(Name::from)
    }

    /// Whether a lookup of its name finds this file, even if the file is switched off or rejected.
    pub fn holds_name(&self) -> bool {
        !self.unapproved
            && matches!(
                self.outcome,
                Outcome::Loaded | Outcome::Waiting(_) | Outcome::Disabled | Outcome::Rejected(_)
            )
    }
}
