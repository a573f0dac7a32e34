//! What a file turned out to hold, before it is ranked against others.

use std::sync::Arc;

use camino::Utf8Path;
use chimera_frontmatter::{
    Dialect, Parsed, Strictness, lint_parsed_agent, lint_parsed_skill, lint_refused_agent,
};
use chimera_fs::{FileSystem, Metadata};
use chimera_model::{
    Agent, Code, Definition, Diagnostic, Fingerprint, Form, Handle, Header, Kind, Name, Origin,
    Skill, skill_folder,
};

use crate::files::exported;
use crate::files::shared::{SharedFolder, SharedFolders, Stamp, are_current, is_same};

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
    /// Present for an agent's file.
    pub(crate) written: Option<Box<WrittenAgent>>,
    /// Present if the file says that an export wrote it.
    pub(crate) stamp: Option<Box<exported::Stamp>>,
}

/// What an agent's file says by itself, before any setting narrows the agent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum WrittenAgent {
    Loaded(Agent),
    /// A slip in a key is often why a file is refused, so a check needs the header.
    Refused(Header),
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
    pub(crate) stamps: Vec<Stamp>,
    pub(crate) shared: Vec<Arc<SharedFolder>>,
    /// Those of the `shared` folders that it was the first to have, and so pays for.
    pub(crate) first_shared: Vec<Arc<SharedFolder>>,
}

impl Pin {
    /// Whether hashing again would give the same, as far as lookups alone can tell.
    pub(crate) fn is_current(&self, fs: &dyn FileSystem, folders: &SharedFolders) -> bool {
        // A failure to read may pass while no file changes.
        self.fingerprint.as_ref().err().is_none_or(|reason| reason.code() == Code::ReviewLimit)
            && are_current(fs, &self.stamps)
            && self.shared.iter().all(|folder| folders.is_current(fs, folder))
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
        let (diagnostics, version, off, pin, written, stamp) = Default::default();
        Record { item, diagnostics, version, off, pin, written, stamp }
    }

    pub(crate) fn skill(parsed: Parsed<Skill>, origin: impl FnOnce() -> Origin) -> Record {
        Record::parsed(Kind::Skill, parsed, Item::Skill, origin)
    }

    pub(crate) fn agent(parsed: Parsed<Agent>, origin: impl FnOnce() -> Origin) -> Record {
        let refused = parsed.refused_header().cloned().map(WrittenAgent::Refused);
        let record = Record::parsed(Kind::Agent, parsed, Item::Agent, origin);
        let written = record.as_agent().cloned().map(WrittenAgent::Loaded).or(refused);
        Record { written: written.map(Box::new), ..record }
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

    /// The problems that loading does not look for, given all the `bytes` of its file.
    ///
    /// `dialect` is that of its folder, if it is among agents.
    pub fn lint(
        &self,
        bytes: &[u8],
        dialect: Option<&Dialect>,
        strictness: Strictness,
    ) -> Vec<Diagnostic> {
        match (self.as_skill(), self.written.as_deref().zip(dialect)) {
            (Some(skill), _) => lint_parsed_skill(skill, bytes, strictness),
            (_, Some((WrittenAgent::Loaded(agent), dialect))) => {
                lint_parsed_agent(agent, dialect, bytes)
            }
            (_, Some((WrittenAgent::Refused(header), dialect))) => {
                lint_refused_agent(header, dialect, self.origin(), bytes)
            }
            (None, None) => Vec::new(),
        }
    }

    /// The same file by another way, which gives it `origin`. Its problems keep the first path.
    pub(crate) fn reached_as(&self, origin: Origin) -> Record {
        let name = self.name_in(&origin);
        let item = match &self.item {
            Item::Skill(skill) => Item::Skill(skill.clone().relocated(name, origin)),
            Item::Agent(agent) => Item::Agent(agent.clone().relocated(name, origin)),
            Item::Refused(refusal) => Item::Refused(Box::new((
                Stub { kind: self.kind(), name, origin },
                refusal.1.clone(),
            ))),
            Item::Alias(_) => return Record::alias(self.kind(), name, origin),
        };
        Record {
            item,
            off: None,
            diagnostics: self.diagnostics.clone(),
            version: self.version,
            pin: self.pin.clone(),
            written: self.written.clone(),
            stamp: self.stamp.clone(),
        }
    }

    /// Its name at `origin`, whose plugin or folder may be another.
    fn name_in(&self, origin: &Origin) -> Name {
        let is_named_by_folder = self.is_skill_folder()
            && self.as_skill().is_some_and(|skill| skill.header().get("name").is_none());
        if let Some(folder) = origin.stem(Kind::Skill).filter(|_| is_named_by_folder) {
            return origin.qualify(Handle::lossy(folder).as_str());
        }
        let name = self.name().as_str();
        origin.qualify(name.strip_prefix(self.origin().qualify("").as_str()).unwrap_or(name))
    }

    /// Takes back the definition if any of its problems, or of `more`, is a breach. It keeps its name.
    pub(crate) fn reject_for(
        &mut self,
        more: Vec<Diagnostic>,
        is_breach: impl Fn(&Diagnostic) -> bool,
    ) {
        let mut problems = [self.diagnostics.clone(), more].concat();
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

    /// Its stamp, if it is an export. What a plugin ships is none, since its source is not here.
    pub fn stamp(&self) -> Option<&exported::Stamp> {
        self.stamp.as_deref().filter(|_| self.origin().plugin().is_none())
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
