//! The formats of agent file, one module each, and the table that lists them.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod limit;
mod mcp;
mod native;
mod opencode;

use std::fmt;
use std::hash::{Hash, Hasher};

use camino::Utf8Path;
use chimera_model::{Agent, Diagnostic, ToolPattern, ToolRule, Vocabulary};

use crate::agent::AgentFile;
use crate::schema::Schema;

/// The harnesses that `agents.harnesses` can name, in the order of their precedence.
static HARNESSES: &[&Dialect] =
    &[&codex::DIALECT, &gemini::DIALECT, &opencode::DIALECT, &copilot::DIALECT, &cursor::DIALECT];

/// What names an agent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Naming {
    /// `name`, or else the file's stem.
    HeaderOrFile,
    /// `name`, or else the file's path below the agents folder.
    HeaderOrPath,
    /// The file's stem, less any `.agent`; `name` is only a label.
    File,
}

/// One harness's format for agent files, and where it keeps them.
pub struct Dialect {
    name: &'static str,
    project_dirs: &'static [&'static str],
    user_dirs: &'static [&'static str],
    extension: &'static str,
    pub(crate) naming: Naming,
    pub(crate) schema: Schema,
    /// The harness's names for tools, and the canonical names that they stand for.
    pub(crate) tool_names: &'static [(&'static [&'static str], &'static [&'static str])],
    /// Reads a name that is not in `tool_names`, such as an MCP tool's.
    other_tool: fn(&str) -> Option<Vec<ToolPattern>>,
    /// Reads the file and the keys that are the harness's own.
    pub(crate) read: fn(&mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic>,
}

impl Dialect {
    /// Claude Code's format.
    pub fn claude() -> &'static Dialect {
        &claude::DIALECT
    }

    /// The format of the host's own agents folder. A file with a `name` is read as Claude Code's.
    pub fn native() -> &'static Dialect {
        &native::DIALECT
    }

    /// The other harnesses' formats: Codex, Gemini CLI, OpenCode, Copilot and Cursor.
    pub fn harnesses() -> &'static [&'static Dialect] {
        HARNESSES
    }

    /// The harness's name, in lower case.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its agents folders in a project.
    pub fn project_dirs(&self) -> &'static [&'static str] {
        self.project_dirs
    }

    /// Its agents folders in the home, each starting with `~`.
    pub fn user_dirs(&self) -> &'static [&'static str] {
        self.user_dirs
    }

    /// The extension of its files.
    pub fn extension(&self) -> &'static str {
        self.extension
    }

    /// The name that a file at `path` gives its agent, where nothing else names it.
    pub fn name_of_file<'a>(&self, path: &'a Utf8Path) -> &'a str {
        let stem = path.file_stem().unwrap_or_default();
        stem.strip_suffix(".agent").filter(|_| self.naming == Naming::File).unwrap_or(stem)
    }

    /// The canonical names that the harness's own `name` stands for.
    pub(crate) fn meaning(&self, name: &str) -> Option<Vec<ToolPattern>> {
        let row = self
            .tool_names
            .iter()
            .find(|(own, _)| own.iter().any(|own| own.eq_ignore_ascii_case(name)));
        row.map(|(_, canonical)| canonical.iter().copied().map(ToolPattern::new).collect())
    }

    /// Gives `rule` the meaning that it has in this harness. Claude Code's names keep theirs.
    pub(crate) fn translate(&self, rule: ToolRule) -> ToolRule {
        let name = rule.name();
        if Vocabulary::Claude.canonical(name) == Some(name) || name.starts_with("mcp__") {
            return rule;
        }
        match self.meaning(name).or_else(|| (self.other_tool)(name)) {
            Some(patterns) => rule.with_patterns(patterns),
            None => rule,
        }
    }
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Dialect) -> bool {
        self.name == other.name
    }
}

impl Eq for Dialect {}

impl Hash for Dialect {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Dialect").field(&self.name).finish()
    }
}
