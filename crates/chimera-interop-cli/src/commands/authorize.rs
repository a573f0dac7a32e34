//! `authorize`, and what it shares with `agents authorize`.

use chimera_interop::view::Verdict;
use chimera_interop::{
    Call, Cause, Decision, Error, Kind, LookupError, Offer, Reason, Run, Session,
};

use crate::args::CallArgs;
use crate::screen::{BAD, CAUTION, GOOD, PLAIN};
use crate::{App, Failure};

pub(super) fn main_agent(app: &mut App<'_>, offer: Offer, args: CallArgs) -> Result<(), Failure> {
    let decision = decide(app, &app.session(offer), None, args);
    print(app, &Verdict::new(decision, &app.interop.settings()))
}

/// Decides a call of `run`, or else of the main agent.
///
/// A session knows only the names in a call, so the skills and agents are looked up here.
pub(super) fn decide(
    app: &App<'_>,
    session: &Session,
    run: Option<&Run>,
    args: CallArgs,
) -> Decision {
    let call = call(args);
    let decision = run.map_or_else(|| session.authorize(&call), |run| run.authorize(&call));
    if matches!(decision, Decision::Deny(_)) {
        return decision;
    }
    match require_definitions(app, session, run, &call) {
        Ok(()) => decision,
        Err(why) => Decision::Deny(Reason::new(&why.to_string())),
    }
}

fn require_definitions(
    app: &App<'_>,
    session: &Session,
    run: Option<&Run>,
    call: &Call,
) -> Result<(), Error> {
    for &kind in Kind::ALL.iter().filter(|&&kind| !call.names(kind).is_empty()) {
        let catalog = app.interop.scan_only(kind);
        for name in call.names(kind) {
            if kind == Kind::Agent {
                if let Some(agent) = unless_unknown(session.find_agent(&catalog, name))? {
                    session.require_for_model(agent)?;
                }
            } else if let Some(skill) = unless_unknown(session.find_skill(&catalog, name))? {
                run.map_or_else(
                    || session.require_for_model(skill),
                    |run| run.require_skill(skill),
                )?;
            }
        }
    }
    Ok(())
}

/// A name that no file has may be the host's own.
fn unless_unknown<T>(found: Result<T, LookupError>) -> Result<Option<T>, LookupError> {
    match found {
        Err(error) if error.cause() == Cause::NotFound => Ok(None),
        found => found.map(Some),
    }
}

fn call(args: CallArgs) -> Call {
    let mut call = Call::new(args.tool);
    for path in args.path {
        call = call.with_path(path);
    }
    for command in args.command {
        call = call.with_command(command);
    }
    for url in args.url {
        call = call.with_url(url);
    }
    for agent in args.agent {
        call = call.with_agent(agent);
    }
    for skill in args.skill {
        call = call.with_skill(skill);
    }
    call
}

pub(super) fn print(app: &mut App<'_>, verdict: &Verdict) -> Result<(), Failure> {
    if app.json {
        return Ok(app.screen.json(verdict)?);
    }
    let style = match verdict.decision {
        Decision::Allow => GOOD,
        Decision::Ask(_) => CAUTION,
        Decision::Deny(_) => BAD,
    };
    app.screen.wrapped(
        (style, &format!("{}: ", verdict.decision.as_str())),
        PLAIN,
        &app.screen.shorten(&verdict.reason),
    )?;
    app.screen.diagnostics(&verdict.diagnostics);
    Ok(())
}
