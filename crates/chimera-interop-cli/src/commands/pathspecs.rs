//! `memory-pathspecs`.

use chimera_interop::memory_pathspecs;

use crate::{App, Failure};

pub(super) fn print(app: &mut App<'_>) -> Result<(), Failure> {
    if app.json {
        let body = serde_json::json!({ "pathspecs": memory_pathspecs(), "diagnostics": [] });
        return Ok(app.screen.json(&body)?);
    }
    Ok(app.screen.document(&memory_pathspecs().join("\n"))?)
}
