//! The result of a scan, and what it is made from.
//!
//! What one file holds is a `Record`, which the cache keeps. A scan wraps it in a [`Candidate`],
//! which says what became of it this time, and adds that to the [`Findings`] beside its [`Place`].
//! Once the ranking has settled each [`Outcome`], the findings are a [`Catalog`].

pub(crate) mod candidate;
pub(crate) mod changes;
pub(crate) mod findings;
pub(crate) mod found;
pub(crate) mod idle;
pub(crate) mod lookup;
pub(crate) mod names;
pub(crate) mod place;
pub(crate) mod record;
pub(crate) mod switch;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_model::{Agent, Diagnostic, Kind, Name, Scope, Skill, skill_folder, text};

use self::candidate::{Candidate, Outcome};
use self::findings::{Findings, ScanStats};
use self::lookup::LookupError;
use self::names::Names;
use self::place::Place;

/// What one scan found. It never changes, and cloning it is cheap.
///
/// Everything in it comes in one total order, so equal inputs give equal output.
#[derive(Clone, Debug)]
pub struct Catalog(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    findings: Findings,
    skills: Vec<Skill>,
    agents: Vec<Agent>,
    /// Made by the first lookup, which a listing never needs.
    names: OnceLock<Names>,
    /// The candidates at each skill's folder or other definition's file.
    by_path: OnceLock<HashMap<Utf8PathBuf, Vec<usize>>>,
    /// The commands and agents, whether or not this scan looked for them.
    unlisted: OnceLock<Catalog>,
    settings: Settings,
}

impl Catalog {
    /// The catalog of `findings`, whose outcomes are settled.
    pub(crate) fn new(mut findings: Findings, settings: Settings) -> Catalog {
        let mut loaded: Vec<&Candidate> =
            findings.candidates.iter().filter(|found| found.outcome == Outcome::Loaded).collect();
        loaded.sort_by_key(|found| {
            (found.origin().scope() != Scope::Bundled, found.place, found.name())
        });
        for found in &loaded {
            findings.places[found.place].loaded += 1;
        }
        let skills = loaded.iter().filter_map(|found| found.skill().cloned()).collect();
        let agents = loaded.iter().filter_map(|found| found.agent().cloned()).collect();
        let (names, by_path, unlisted) = Default::default();
        Catalog(Arc::new(Inner { findings, skills, agents, names, by_path, unlisted, settings }))
    }

    /// The loaded skills: bundled ones, then the others in the order of their roots, and by name within one.
    pub fn skills(&self) -> &[Skill] {
        &self.0.skills
    }

    /// Finds a skill by its name, its folder's name, or a plugin skill's bare name.
    ///
    /// It also finds one that is not listed yet because of its `paths`.
    pub fn skill(&self, name: &str) -> Result<&Skill, LookupError> {
        self.lookup(Kind::Skill, name, Candidate::skill)
    }

    /// The loaded agents: in the order of their roots, and by name within one.
    pub fn agents(&self) -> &[Agent] {
        &self.0.agents
    }

    /// Finds an agent by its name, or a plugin agent by its bare name.
    pub fn agent(&self, name: &str) -> Result<&Agent, LookupError> {
        self.lookup(Kind::Agent, name, Candidate::agent)
    }

    /// Every file that the scan met, highest-ranked first.
    pub fn candidates(&self) -> &[Candidate] {
        &self.0.findings.candidates
    }

    /// Every place that was searched or is switched off, highest-ranked first.
    pub fn places(&self) -> &[Place] {
        &self.0.findings.places
    }

    /// The place in which `candidate`, which is one of its own, was found.
    pub fn place_of(&self, candidate: &Candidate) -> &Place {
        &self.places()[candidate.place]
    }

    /// Every problem, those of the settings included.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.findings.diagnostics
    }

    /// The settings that the scan used.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// How much work the scan did.
    pub fn stats(&self) -> ScanStats {
        self.0.findings.stats
    }

    /// Up to five names that `name` could be a slip for, or a part of. These are for the owner.
    pub fn near_names(&self, kind: Kind, name: &str) -> Vec<&str> {
        self.near(kind, name).into_iter().map(|candidate| candidate.name().as_str()).collect()
    }

    fn near(&self, kind: Kind, name: &str) -> Vec<&Candidate> {
        let holders =
            self.candidates().iter().filter(|found| found.kind() == kind && found.holds_name());
        let names = holders.clone().map(|candidate| candidate.name().as_str());
        let holder = |near| holders.clone().find(|candidate| candidate.name().as_str() == near);
        text::near_names(name, names).into_iter().filter_map(holder).collect()
    }

    /// The candidates whose folder or file is `path`, as it was reached or where it really is.
    pub(crate) fn candidates_at(&self, path: &Utf8Path) -> impl Iterator<Item = &Candidate> {
        let by_path = self.0.by_path.get_or_init(|| {
            let mut by_path = HashMap::<_, Vec<usize>>::new();
            for (index, candidate) in self.candidates().iter().enumerate() {
                let origin = candidate.origin();
                for file in [origin.path(), origin.real_path()].into_iter().flatten() {
                    by_path
                        .entry(skill_folder(file).unwrap_or(file).to_owned())
                        .or_default()
                        .push(index);
                }
            }
            by_path
        });
        by_path.get(path).into_iter().flatten().map(|&index| &self.candidates()[index])
    }

    /// The commands and agents that it may not list. The first call has to `scan` for them.
    pub(crate) fn unlisted(&self, scan: impl FnOnce() -> Catalog) -> &Catalog {
        self.0.unlisted.get_or_init(scan)
    }

    /// The candidates that `name` refers to. Unlike a lookup, this spends no time on a hint for a miss.
    pub fn holders(&self, kind: Kind, name: &Name) -> Vec<&Candidate> {
        let names = self.0.names.get_or_init(|| Names::of(self.candidates()));
        names.resolve(kind, name).iter().map(|&index| &self.candidates()[index]).collect()
    }

    fn lookup<T>(
        &self,
        kind: Kind,
        name: &str,
        pick: fn(&Candidate) -> Option<&T>,
    ) -> Result<&T, LookupError> {
        let found = self.holders(kind, &name.into());
        match found[..] {
            [] => Err(LookupError::not_found(kind, name, &self.near(kind, name))),
            [only] => pick(only)
                .filter(|_| only.loaded().is_some())
                .ok_or_else(|| LookupError::not_loaded(name, only)),
            _ => Err(LookupError::ambiguous(name, &found)),
        }
    }
}
