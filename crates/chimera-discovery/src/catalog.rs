//! The result of a scan.

use std::sync::{Arc, OnceLock};

use chimera_config::Settings;
use chimera_model::{Agent, Diagnostic, Kind, Name, Skill, text};

use crate::candidate::{Candidate, Item, Outcome};
use crate::names::Names;
use crate::root::Place;

/// What one scan found. It never changes, and cloning it is cheap.
///
/// Everything in it comes in one total order, so equal inputs give equal output.
#[derive(Clone, Debug)]
pub struct Catalog(pub(crate) Arc<Contents>);

#[derive(Debug)]
pub(crate) struct Contents {
    pub(crate) skills: Vec<Skill>,
    pub(crate) agents: Vec<Agent>,
    pub(crate) candidates: Vec<Candidate>,
    /// Made by the first lookup, which a listing never needs.
    pub(crate) names: OnceLock<Names>,
    pub(crate) places: Vec<Place>,
    pub(crate) consulted: Vec<camino::Utf8PathBuf>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) settings: Settings,
    pub(crate) stats: ScanStats,
}

/// How much work a scan did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScanStats {
    pub(crate) parsed: usize,
    pub(crate) cached: usize,
}

impl ScanStats {
    /// Definition files that were opened and parsed.
    pub fn parsed(&self) -> usize {
        self.parsed
    }

    /// Definition files that were unchanged, and so not opened.
    pub fn cached(&self) -> usize {
        self.cached
    }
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
    /// The loaded skills: bundled, project, user, foreign, then plugins', by name within a root.
    pub fn skills(&self) -> &[Skill] {
        &self.0.skills
    }

    /// Finds a skill by its name, its folder's name, or a plugin skill's bare name.
    pub fn skill(&self, name: &str) -> Result<&Skill, LookupError> {
        self.lookup(Kind::Skill, name, |item| {
            if let Item::Skill(skill) = item { Some(skill) } else { None }
        })
    }

    /// The loaded agents: the project's, the owner's, then plugins', by name within a root.
    pub fn agents(&self) -> &[Agent] {
        &self.0.agents
    }

    /// Finds an agent by its name, or a plugin agent by its bare name.
    pub fn agent(&self, name: &str) -> Result<&Agent, LookupError> {
        self.lookup(Kind::Agent, name, |item| {
            if let Item::Agent(agent) = item { Some(agent) } else { None }
        })
    }

    /// Every file that the scan met, highest-ranked first.
    pub fn candidates(&self) -> &[Candidate] {
        &self.0.candidates
    }

    /// Every place that was searched or is switched off, highest-ranked first.
    pub fn places(&self) -> &[Place] {
        &self.0.places
    }

    /// Every problem, those of the settings included.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The settings that the scan used.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// How much work the scan did.
    pub fn stats(&self) -> ScanStats {
        self.0.stats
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

    fn names(&self) -> &Names {
        self.0.names.get_or_init(|| Names::of(self.candidates()))
    }

    fn lookup<T>(
        &self,
        kind: Kind,
        name: &str,
        pick: fn(&Item) -> Option<&T>,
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
            [only] => match (only.outcome(), pick(&only.found.item)) {
                (Outcome::Loaded, Some(item)) => return Ok(item),
                (Outcome::Rejected(reason), _) => (
                    LookupErrorKind::Rejected,
                    format!("the {kind} `{name}` was rejected: {reason}"),
                ),
                _ => (
                    LookupErrorKind::Disabled,
                    format!(
                        "the {kind} `{name}` is switched off; remove it from `{kind}s.disabled` to use it"
                    ),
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
