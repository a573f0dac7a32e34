//! The result of a scan, and what it is made from.
//!
//! What one file holds is a `Found`, which the cache keeps. A scan wraps it in a [`Candidate`],
//! which says what became of it this time, and adds that to the [`Findings`] beside its [`Place`].
//! Once the ranking has settled each [`Outcome`], the findings are a [`Catalog`].

pub(crate) mod candidate;
pub(crate) mod changes;
pub(crate) mod findings;
pub(crate) mod found;
pub(crate) mod names;
pub(crate) mod place;
pub(crate) mod switch;

use std::sync::{Arc, OnceLock};

use chimera_config::Settings;
use chimera_model::{Agent, Code, Diagnostic, Invocation, Kind, Name, Scope, Skill, text};

use self::candidate::{Candidate, Outcome, how_to_approve};
use self::findings::{Findings, ScanStats};
use self::names::Names;
use self::place::Place;
use crate::skill::is_skill_file;
use crate::skill::resources::Withheld;

/// What one scan found. It never changes, and cloning it is cheap.
///
/// Everything in it comes in one total order, so equal inputs give equal output.
#[derive(Clone, Debug)]
pub struct Catalog(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    findings: Findings,
    skills: Vec<Skill>,
    agents: Vec<Agent>,
    /// Made by the first lookup, which a listing never needs.
    names: OnceLock<Names>,
    withheld: OnceLock<Withheld>,
    settings: Settings,
}

/// Why a name gave nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct LookupError {
    kind: LookupErrorKind,
    message: String,
}

/// The kinds of [`LookupError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LookupErrorKind {
    /// Nothing has the name.
    NotFound,
    /// Several plugins have it as a bare name.
    Ambiguous,
    /// The owner switched it off.
    Disabled,
    /// The file that has it was rejected.
    Rejected,
    /// Review is required, and the owner has not approved it as it is now.
    Unapproved,
}

impl LookupError {
    /// Why the name gave nothing.
    pub fn kind(&self) -> LookupErrorKind {
        self.kind
    }

    fn new(kind: LookupErrorKind, message: &str) -> LookupError {
        LookupError { kind, message: text::one_line(message) }
    }
}

impl Catalog {
    /// The catalog of `findings`, whose outcomes are settled.
    pub(crate) fn new(mut findings: Findings, settings: Settings) -> Catalog {
        let mut loaded: Vec<&Candidate> =
            findings.candidates.iter().filter(|it| it.outcome == Outcome::Loaded).collect();
        loaded.sort_by_key(|it| (it.origin().scope() != Scope::Bundled, it.place, it.name()));
        loaded.iter().for_each(|it| findings.places[it.place].loaded += 1);
        let skills = loaded.iter().filter_map(|it| it.skill().cloned()).collect();
        let agents = loaded.iter().filter_map(|it| it.agent().cloned()).collect();
        Catalog(Arc::new(Contents {
            findings,
            skills,
            agents,
            names: OnceLock::new(),
            withheld: OnceLock::new(),
            settings,
        }))
    }

    /// Files besides definitions that decided the result.
    pub(crate) fn consulted(&self) -> &[camino::Utf8PathBuf] {
        &self.0.findings.consulted
    }

    /// The loaded skills: bundled ones, then the others in the order of their roots, and by name within one.
    pub fn skills(&self) -> &[Skill] {
        &self.0.skills
    }

    /// Finds a skill by its name, its folder's name, or a plugin skill's bare name.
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

    /// Up to five names that `name` could be a slip for, or a part of.
    pub fn near_names(&self, kind: Kind, name: &str) -> Vec<&str> {
        let holders =
            self.candidates().iter().filter(|found| found.kind() == kind && found.holds_name());
        let names = holders.map(|candidate| candidate.name().as_str());
        let mut near = text::near(name, names.clone());
        if near.is_empty() && name.chars().count() > 2 {
            let part = name.to_lowercase();
            near.extend(names.filter(|whole| whole.to_lowercase().contains(&part)).take(5));
        }
        near.truncate(5);
        near
    }

    pub(crate) fn withheld(&self) -> &Withheld {
        let is_withheld = |it: &&Candidate| match it.outcome() {
            Outcome::Loaded => {
                it.skill().is_some_and(|it| it.invocation() == Invocation::ManualOnly)
            }
            Outcome::SameFile(_) | Outcome::Skipped(_) => false,
            _ => it.kind() == Kind::Skill,
        };
        self.0.withheld.get_or_init(|| {
            let origins = self.candidates().iter().filter(is_withheld).map(Candidate::origin);
            let files = origins.flat_map(|it| [it.path(), it.real_path()]).flatten();
            let homes =
                files.filter_map(|file| match file.file_name().is_some_and(is_skill_file) {
                    true => file.parent(),
                    false => Some(file),
                });
            homes.map(Into::into).collect()
        })
    }

    fn names(&self) -> &Names {
        self.0.names.get_or_init(|| Names::of(self.candidates()))
    }

    fn lookup<T>(
        &self,
        kind: Kind,
        name: &str,
        pick: fn(&Candidate) -> Option<&T>,
    ) -> Result<&T, LookupError> {
        let found = self.names().resolve(kind, &Name::from(name));
        let found: Vec<&Candidate> = found.iter().map(|&index| &self.candidates()[index]).collect();
        let (error, message) = match found[..] {
            [] => {
                let near = self.near_names(kind, name);
                let hint = near
                    .first()
                    .map(|near| format!("; did you mean `{near}`?"))
                    .unwrap_or_default();
                (LookupErrorKind::NotFound, format!("no {kind} is called `{name}`{hint}"))
            }
            [only] => match (only.outcome(), pick(only)) {
                (Outcome::Loaded, Some(item)) => return Ok(item),
                // A model may read these two, so they have no word of the file's, not even its name.
                (Outcome::Unapproved(why), _) => {
                    let remedy = match why.code() {
                        Code::Unapproved => how_to_approve(name),
                        _ => why.remedy().unwrap_or_default().to_owned(),
                    };
                    let problem = why.problem();
                    (
                        LookupErrorKind::Unapproved,
                        format!("the {kind} `{name}` is not approved: {problem}; {remedy}"),
                    )
                }
                (Outcome::Rejected(_), _) if only.withheld => (
                    LookupErrorKind::Rejected,
                    format!("the {kind} `{name}` was rejected; `chimera-interop check` says why"),
                ),
                (Outcome::Rejected(reason), _) => (
                    LookupErrorKind::Rejected,
                    format!("the {kind} `{name}` was rejected: {reason}"),
                ),
                _ => (
                    LookupErrorKind::Disabled,
                    match only.switched_off_by() {
                        Some(why) => format!("the {kind} `{name}` is switched off: {why}"),
                        None => format!(
                            "the {kind} `{name}` is switched off; remove it from `{kind}s.disabled` to use it"
                        ),
                    },
                ),
            },
            _ => {
                let names: Vec<&str> =
                    found.iter().map(|candidate| candidate.name().as_str()).collect();
                (
                    LookupErrorKind::Ambiguous,
                    format!("`{name}` is ambiguous; use one of {}", names.join(", ")),
                )
            }
        };
        Err(LookupError::new(error, &message))
    }
}
