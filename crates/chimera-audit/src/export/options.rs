//! What to export, and where to.

use camino::Utf8PathBuf;
use chimera_model::Harness;

/// Which agents to export, for which harness, and where to.
#[derive(Clone, Debug)]
#[must_use]
pub struct ExportOptions {
    pub(super) target: Harness,
    /// Absent for every agent.
    pub(super) names: Option<Vec<String>>,
    pub(super) out: Option<Utf8PathBuf>,
    pub(super) allows_wider: bool,
}

impl ExportOptions {
    /// Every agent that a scan loads, into the folders in which `target` looks.
    pub fn new(target: Harness) -> ExportOptions {
        ExportOptions { target, names: None, out: None, allows_wider: false }
    }

    /// Exports only the agents of these names, and leaves the others' files alone.
    ///
    /// An empty list exports nothing.
    pub fn with_names(self, names: impl IntoIterator<Item = impl Into<String>>) -> ExportOptions {
        ExportOptions { names: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Writes every agent into `dir`, in place of the target's own folders, even an agent that the
    /// target already loads. A relative `dir` starts from the project.
    pub fn with_out(self, dir: impl Into<Utf8PathBuf>) -> ExportOptions {
        ExportOptions { out: Some(dir.into()), ..self }
    }

    /// Also writes an agent that would have more tools in the target than its author gave it.
    ///
    /// Without this, such an agent is refused. The report says what each one gained.
    pub fn allowing_wider(self) -> ExportOptions {
        ExportOptions { allows_wider: true, ..self }
    }
}
