//! Plugins that are installed and not loaded.

use chimera_model::Origin;

/// A plugin that a harness knows of, and that is not loaded.
#[derive(Clone, Debug)]
pub struct IdlePlugin {
    /// Its name. Without one, this stands for every plugin that the harness has no record of.
    pub name: Option<String>,
    /// The kind of reason.
    pub cause: IdleCause,
    /// The reason in words, with the file that gave it.
    pub why: String,
}

impl IdlePlugin {
    /// Its name, if a repository may have switched it off. Nothing else may take that name then.
    pub(crate) fn withheld_name(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.cause == IdleCause::Repository)
    }
}

/// What keeps a plugin from being loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdleCause {
    /// A file of the owner's or an administrator's switches it off, or cannot be read.
    Owner,
    /// A file of the repository's switches it off, or cannot be read.
    Repository,
    /// It is not installed for this project.
    NotInstalled,
    /// No file here says whether it is on.
    Unknown,
}

impl IdleCause {
    /// The cause, where a file that has `origin` keeps a plugin off.
    pub(crate) fn by(origin: &Origin) -> IdleCause {
        if origin.scope().is_trusted() { IdleCause::Owner } else { IdleCause::Repository }
    }
}
