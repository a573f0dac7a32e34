//! `review`, `approve` and `revoke`.

mod detail;
mod summary;

use std::collections::BTreeMap;
use std::io;

use chimera_interop::model::{AskKind, Review};
use chimera_interop::view::{ReviewReport, ReviewStatus, UnapprovedEntry};

use self::detail::Depth;
use crate::args::{ApproveArgs, ReviewArgs};
use crate::screen::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, Screen};
use crate::words::{count, totals};
use crate::{App, Failure, hints};

/// A report is summed up if it would take more lines than this, with its heading and its last notes.
const MOST_LINES: usize = 48;
/// The lines below a report that say what to do next.
const LAST_LINES: usize = 4;
/// The most names in the note below a listing, and the most paths of other projects' approvals.
const MOST_NAMES: usize = 3;
const MOST_KEPT: usize = 10;

pub(super) fn show(app: &mut App<'_>, args: &ReviewArgs) -> Result<(), Failure> {
    let mut report = app.interop.review_for(&args.names);
    if !args.names.is_empty() {
        report = report
            .only(&args.names)
            .map_err(|refusal| hints::selection(refusal, app.screen.rerun()))?;
    }
    if args.show_secrets {
        report.show_secrets();
    }
    let passes = report.passes();
    if app.json {
        app.screen.json(&report)?;
    } else {
        let depth = if args.full { Depth::Full } else { depth(&report, &args.names) };
        draw(app, report, depth)?;
    }
    if passes { Ok(()) } else { Err(Failure::Reported) }
}

/// What is named is shown in full, but a whole folder is shown as everything is.
fn depth(report: &ReviewReport, names: &[String]) -> Depth {
    if names.iter().all(|name| report.is_folder(name)) { Depth::Brief } else { Depth::Full }
}

fn draw(app: &mut App<'_>, mut report: ReviewReport, depth: Depth) -> io::Result<()> {
    let screen = &mut app.screen;
    let heading = screen.draft(|screen| {
        tally(screen, "Definitions: ", report.items.iter().map(|item| item.status))?;
        if report.elsewhere.is_empty() {
            return Ok(());
        }
        tally(screen, "For other harnesses: ", report.elsewhere.iter().map(|entry| entry.status))
    })?;
    screen.raw(&heading.bytes)?;
    let is_pending = report.items.iter().any(|item| item.is_pending())
        || report.elsewhere.iter().any(|entry| entry.is_pending());
    let is_summed_up = body(screen, &mut report, depth, MOST_LINES - LAST_LINES - heading.lines)?;

    // On a terminal, the first lines of a long report have scrolled away.
    if is_summed_up && app.process.stdout_is_terminal {
        screen.line(&[])?;
        screen.raw(&heading.bytes)?;
    }

    let mut steps = Vec::new();
    if is_summed_up {
        steps.push((
            screen.rerun().command("review NAME"),
            "a source, file or definition; or --full",
        ));
    }
    if is_pending {
        steps.push((
            screen.rerun().command("approve NAME"),
            "or a PATH, or --pending for all that is new",
        ));
    }
    if !steps.is_empty() {
        screen.line(&[])?;
    }
    screen.commands("", &steps)?;
    if is_pending {
        note_if_off(app);
    }
    app.screen.diagnostics(&report.diagnostics);
    Ok(())
}

fn tally(
    screen: &mut Screen<'_>,
    label: &str,
    all: impl Iterator<Item = ReviewStatus>,
) -> io::Result<()> {
    let numbers: BTreeMap<_, _> = totals(all.map(|status| (status, 1)));
    let [changed, new, approved] =
        [ReviewStatus::Changed, ReviewStatus::New, ReviewStatus::Approved]
            .map(|status| numbers.get(&status).copied().unwrap_or_default());
    let style = if changed + new > 0 { CAUTION } else { GOOD };
    screen.wrapped(
        (style, label),
        PLAIN,
        &format!("{changed} changed, {new} new, {approved} approved"),
    )
}

/// Prints `report`, and says whether it had to be summed up to fit in `room` lines.
fn body(
    screen: &mut Screen<'_>,
    report: &mut ReviewReport,
    depth: Depth,
    room: usize,
) -> io::Result<bool> {
    let mixed = detail::sources_with_files(report);
    if depth == Depth::Brief {
        report.items.retain(|item| item.is_pending());
        report.elsewhere.retain(|entry| entry.is_pending());
    }
    // A definition that asks takes two lines or more, so many of them need not be laid out to tell.
    let asking = report.items.iter().filter(|item| !item.asks.is_empty()).count();
    if depth == Depth::Full || 2 * asking <= room {
        let draft = screen.draft(|screen| detail::print(screen, report, depth, &mixed))?;
        if depth == Depth::Full || draft.lines <= room {
            return screen.raw(&draft.bytes).map(|()| false);
        }
    }
    summary::print(screen, report, room).map(|()| true)
}

