//! Claude Code: Markdown with a required `name` and `description`.

use chimera_model::{Agent, Diagnostic, Harness};

use crate::dialect::{AgentFile, Dialect, Owner};

pub(super) static DIALECT: Dialect = Dialect::base(Owner::Harness(Harness::Claude), &read);

fn read(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let body = file.markdown()?;
    agent(file, body)
}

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
