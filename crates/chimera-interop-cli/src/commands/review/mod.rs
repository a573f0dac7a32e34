//! `review`, `approve` and `revoke`.

mod detail;
mod summary;

use std::collections::BTreeMap;
use std::io;

use chimera_interop::model::Review;
use chimera_interop::view::{ReviewReport, ReviewStatus, UnapprovedEntry};

use crate::args::ApproveArgs;
use crate::screen::{BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};
use crate::words::{count, totals};
use crate::{App, Failure, hints};

/// A report with more lines than this is summed up by source.
const MOST_LINES: usize = 48;
/// The most names in the note below a listing.
const MOST_NAMES: usize = 3;

pub(super) fn show(app: &mut App<'_>, names: &[String], full: bool) -> Result<(), Failure> {
    let report = app.interop.review();
    let mut report =
        if names.is_empty() { report } else { report.only(names).map_err(hints::selection)? };
    if app.json {
        app.screen.json(&report)?;
    } else {
        draw(app, &mut report, full || !names.is_empty())?;
    }
    if report.passes() { Ok(()) } else { Err(Failure::Reported) }
}

fn draw(app: &mut App<'_>, report: &mut ReviewReport, is_full: bool) -> io::Result<()> {
    let screen = &mut app.screen;
    let number = |status| report.items.iter().filter(|item| item.status == status).count();
    let [changed, new, approved] =
        [ReviewStatus::Changed, ReviewStatus::New, ReviewStatus::Approved].map(number);
    let tally = format!("{changed} changed, {new} new, {approved} approved");
    let is_pending = changed + new > 0;
    screen.wrapped((if is_pending { CAUTION } else { GOOD }, "Definitions: "), PLAIN, &tally)?;
    if !report.elsewhere.is_empty() {
        let asks = totals(report.elsewhere.iter().map(|entry| (entry.ask.kind(), 1)));
        let asks = summary::words(&BTreeMap::new(), &asks);
        screen.wrapped((CAUTION, "For other harnesses: "), PLAIN, &asks)?;
    }

    report.items.retain(|item| is_full || item.is_pending());
    let draft = screen.draft(|screen| detail::print(screen, report, is_full))?;
    let is_summed_up = !is_full && draft.lines > MOST_LINES;
    if is_summed_up { summary::print(screen, report) } else { screen.raw(&draft.bytes) }?;

    let mut steps = Vec::new();
    if is_summed_up {
        steps.push(("review NAME", "a source or definition in full; or --full"));
    }
    if is_pending {
        steps.push(("approve NAME", "or --pending, for all that is new or changed"));
    }
    if !steps.is_empty() {
        screen.line(&[])?;
    }
    for (command, comment) in steps {
        let command = format!("$ chimera-interop {command:<13}");
        screen.line(&[(PLAIN, &command), (DIM, "# "), (DIM, comment)])?;
    }
    if is_pending {
        note_if_off(app);
    }
    app.screen.diagnostics(&report.diagnostics);
    Ok(())
}

pub(super) fn approve(app: &mut App<'_>, args: &ApproveArgs) -> Result<(), Failure> {
    let mut report =
        app.interop.review().to_approve(&args.names, &args.digest).map_err(hints::selection)?;
    app.interop.approve(args.actor.into(), &mut report)?;
    let passes = report.passes();
    if app.json {
        app.screen.json(&report)?;
    } else {
        let left: Vec<_> = report.items.extract_if(.., |item| item.is_pending()).collect();
        let (screen, approved) = (&mut app.screen, report.items.len());
        screen.line(&[
            (GOOD, "Approved"),
            (PLAIN, ": "),
            (PLAIN, &count(approved, "definition")),
        ])?;
        let draft =
            screen.draft(|screen| detail::print(screen, &report, !args.names.is_empty()))?;
        if draft.lines > MOST_LINES && approved > 1 {
            summary::print(screen, &report)?;
        } else {
            screen.raw(&draft.bytes)?;
        }
        screen.diagnostics(left.iter().filter_map(|item| item.problem.as_ref()));
        screen.diagnostics(&report.diagnostics);
        note_if_off(app);
    }
    if passes { Ok(()) } else { Err(Failure::Reported) }
}

pub(super) fn revoke(app: &mut App<'_>, names: &[String]) -> Result<(), Failure> {
    let revocation = app.interop.revoke(names).map_err(hints::selection)?;
    if app.json {
        return Ok(app.screen.json(&revocation)?);
    }
    for entry in &revocation.revoked {
        let what = format!("{} {} ({})", entry.kind, entry.name, entry.source);
        app.screen.wrapped((CAUTION, "revoked: "), BOLD, &what)?;
    }
    if revocation.revoked.is_empty() {
        app.screen.line(&[(PLAIN, "Nothing was revoked: it was not approved.")])?;
    }
    app.screen.diagnostics(&revocation.diagnostics);
    note_if_off(app);
    Ok(())
}

fn note_if_off(app: &mut App<'_>) {
    if app.interop.settings().review() == Review::Off {
        let note = "review is off; run `chimera-interop config set policy.review required`";
        app.screen.aside(BOLD, "note", note);
    }
}

/// Says below a listing what it lacks for want of approval.
pub(super) fn note_unapproved(screen: &mut Screen<'_>, held: &[UnapprovedEntry]) {
    let mut names: Vec<String> =
        held.iter().take(MOST_NAMES).map(|entry| entry.name.to_string()).collect();
    names.extend((held.len() > MOST_NAMES).then(|| format!("{} more", held.len() - MOST_NAMES)));
    if !names.is_empty() {
        let note = format!("{}; run `chimera-interop review`", names.join(", "));
        screen.aside(CAUTION, "unapproved", &note);
    }
}
