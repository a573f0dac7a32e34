//! `taint`, and the taint of listings.

use chimera_interop::view::TaintList;
use chimera_interop::{Agent, Invocation, Listing, Skill, Taint, TaintKind};

use crate::screen::PLAIN;
use crate::{App, Failure};

/// Records the host's own untrusted input, and shows the ledger.
pub(super) fn record(app: &mut App<'_>, sources: Vec<String>) -> Result<(), Failure> {
    if app.ledger.is_none() {
        return Err(Failure::Usage("taint is kept in a ledger; pass --ledger FILE".to_owned()));
    }
    let session = app.session([]);
    for source in sources {
        session.taint().record(Taint::new(TaintKind::Host, source));
    }
    let list = TaintList::new(session.taint(), &app.interop.settings());
    if app.json {
        return Ok(app.screen.json(&list)?);
    }
    for entry in &list.taint {
        app.screen.line(&[(PLAIN, &app.screen.shorten(entry.to_string()))])?;
    }
    app.screen.diagnostics(&list.diagnostics);
    Ok(())
}

/// A host may build its own prompt from a listing, so each description in one goes on the ledger.
///
/// A prompt section leaves out what is manual-only. A listing does not, so that mark is dropped.
pub(super) fn record_descriptions(app: &App<'_>, skills: &[Skill], agents: &[Agent]) {
    if app.ledger.is_none() {
        return;
    }
    let session = app.session([]);
    let skills: Vec<Skill> =
        skills.iter().map(|skill| skill.clone().with_invocation(Invocation::Anyone)).collect();
    let agents: Vec<Agent> =
        agents.iter().map(|agent| agent.clone().with_invocation(Invocation::Anyone)).collect();
    session.skills_section(&skills, Listing::new());
    session.agents_section(&agents, Listing::new());
}
