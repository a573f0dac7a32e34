//! Claude Code: Markdown with a required `name` and `description`.

use chimera_model::{Agent, Diagnostic, Harness};

use crate::dialect::definition::{Dialect, Owner};
use crate::dialect::file::AgentFile;
use crate::dialect::keys::KEYS;
use crate::dialect::naming::Naming;
use crate::header::{COMMON, Schema};

pub(super) const HOW_TO_RESTRICT: &str = "write `tools:` with the only tools that it may use, \
    `disallowedTools:` with those that it may not, or `permissionMode: plan`";

pub(super) static DIALECT: Dialect = Dialect {
    owner: Owner::Harness(Harness::Claude),
    extension: "md",
    naming: Naming::HeaderOrFile,
    schema: Schema(&[KEYS, COMMON]),
    tool_names: &[],
    other_tool: &|_| None,
    how_to_restrict: HOW_TO_RESTRICT,
    read: &|file| {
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
