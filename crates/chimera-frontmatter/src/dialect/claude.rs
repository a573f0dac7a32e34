//! Claude Code: Markdown with a required `name` and `description`.

use chimera_model::{Agent, Diagnostic};

use super::{Dialect, Naming};
use crate::agent::{AgentFile, KEYS};
use crate::schema::{COMMON, Schema};

pub(super) static DIALECT: Dialect = Dialect {
    name: "claude",
    project_dirs: &[".claude/agents"],
    user_dirs: &["~/.claude/agents"],
    extension: "md",
    naming: Naming::HeaderOrFile,
    schema: Schema(&[KEYS, COMMON]),
    tool_names: &[],
    other_tool: |_| None,
    read: |file| {
        let body = file.markdown()?;
        agent(file, body)
    },
};

pub(super) fn agent(file: &mut AgentFile<'_, '_>, body: &str) -> Result<Agent, Diagnostic> {
    // In a plugin, Claude Code loads any file under its file name.
    if file.origin.plugin().is_none() {
        if !file.has_text("name") {
            return Err(file.documentation("`name`"));
        }
        file.require("description")?;
    }
    file.agent(body)
}
