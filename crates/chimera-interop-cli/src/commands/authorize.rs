//! `authorize`, and what it shares with `agents authorize`.

use chimera_interop::view::Verdict;
use chimera_interop::{Call, Decision, Offer};

use crate::args::CallArgs;
use crate::screen::{BAD, CAUTION, GOOD, PLAIN};
use crate::{App, Failure};

pub(super) fn main_agent(app: &mut App<'_>, offer: Offer, args: CallArgs) -> Result<(), Failure> {
    let decision = app.session(offer).authorize(&call(args));
    print(app, &Verdict::new(decision, &app.interop.settings()))
}

pub(super) fn call(args: CallArgs) -> Call {
    let call = args.path.into_iter().fold(Call::new(args.tool), Call::with_path);
    let call = args.command.into_iter().fold(call, Call::with_command);
    let call = args.url.into_iter().fold(call, Call::with_url);
    let call = args.agent.into_iter().fold(call, Call::with_agent);
    args.skill.into_iter().fold(call, Call::with_skill)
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
