//! `mcp`.

use std::io;

use chimera_interop::Harness;
use chimera_mcp::Server;

use crate::{App, Failure};

pub(super) fn serve(app: &mut App<'_>, except: Option<Harness>) -> Result<(), Failure> {
    if app.ledger.is_some() {
        let problem = "--ledger does not go with `mcp`, whose client decides its own calls";
        return Err(Failure::Usage(problem.to_owned()));
    }
    let server = except.into_iter().fold(Server::new(app.interop.clone()), Server::except);
    Ok(server.serve(io::stdin(), app.screen.output())?)
}
