//! Cursor.
//!
//! Every field of an agent is optional. Its `readonly` is read with the other restrictions.

mod loader;

use chimera_model::{Agent, Diagnostic, Harness};

use super::formats::{CommandFormat, Formats};
use super::gemini;
use crate::dialect::{AgentFile, Dialect, KEYS, Owner};
use crate::header::{COMMON, Key, Schema, Shape};
use crate::loaders::{Blurb, Loader};

pub(super) static FORMATS: Formats = Formats {
    agents: &DIALECT,
    agent_loader: loader::AGENTS,
    // Cursor does not document its parser, so it is given the most forgiving one.
    skills: Loader {
        fields: gemini::skill_fields,
        name_key: Some("name"),
        listed_name: str::to_owned,
        blurb: Blurb::plain,
    },
    commands: CommandFormat::PLAIN,
};

static DIALECT: Dialect = Dialect {
    schema: Schema(&[KEYS, COMMON, &[Key::new("is_background", Shape::Word)]]),
    how_to_restrict: "write `readonly: true` in its place",
    telltale_keys: &["readonly", "is_background"],
    ..Dialect::base(Owner::Harness(Harness::Cursor), &read_agent)
};

fn read_agent(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let body = file.markdown()?;
    let agent = file.agent(body)?;
    Ok(if file.is_on("is_background") { agent.with_background() } else { agent })
}
