//! Claude Code, whose formats are the ones that the others are described against.

mod blurb;
pub(crate) mod header;
mod loader;

use std::borrow::Cow;

use chimera_model::{Agent, Diagnostic, Harness};

pub use self::header::claude_reads_header;
use super::formats::{CommandFormat, Formats};
use crate::dialect::{AgentFile, Dialect, Owner};
use crate::loaders::Loader;
use crate::skill;

pub(super) static FORMATS: Formats = Formats {
    agents: &DIALECT,
    agent_loader: loader::AGENTS,
    // It loads a skill whatever its header holds, under its folder's name.
    skills: Loader {
        fields: |file| Ok(Cow::Owned(header::fields(file).unwrap_or_default())),
        name_key: None,
        listed_name: str::to_owned,
        blurb: blurb::blurb,
    },
    commands: CommandFormat {
        schema: skill::SCHEMA,
        is_skill: true,
        // Its own manual writes a hint that way.
        forgives_hint: true,
        ..CommandFormat::PLAIN
    },
};

/// Markdown with a required `name` and `description`.
static DIALECT: Dialect = Dialect {
    knows_all_keys: true,
    knows_all_tools: true,
    ..Dialect::base(Owner::Harness(Harness::Claude), &read_agent)
};

fn read_agent(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let body = file.markdown()?;
    file.named_agent(body)
}
