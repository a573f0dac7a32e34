//! An agent in JSON.

use chimera_interop::policy::{Role, Taint};
use chimera_interop::{Agent, Diagnostic, Grant, Invocation, Tool, Utf8Path, Utf8PathBuf};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct AgentJson<'a> {
    name: &'a str,
    description: &'a str,
    scope: &'static str,
    source: &'a str,
    path: Option<&'a Utf8Path>,
    manual_only: bool,
    tools: Vec<String>,
    memory: Option<Memory<'a>>,
    model: Model<'a>,
    notes: Vec<Note>,
}

#[derive(Serialize)]
struct Memory<'a> {
    scope: &'static str,
    dir: Utf8PathBuf,
    tools: Vec<&'a str>,
}

#[derive(Serialize)]
struct Model<'a> {
    role: Option<&'static str>,
    id: Option<&'a str>,
}

#[derive(Serialize)]
struct Note {
    code: &'static str,
    severity: &'static str,
    message: String,
}

impl<'a> AgentJson<'a> {
    pub(super) fn new(agent: &'a Agent, grant: &'a Grant, notes: &[Diagnostic]) -> AgentJson<'a> {
        AgentJson {
            name: agent.name().as_str(),
            description: agent.description(),
            scope: agent.origin().scope().as_str(),
            source: agent.origin().source().as_str(),
            path: agent.origin().path(),
            manual_only: agent.invocation() == Invocation::ManualOnly,
            tools: grant.labels(),
            memory: grant.memory_dir().map(|dir| Memory {
                scope: dir.scope().as_str(),
                dir: dir.path(),
                tools: grant.memory_tools().map(Tool::name).collect(),
            }),
            model: Model { role: grant.model().role().map(Role::as_str), id: grant.model().id() },
            notes: notes
                .iter()
                .map(|note| Note {
                    code: note.code().as_str(),
                    severity: note.severity().as_str(),
                    message: note.message(),
                })
                .collect(),
        }
    }
}

/// One agent, bound to the session.
#[derive(Serialize)]
pub(super) struct Shown<'a> {
    #[serde(flatten)]
    agent: AgentJson<'a>,
    removed: Vec<Removed<'a>>,
    system_prompt: &'a str,
    taint: Vec<TaintJson<'a>>,
}

#[derive(Serialize)]
struct Removed<'a> {
    tool: &'a str,
    rule: &'static str,
    reason: String,
}

#[derive(Serialize)]
struct TaintJson<'a> {
    kind: &'static str,
    path: &'a str,
}

impl<'a> Shown<'a> {
    pub(super) fn new(
        agent: AgentJson<'a>,
        grant: &'a Grant,
        system_prompt: &'a str,
        taint: &'a [Taint],
    ) -> Shown<'a> {
        let removed = grant.removed().map(|(tool, rule)| Removed {
            tool: tool.name(),
            rule: rule.as_str(),
            reason: rule.to_string(),
        });
        let taint = taint
            .iter()
            .map(|taint| TaintJson { kind: taint.kind().as_str(), path: taint.source() });
        Shown { agent, removed: removed.collect(), system_prompt, taint: taint.collect() }
    }
}
