//! `authorize`, and what it shares with `agents authorize`.

use chimera_interop::view::Verdict;
use chimera_interop::{Call, Decision, Kind, Offer, Run, Session};

use crate::args::CallArgs;
use crate::screen::{BAD, CAUTION, GOOD, PLAIN};
use crate::{App, Failure};

pub(super) fn main_agent(app: &mut App<'_>, offer: Offer, args: CallArgs) -> Result<(), Failure> {
    let decision = decide(app, &app.session(offer), None, args);
    print(app, &Verdict::new(decision, &app.interop.settings()))
}

/// Decides a call of `run`, or else of the main agent.
pub(super) fn decide(
    app: &App<'_>,
    session: &Session,
    run: Option<&Run>,
    args: CallArgs,
) -> Decision {
    let call = call(args);
    let decision = run.map_or_else(|| session.authorize(&call), |run| run.authorize(&call));
    // A scan is needed only for the kinds that the call names, and cannot undo a denial.
    let catalog = match (&decision, call.names(Kind::Skill), call.names(Kind::Agent)) {
        (Decision::Deny(_), _, _) | (_, [], []) => return decision,
        (_, _, []) => app.interop.scan_only(Kind::Skill),
        (_, [], _) => app.interop.scan_only(Kind::Agent),
        _ => app.interop.scan(),
    };
    match run {
        Some(run) => run.authorize_in(&catalog, &call),
        None => session.authorize_in(&catalog, &call),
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
