//! A file that might be a definition, and what became of it.

use std::sync::Arc;

use chimera_frontmatter::Parsed;
use chimera_model::{Agent, Diagnostic, Kind, Name, Origin, Severity, Skill};

use crate::cache::Version;
use crate::weight::Weigh;

/// What a file turned out to hold, before it is ranked against others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Found {
    pub(crate) item: Item,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Absent where the result must not be cached.
    pub(crate) version: Option<Version>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Skill(Skill),
    Agent(Agent),
    Refused(Box<Refusal>),
    /// Another way to a file that was read before.
    Alias(Kind, Name, Origin),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Refusal {
    kind: Kind,
    name: Name,
    origin: Origin,
    reason: Diagnostic,
}

impl Found {
    pub(crate) fn new(item: Item) -> Found {
        Found { item, diagnostics: Vec::new(), version: None }
    }

    pub(crate) fn skill(parsed: Parsed<Skill>, origin: impl FnOnce() -> Origin) -> Found {
        Found::parsed(Kind::Skill, parsed, Item::Skill, origin)
    }

    pub(crate) fn agent(parsed: Parsed<Agent>, origin: impl FnOnce() -> Origin) -> Found {
        Found::parsed(Kind::Agent, parsed, Item::Agent, origin)
    }

    fn parsed<T>(
        kind: Kind,
        parsed: Parsed<T>,
        item: fn(T) -> Item,
        origin: impl FnOnce() -> Origin,
    ) -> Found {
        let diagnostics = parsed.diagnostics().to_vec();
        let refused_name = parsed.refused_name().cloned();
        let item = parsed.into_result().map(item).unwrap_or_else(|reason| {
            let name = refused_name.unwrap_or_else(|| "".into());
            Item::Refused(Box::new(Refusal { kind, name, origin: origin(), reason }))
        });
        Found { item, diagnostics, version: None }
    }

    /// A file that could not even be read. `name` is the best guess at its name.
    pub(crate) fn refused(kind: Kind, name: &str, origin: Origin, reason: Diagnostic) -> Found {
        let diagnostics = vec![reason.clone()];
        let refusal = Refusal { kind, name: origin.qualify(name), origin, reason };
        Found { item: Item::Refused(Box::new(refusal)), diagnostics, version: None }
    }

    pub(crate) fn name(&self) -> &Name {
        match &self.item {
            Item::Skill(skill) => skill.name(),
            Item::Agent(agent) => agent.name(),
            Item::Refused(refusal) => &refusal.name,
            Item::Alias(_, name, _) => name,
        }
    }

    pub(crate) fn origin(&self) -> &Origin {
        match &self.item {
            Item::Skill(skill) => skill.origin(),
            Item::Agent(agent) => agent.origin(),
            Item::Refused(refusal) => &refusal.origin,
            Item::Alias(.., origin) => origin,
        }
    }

    /// An estimate of the memory that it holds.
    pub(crate) fn weight(&self) -> usize {
        const FIXED: usize = 1024;
        let held = match &self.item {
            Item::Skill(skill) => skill.weight(),
            Item::Agent(agent) => agent.weight(),
            Item::Refused(refusal) => refusal.reason.weight(),
            Item::Alias(..) => 0,
        };
        // The path is also the cache's key, and the real one may be as long.
        let paths = 3 * self.origin().real_path().map_or(0, |path| path.as_str().len());
        FIXED + paths + self.name().weight() + self.diagnostics.weight() + held
    }
}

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
    /// The owner's `disabled` list names it.
    Disabled,
    /// It cannot be loaded. It keeps its name, so no namesake takes its place.
    Rejected(Diagnostic),
    /// It is not a definition: documentation, for example.
    Skipped(Diagnostic),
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
        }
    }
}

/// A file that a scan met, or a definition held in memory.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub(crate) found: Arc<Found>,
    pub(crate) outcome: Outcome,
    /// Its index in the catalog's places.
    pub(crate) place: usize,
}

impl Candidate {
    pub(crate) fn new(found: Arc<Found>, place: usize) -> Candidate {
        let outcome = match &found.item {
            Item::Refused(refusal) if refusal.reason.severity() == Severity::Note => {
                Outcome::Skipped(refusal.reason.clone())
            }
            Item::Refused(refusal) => Outcome::Rejected(refusal.reason.clone()),
            _ => Outcome::Loaded,
        };
        Candidate { found, outcome, place }
    }

    /// Whether it is a skill or an agent.
    pub fn kind(&self) -> Kind {
        match &self.found.item {
            Item::Skill(_) => Kind::Skill,
            Item::Agent(_) => Kind::Agent,
            Item::Refused(refusal) => refusal.kind,
            Item::Alias(kind, ..) => *kind,
        }
    }

    /// The name that it has, or would have had.
    pub fn name(&self) -> &Name {
        self.found.name()
    }

    /// Where it is.
    pub fn origin(&self) -> &Origin {
        self.found.origin()
    }

    /// What became of it.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The problems found in the file itself.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.found.diagnostics
    }

    /// Whether it has `name` as its own, or as its folder's, file's or bare plugin name.
    pub fn bears(&self, name: &Name) -> bool {
        let is_stem = |stem: &str| name == stem || self.origin().qualify(stem) == *name;
        self.name() == name || self.name().bare() == *name || self.stem().is_some_and(is_stem)
    }

    /// The name of its folder, for a skill, or else of its file.
    fn stem(&self) -> Option<&str> {
        let path = self.origin().path()?;
        match self.kind() {
            Kind::Skill if crate::skills::is_skill_file(path.file_name()?) => {
                path.parent()?.file_name()
            }
            _ => path.file_stem(),
        }
    }

    /// The names besides its own that find it: a skill's folder, and a plugin's without the prefix.
    pub(crate) fn other_names(&self) -> impl Iterator<Item = Name> {
        let folder = self.stem().filter(|_| self.kind() == Kind::Skill);
        let in_plugin = self.origin().plugin().into_iter().flat_map(move |_| {
            [Some(self.name().bare()), folder.map(|folder| self.origin().qualify(folder))]
        });
        in_plugin.flatten().chain(folder.map(Name::from))
    }

    /// Whether it is the one that its name refers to.
    pub(crate) fn holds_name(&self) -> bool {
        matches!(self.outcome, Outcome::Loaded | Outcome::Disabled | Outcome::Rejected(_))
    }
}
