//! What the target already has, apart from exports.

use chimera_model::{Harness, Origin, Row};

pub(super) struct Target {
    pub(super) harness: Harness,
    /// Whether the export goes to a folder of the owner's choice.
    pub(super) is_out: bool,
}

impl Target {
    /// Whether the file at `origin` is one of its own.
    pub(super) fn owns(&self, origin: &Origin) -> bool {
        let dirs = Row::of(self.harness).agents;
        let mut dirs = dirs.project.iter().chain(dirs.user);
        let is_own = dirs.any(|dir| *dir == origin.source().as_str())
            || (origin.is_in_settings() && self.harness == Harness::OpenCode)
            || origin.plugin().is_some_and(|plugin| plugin.installer() == Some(self.harness));
        is_own && !self.is_out
    }
}