pub(super) fn approve(app: &mut App<'_>, args: &ApproveArgs) -> Result<(), Failure> {
    let report = app.interop.review_for(&args.names);
    let mut report = report
        .to_approve(&args.names, &args.digest)
        .map_err(|refusal| hints::selection(refusal, app.screen.rerun()))?;
    app.interop.approve(args.actor.into(), &mut report)?;
    let passes = report.passes();
    if app.json {
        app.screen.json(&report)?;
    } else {
        draw_approved(&mut app.screen, report, &args.names)?;
        note_if_off(app);
    }
    if passes { Ok(()) } else { Err(Failure::Reported) }
}

fn draw_approved(
    screen: &mut Screen<'_>,
    mut report: ReviewReport,
    names: &[String],
) -> io::Result<()> {
    let left: Vec<_> = report.items.extract_if(.., |item| item.is_pending()).collect();
    let unread: Vec<_> = report.elsewhere.extract_if(.., |entry| entry.is_pending()).collect();
    let files = totals(report.elsewhere.iter().map(|entry| (&entry.file, 1))).len();
    let mut approved = count(report.items.len(), "definition");
    if files > 0 {
        approved += &format!(", {}", count(files, "other file"));
    }
    screen.line(&[(GOOD, "Approved"), (PLAIN, ": "), (PLAIN, &approved)])?;
    let (depth, mixed) = (depth(&report, names), detail::sources_with_files(&report));
    let draft = screen.draft(|screen| detail::print(screen, &report, depth, &mixed))?;
    if draft.lines > MOST_LINES && (depth == Depth::Brief || report.items.len() + files > 1) {
        summary::print(screen, &report, MOST_LINES - LAST_LINES)?;
    } else {
        screen.raw(&draft.bytes)?;
    }
    screen.diagnostics(left.iter().filter_map(|item| item.problem.as_ref()));
    for entry in unread.iter().filter(|entry| entry.ask.kind() == AskKind::Unread) {
        screen.aside(BAD, "not approved", &format!("{}: {}", entry.file, entry.ask.detail()));
    }
    screen.diagnostics(&report.diagnostics);
    Ok(())
}

pub(super) fn revoke(app: &mut App<'_>, names: &[String]) -> Result<(), Failure> {
    let revocation = app
        .interop
        .revoke(names)
        .map_err(|refusal| hints::selection(refusal, app.screen.rerun()))?;
    if app.json {
        return Ok(app.screen.json(&revocation)?);
    }
    let screen = &mut app.screen;
    for entry in &revocation.revoked {
        let what = format!("{} {} ({})", entry.kind, entry.name, entry.source);
        screen.wrapped((CAUTION, "revoked: "), BOLD, &what)?;
        entry.path.iter().try_for_each(|path| screen.file(path))?;
    }
    for path in revocation.elsewhere.iter().filter_map(|file| file.path.as_ref()) {
        screen.line(&[(CAUTION, "revoked: "), (BOLD, &screen.shorten(path))])?;
    }
    if !revocation.kept.is_empty() {
        screen.line(&[(
            PLAIN,
            "Other projects keep these approvals, which no longer hold in this one:",
        )])?;
        revocation.kept.iter().take(MOST_KEPT).try_for_each(|path| screen.file(path))?;
        if let Some(more @ 1..) = revocation.kept.len().checked_sub(MOST_KEPT) {
            screen.line(&[(DIM, &format!("  and {more} more"))])?;
        }
    } else if revocation.revoked.is_empty() && revocation.elsewhere.is_empty() {
        screen.line(&[(PLAIN, "Nothing was revoked: it was not approved.")])?;
    }
    screen.diagnostics(&revocation.diagnostics);
    note_if_off(app);
    Ok(())
}

fn note_if_off(app: &mut App<'_>) {
    if app.interop.settings().review() == Review::Off {
        let switch = app.screen.rerun().setting("config set policy.review required");
        app.screen.aside(BOLD, "note", &format!("review is off; run `{switch}`"));
    }
}

/// Says below a listing what it lacks for want of approval.
pub(super) fn note_unapproved(screen: &mut Screen<'_>, held: &[UnapprovedEntry]) {
    let mut names: Vec<String> =
        held.iter().take(MOST_NAMES).map(|entry| entry.name.to_string()).collect();
    names.extend((held.len() > MOST_NAMES).then(|| format!("{} more", held.len() - MOST_NAMES)));
    if !names.is_empty() {
        let note = format!("{}; run `{}`", names.join(", "), screen.rerun().command("review"));
        screen.aside(CAUTION, "unapproved", &note);
    }
}
