//! Cursor: every field is optional. Its `readonly` is read with the other restrictions.

use chimera_model::{Agent, Diagnostic, Harness};

use crate::dialect::{AgentFile, Dialect, KEYS, Owner};
use crate::header::{COMMON, Key, Schema, Shape};

pub(super) static DIALECT: Dialect = Dialect {
    schema: Schema(&[KEYS, COMMON, &[Key::new("is_background", Shape::Word)]]),
    how_to_restrict: "write `readonly: true` in its place",
    telltale_keys: &["readonly", "is_background"],
    ..Dialect::base(Owner::Harness(Harness::Cursor), &read)
};

fn read(file: &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> {
    let body = file.markdown()?;
    let agent = file.agent(body)?;
    Ok(if file.is_on("is_background") { agent.with_background() } else { agent })
}
