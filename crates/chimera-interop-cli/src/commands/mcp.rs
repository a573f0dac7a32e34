//! `mcp`.

use std::io::{self, Write};

use chimera_interop::{Diagnostic, Harness};
use chimera_mcp::Server;

use crate::{App, Failure};

pub(super) fn serve(app: &mut App<'_>, except: Option<Harness>) -> Result<(), Failure> {
    if app.ledger.is_some() {
        let problem = "--ledger does not go with `mcp`, whose client decides its own calls";
        return Err(Failure::Usage(problem.to_owned()));
    }
    // The bundled skills are Chimera's, and the client is another harness.
    let interop = app.interop.clone().with_bundled_only_if_set();
    let mut server = Server::new(interop).reporting(report);
    if let Some(harness) = except {
        server = server.except(harness);
    }
    Ok(server.serve(io::stdin(), app.screen.output())?)
}

/// A background scan may meet a problem too, and its thread has no screen.
fn report(problem: &Diagnostic) {
    writeln!(io::stderr(), "{}[{}]: {problem}", problem.severity(), problem.code()).ok();
}
