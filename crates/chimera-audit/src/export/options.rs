//! What to export, and where to.

use camino::Utf8PathBuf;
use chimera_model::Harness;

/// What an export is asked for.
#[derive(Clone, Debug)]
#[must_use]
pub struct ExportOptions {
    pub(super) target: Harness,
    pub(super) names: Vec<String>,
    pub(super) out: Option<Utf8PathBuf>,
    pub(super) allows_wider: bool,
}

impl ExportOptions {
    /// Every agent that a scan loads, into the folders in which `target` looks.
    pub fn new(target: Harness) -> ExportOptions {
        ExportOptions { target, names: Vec::new(), out: None, allows_wider: false }
    }

    /// Exports only the agents of these names, and leaves the others' files alone.
    pub fn with_names(self, names: impl IntoIterator<Item = impl Into<String>>) -> ExportOptions {
        ExportOptions { names: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Writes every agent into `dir`, whatever the target already has. It may be relative to the project.
    pub fn with_out(self, dir: impl Into<Utf8PathBuf>) -> ExportOptions {
        ExportOptions { out: Some(dir.into()), ..self }
    }

    /// Also writes the agents from which the target cannot withhold what their authors did.
    pub fn allowing_wider(self) -> ExportOptions {
        ExportOptions { allows_wider: true, ..self }
    }
}
