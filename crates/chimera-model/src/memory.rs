use camino::{Utf8Path, Utf8PathBuf};

use crate::Handle;
use crate::keyword::keywords;

keywords! {
    /// Where an agent keeps its notes between runs.
    pub enum MemoryScope {
        /// In the owner's Claude folder, for every project.
        User = "user",
        /// In the project.
        Project = "project",
        /// In the project, in a folder that is meant to stay on this machine.
        Local = "local",
    }
}

/// An agent's memory directory. Every folder between its base and it must be real, not a link.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemoryDir {
    scope: MemoryScope,
    base: Utf8PathBuf,
    relative: Utf8PathBuf,
}

impl MemoryDir {
    /// The file whose start goes into the agent's prompt.
    pub const INDEX: &'static str = "MEMORY.md";
    /// The directory of the agent `name`.
    ///
    /// `base` is the owner's Claude folder for [`MemoryScope::User`], and else a project folder.
    pub fn new(scope: MemoryScope, base: impl Into<Utf8PathBuf>, name: &Handle) -> MemoryDir {
        let folders: &[&str] = match scope {
            MemoryScope::User => &["agent-memory"],
            MemoryScope::Project => &[".claude", "agent-memory"],
            MemoryScope::Local => &[".claude", "agent-memory-local"],
        };
        let relative = folders.iter().copied().chain([name.as_str()]).collect();
        MemoryDir { scope, base: base.into(), relative }
    }

    /// Whether `path` is, or lies under, a `.claude/agent-memory*` path, where a project's memory is.
    pub fn holds(path: &Utf8Path) -> bool {
        path.iter().zip(path.iter().skip(1)).any(|(parent, name)| {
            parent.eq_ignore_ascii_case(".claude")
                && name.to_ascii_lowercase().starts_with("agent-memory")
        })
    }

    /// Its scope.
    pub fn scope(&self) -> MemoryScope {
        self.scope
    }

    /// The folder that it lies under, which may itself be a link.
    pub fn base(&self) -> &Utf8Path {
        &self.base
    }

    /// Its path below the base.
    pub fn relative(&self) -> &Utf8Path {
        &self.relative
    }

    /// Its whole path.
    pub fn path(&self) -> Utf8PathBuf {
        self.base.join(&self.relative)
    }
}
