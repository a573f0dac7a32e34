//! What a file turned out to hold, before it is ranked against others.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::Parsed;
use chimera_fs::{FileSystem, Metadata};
use chimera_model::{
    Agent, Code, Definition, Diagnostic, Fingerprint, Form, Kind, Name, Origin, Skill, skill_folder,
};

/// What one file holds, whatever becomes of it. The cache keeps these from scan to scan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub(crate) item: Item,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Absent where no file was read.
    pub(crate) version: Option<Version>,
    /// Why a record beside the file switches it off, if one does.
    pub(crate) off: Option<String>,
    /// Present for a third party's definition if review is required.
    pub(crate) pin: Option<Arc<Pin>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Skill(Skill),
    Agent(Agent),
    Refused(Box<(Stub, Diagnostic)>),
    /// Another way to a file that was read before.
    Alias(Box<Stub>),
}

/// What is known of a file that gave no definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stub {
    kind: Kind,
    name: Name,
    origin: Origin,
}

/// A definition's file, and the files that restrict it, as they were when they were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    pub(crate) file: Metadata,
    pub(crate) sidecar: Option<Metadata>,
    pub(crate) bundle: Option<Metadata>,
}

/// What hashing a definition's files gave.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Pin {
    /// An error says why it cannot be approved.
    pub(crate) fingerprint: Result<Fingerprint, Diagnostic>,
    /// Each path that decided the result, and what it led to.
    pub(crate) stamps: Vec<(Utf8PathBuf, Option<Metadata>)>,
}

impl Pin {
    /// Whether hashing again would give the same, as far as lookups alone can tell.
    pub(crate) fn is_current(&self, fs: &dyn FileSystem) -> bool {
        // A failure to read may pass while no file changes.
        self.fingerprint.as_ref().err().is_none_or(|it| it.code() == Code::ReviewLimit)
            && self.stamps.iter().all(|(path, before)| is_same(fs.follow(path).ok(), *before))
    }
}

fn is_same(now: Option<Metadata>, before: Option<Metadata>) -> bool {
    match (now, before) {
        (Some(now), Some(before)) => now.is_unchanged_since(&before),
        (now, before) => now == before,
    }
}

impl Version {
    pub(crate) fn is_unchanged_since(&self, earlier: &Version) -> bool {
        self.file.is_unchanged_since(&earlier.file)
            && is_same(self.sidecar, earlier.sidecar)
            && is_same(self.bundle, earlier.bundle)
    }
}

impl Record {
    pub(crate) fn new(item: Item) -> Record {
        Record { item, diagnostics: Vec::new(), version: None, off: None, pin: None }
    }

    pub(crate) fn skill(parsed: Parsed<Skill>, origin: impl FnOnce() -> Origin) -> Record {
        Record::parsed(Kind::Skill, parsed, Item::Skill, origin)
    }

    pub(crate) fn agent(parsed: Parsed<Agent>, origin: impl FnOnce() -> Origin) -> Record {
        Record::parsed(Kind::Agent, parsed, Item::Agent, origin)
    }

    fn parsed<T>(
        kind: Kind,
        parsed: Parsed<T>,
        item: fn(T) -> Item,
        origin: impl FnOnce() -> Origin,
    ) -> Record {
        let diagnostics = parsed.diagnostics().to_vec();
        let refused_name = parsed.refused_name().cloned();
        let item = parsed.into_result().map(item).unwrap_or_else(|reason| {
            let name = refused_name.unwrap_or_else(|| "".into());
            Item::Refused(Box::new((Stub { kind, name, origin: origin() }, reason)))
        });
        Record { diagnostics, ..Record::new(item) }
    }

    /// A file that could not even be read. `name` is the best guess at its name.
    pub(crate) fn refused(kind: Kind, name: &str, origin: Origin, reason: Diagnostic) -> Record {
        let diagnostics = vec![reason.clone()];
        let stub = Stub { kind, name: origin.qualify(name), origin };
        Record { diagnostics, ..Record::new(Item::Refused(Box::new((stub, reason)))) }
    }

    /// Takes back the definition if any of its `problems` is a breach. It keeps its name.
    pub(crate) fn reject_for(
        &mut self,
        mut problems: Vec<Diagnostic>,
        is_breach: impl Fn(&Diagnostic) -> bool,
    ) {
        problems.retain(is_breach);
        let Some(gravest) = problems.iter().rev().max_by_key(|breach| breach.severity()) else {
            return;
        };
        let stub =
            Stub { kind: self.kind(), name: self.name().clone(), origin: self.origin().clone() };
        self.item = Item::Refused(Box::new((stub, gravest.clone())));
        problems.retain(|breach| !self.diagnostics.contains(breach));
        self.diagnostics.extend(problems);
    }

    pub(crate) fn alias(kind: Kind, name: Name, origin: Origin) -> Record {
        Record::new(Item::Alias(Box::new(Stub { kind, name, origin })))
    }

    fn identity(&self) -> (Kind, &Name, &Origin) {
        let stub = match &self.item {
            Item::Skill(skill) => return (Kind::Skill, skill.name(), skill.origin()),
            Item::Agent(agent) => return (Kind::Agent, agent.name(), agent.origin()),
            Item::Refused(refusal) => &refusal.0,
            Item::Alias(stub) => stub,
        };
        (stub.kind, &stub.name, &stub.origin)
    }

    pub(crate) fn kind(&self) -> Kind {
        self.identity().0
    }

    pub(crate) fn name(&self) -> &Name {
        self.identity().1
    }

    pub(crate) fn origin(&self) -> &Origin {
        self.identity().2
    }

    /// Its skill or agent, unless it is refused or only an alias.
    pub fn definition(&self) -> Option<Definition<'_>> {
        match &self.item {
            Item::Skill(skill) => Some(skill.into()),
            Item::Agent(agent) => Some(agent.into()),
            Item::Refused(_) | Item::Alias(_) => None,
        }
    }

    pub(crate) fn is_definition(&self) -> bool {
        self.definition().is_some()
    }

    /// Its skill, if it has one.
    pub fn as_skill(&self) -> Option<&Skill> {
        if let Item::Skill(skill) = &self.item { Some(skill) } else { None }
    }

    /// Its agent, if it has one.
    pub fn as_agent(&self) -> Option<&Agent> {
        if let Item::Agent(agent) = &self.item { Some(agent) } else { None }
    }

    /// Whether it is a command. A file that was rejected has only its path to tell by.
    pub fn is_command(&self) -> bool {
        let is_lone_file =
            |path: &Utf8Path| path.extension().is_some() && skill_folder(path).is_none();
        match self.as_skill() {
            Some(skill) => skill.form() == Form::Command,
            None => self.kind() == Kind::Skill && self.origin().path().is_some_and(is_lone_file),
        }
    }

    /// Whether its file was read. If that was tried and failed, its refusal says why.
    pub fn was_read(&self) -> bool {
        self.version.is_some()
    }

    /// Whether it is a skill that is no command.
    pub fn is_skill_folder(&self) -> bool {
        self.kind() == Kind::Skill && !self.is_command()
    }

    /// The names besides its own that find it.
    pub fn other_names(&self) -> Vec<Name> {
        self.origin().other_names(self.kind(), self.name())
    }
}
