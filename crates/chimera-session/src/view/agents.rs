use camino::Utf8PathBuf;
use chimera_discovery::Catalog;
use chimera_model::{
    Agent, Code, Diagnostic, Handle, Header, Invocation, Kind, MemoryScope, Name, Role, Scope,
    Severity, Source,
};
use chimera_policy::{Grant, Removal, Taint, TaintKind};
use serde::{Serialize, Serializer};

use super::problems::Problems;
use super::unapproved::{UnapprovedEntry, held_back};
use crate::{Run, Session};

/// The loaded agents, with what each would get: `agents list`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AgentList {
    /// The agents, in the catalog's order.
    pub agents: Vec<AgentEntry>,
    /// The agents that wait for approval. The key is absent if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unapproved: Vec<UnapprovedEntry>,
    /// Every problem of the scan.
    pub diagnostics: Vec<Diagnostic>,
}

impl AgentList {
    /// All the agents of `catalog`, as `session` would grant them now. This starts none.
    pub fn new(session: &Session, catalog: &Catalog) -> AgentList {
        let entry = |agent| AgentEntry::new(agent, &session.grant(agent));
        AgentList {
            agents: catalog.agents().iter().map(entry).collect(),
            unapproved: held_back(catalog, &[Kind::Agent]),
            diagnostics: catalog.diagnostics().to_vec(),
        }
    }
}

/// An agent in a list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AgentEntry {
    /// Its name.
    pub name: Name,
    /// Its description, whole.
    pub description: String,
    /// Whose it is.
    pub scope: Scope,
    /// Where it was found.
    pub source: Source,
    /// The plugin that ships it. This is not serialised, since `source` names it.
    #[serde(skip)]
    pub plugin: Option<Handle>,
    /// Its file, unless it is in memory.
    pub path: Option<Utf8PathBuf>,
    /// Whether only the owner may start it.
    pub manual_only: bool,
    /// The tools that it holds, with their scopes: `Bash(git *)`.
    pub tools: Vec<String>,
    /// Its memory directory.
    pub memory: Option<Memory>,
    /// The model to run it on.
    pub model: Model,
    /// What it asked for and did not get, and flags for the owner.
    #[serde(serialize_with = "without_places")]
    pub notes: Vec<Diagnostic>,
}

/// An agent's memory directory.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Memory {
    /// Whether it is the owner's or the project's.
    pub scope: MemoryScope,
    /// Its whole path.
    pub dir: Utf8PathBuf,
    /// The tools that the agent holds there and nowhere else.
    pub tools: Vec<String>,
}

/// The model to run an agent on.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Model {
    /// The role that the agent asked for.
    pub role: Option<Role>,
    /// The model's id. `None` means the conversation's model.
    pub id: Option<String>,
}

impl AgentEntry {
    fn new(agent: &Agent, grant: &Grant) -> AgentEntry {
        let origin = agent.origin();
        AgentEntry {
            name: agent.name().clone(),
            description: agent.description().to_owned(),
            scope: origin.scope(),
            source: origin.source().clone(),
            plugin: origin.plugin().map(|plugin| plugin.name().clone()),
            path: origin.path().map(Into::into),
            manual_only: agent.invocation() == Invocation::ManualOnly,
            tools: grant.labels(),
            memory: grant.memory_dir().map(|dir| Memory {
                scope: dir.scope(),
                dir: dir.path(),
                tools: grant.memory_tools().map(|tool| tool.name().to_owned()).collect(),
            }),
            model: Model { role: grant.model().role(), id: grant.model().id().map(Into::into) },
            notes: grant.notes().to_vec(),
        }
    }
}

/// A started agent: `agents show`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AgentDetail {
    /// What a list says of it, with the notes of its start.
    #[serde(flatten)]
    pub entry: AgentEntry,
    /// The session's tools that it lacks.
    pub removed: Vec<RemovedTool>,
    /// Its system prompt.
    pub system_prompt: String,
    /// The untrusted text that the session has seen.
    #[serde(serialize_with = "with_paths")]
    pub taint: Vec<Taint>,
    /// Its whole header, which nothing has vetted or narrowed.
    pub header: Header,
    /// The problems of the settings, and of its own file.
    pub diagnostics: Vec<Diagnostic>,
}

/// A tool that an agent lacks.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RemovedTool {
    /// The host's name for it.
    pub tool: String,
    /// The rule that removed it.
    #[serde(serialize_with = "rule_word")]
    pub rule: Removal,
    /// That rule as a clause.
    pub reason: String,
}

impl AgentDetail {
    /// The view of `run` as it is now, whose agent is from `catalog`.
    pub fn new(run: &Run, catalog: &Catalog) -> AgentDetail {
        AgentDetail::with_problems(run, catalog, &Problems::in_scan(catalog))
    }

    pub(super) fn with_problems(
        run: &Run,
        catalog: &Catalog,
        problems: &Problems<'_>,
    ) -> AgentDetail {
        let (agent, grant) = (run.agent(), run.grant());
        let removed = grant.removed().map(|(tool, rule)| RemovedTool {
            tool: tool.name().to_owned(),
            rule,
            reason: rule.to_string(),
        });
        let own = problems.of(agent.origin());
        AgentDetail {
            entry: AgentEntry { notes: run.notes(), ..AgentEntry::new(agent, &grant) },
            removed: removed.collect(),
            system_prompt: run.system_prompt().to_owned(),
            taint: run.session().taint().entries(),
            header: agent.header().clone(),
            diagnostics: catalog.settings().diagnostics().iter().chain(own).cloned().collect(),
        }
    }
}

/// A note is about the agent that it stands in, so it needs no path or line.
fn without_places<S: Serializer>(notes: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct NoteEntry {
        code: Code,
        severity: Severity,
        message: String,
    }
    let note = |diagnostic: &Diagnostic| NoteEntry {
        code: diagnostic.code(),
        severity: diagnostic.severity(),
        message: diagnostic.message(),
    };
    serializer.collect_seq(notes.iter().map(note))
}

/// A view has `path` where a saved ledger has `source`.
pub(super) fn with_paths<S: Serializer>(taint: &[Taint], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct TaintEntry<'a> {
        kind: TaintKind,
        path: &'a str,
    }
    serializer.collect_seq(
        taint.iter().map(|entry| TaintEntry { kind: entry.kind(), path: entry.source() }),
    )
}

fn rule_word<S: Serializer>(rule: &Removal, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rule.as_str())
}
