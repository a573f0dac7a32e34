//! A file that might be a definition, and what became of it.

use std::sync::Arc;

use chimera_frontmatter::Parsed;
use chimera_model::{Agent, Diagnostic, Kind, Name, Origin, Severity, Skill, ToolAccess, Value};

use crate::cache::Version;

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
        }
    }

    pub(crate) fn origin(&self) -> &Origin {
        match &self.item {
            Item::Skill(skill) => skill.origin(),
            Item::Agent(agent) => agent.origin(),
            Item::Refused(refusal) => &refusal.origin,
        }
    }

    /// An estimate of the memory that it holds.
    pub(crate) fn weight(&self) -> usize {
        const FIXED: usize = 1024;
        let held = match &self.item {
            Item::Skill(skill) => {
                let texts = [Some(skill.description()), skill.when_to_use(), skill.argument_hint()];
                let lists = skill.allowed_tools().len() + skill.arguments().map_or(0, <[_]>::len);
                texts.iter().flatten().map(|text| text.len()).sum::<usize>()
                    + 128 * lists
                    + fields_weight(skill.extra())
            }
            Item::Agent(agent) => {
                let listed = if let ToolAccess::Listed(lists) = agent.tools() {
                    lists.iter().flatten().count()
                } else {
                    0
                };
                let lists = listed + agent.denied().len() + agent.skills().len();
                agent.description().len()
                    + agent.body().len()
                    + 128 * lists
                    + fields_weight(agent.extra())
            }
            Item::Refused(_) => 0,
        };
        FIXED * (1 + self.diagnostics.len()) + held
    }
}

fn fields_weight(fields: &[(String, Value)]) -> usize {
    fn weight(value: &Value) -> usize {
        64 + match value {
            Value::List(items) => items.iter().map(weight).sum(),
            Value::Map(fields) => fields_weight(fields),
            scalar => scalar.as_str().map_or(0, str::len),
        }
    }
    fields.iter().map(|(key, value)| key.len() + weight(value)).sum()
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
        self.name() == name || self.name().bare() == *name || self.file_name_is(name)
    }

    /// Whether its folder (for a skill) or its file (for an agent) is called `name`.
    pub(crate) fn file_name_is(&self, name: &Name) -> bool {
        let file_name = self.origin().path().and_then(|path| match self.kind() {
            Kind::Skill if crate::skills::is_skill_file(path.file_name()?) => {
                path.parent()?.file_name()
            }
            _ => path.file_stem(),
        });
        file_name
            .is_some_and(|file_name| name == file_name || self.origin().qualify(file_name) == *name)
    }

    /// Whether it is the one that its name refers to.
    pub(crate) fn holds_name(&self) -> bool {
        matches!(self.outcome, Outcome::Loaded | Outcome::Disabled | Outcome::Rejected(_))
    }
}
