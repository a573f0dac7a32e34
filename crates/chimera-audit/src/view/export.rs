use camino::Utf8PathBuf;
use chimera_model::{Diagnostic, Harness, Name, Source, text};
use serde::Serialize;

/// What an export did, or would do: `agents export`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExportReport {
    /// The harness that it is for.
    pub to: Harness,
    /// The agents that have a file there, also those whose file needed no change.
    pub exported: Vec<ExportedAgent>,
    /// The agents for which it failed.
    pub refused: Vec<UnexportedAgent>,
    /// The earlier exports whose source is gone, off or now refused.
    pub removed: Vec<Utf8PathBuf>,
    /// The agents that are not loaded here, or that the harness already has.
    pub left_out: Vec<UnexportedAgent>,
    /// The earlier exports that may be out of date, but stay.
    pub kept: Vec<KeptExport>,
    /// The sources of agents that are not switched on, and so were not searched.
    pub off: Vec<Source>,
    /// The problems of the scan.
    pub diagnostics: Vec<Diagnostic>,
}

/// An agent in the target's format.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExportedAgent {
    /// Its name here.
    pub name: Name,
    /// Its name in the target.
    pub exported_as: String,
    /// Its file in the target's folder.
    pub path: Utf8PathBuf,
    /// Whether that file was written, and was not the same already.
    pub changed: bool,
    /// The tools, rules and keys that the agent has here and not in the target.
    pub lost: Vec<String>,
    /// The tools and calls that the agent has only in the target. Empty unless wider agents are allowed.
    pub gained: Vec<String>,
    /// What else differs in the target.
    pub notes: Vec<String>,
}

/// An agent that has no export.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnexportedAgent {
    /// Its name here.
    pub name: Name,
    /// Why, in one line.
    pub reason: String,
    /// If it is refused for being wider, the tools and calls that it would have gained.
    pub gained: Vec<String>,
}

/// An earlier export that was neither replaced nor removed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KeptExport {
    /// Its file.
    pub path: Utf8PathBuf,
    /// Why, in one line.
    pub reason: String,
}

impl ExportReport {
    /// Whether any file is written or removed.
    pub fn has_changes(&self) -> bool {
        !self.removed.is_empty() || self.exported.iter().any(|agent| agent.changed)
    }
}

impl UnexportedAgent {
    pub(crate) fn new(name: &Name, reason: impl ToString) -> UnexportedAgent {
        UnexportedAgent {
            name: name.clone(),
            reason: text::one_line(&reason.to_string()),
            gained: Vec::new(),
        }
    }
}
