//! Keeping memory out of commits.

use camino::Utf8Path;
use chimera_model::MemoryDir;

/// Git pathspecs that leave out every `.claude/agent-memory*` path, at any depth.
///
/// Put them after what you stage: `git add -A -- . <pathspecs>`.
pub fn memory_pathspecs() -> &'static [&'static str] {
    &[
        ":(top,exclude,glob,icase)**/.claude/agent-memory*",
        ":(top,exclude,glob,icase)**/.claude/agent-memory*/**",
    ]
}

/// Whether `path` is, or lies under, a `.claude/agent-memory*` path, and so must not be staged.
///
/// ```
/// use chimera_session::is_memory_path;
///
/// assert!(is_memory_path("app/.claude/agent-memory-local/reviewer/MEMORY.md"));
/// assert!(!is_memory_path(".claude/agents/agent-memory.md"));
/// ```
pub fn is_memory_path(path: impl AsRef<Utf8Path>) -> bool {
    MemoryDir::holds(path.as_ref())
}
