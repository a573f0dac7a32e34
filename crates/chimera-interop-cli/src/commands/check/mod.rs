//! `check`: each problem, drawn for a `terminal` or for `github`, and then the totals.

mod github;
mod terminal;

use std::cmp::Reverse;
use std::io;

use chimera_interop::view::Check;
use chimera_interop::{CheckOptions, Diagnostic, Severity, Strictness};

use crate::args::{CheckArgs, ReportFormat};
use crate::screen::{BAD, BOLD, CAUTION, GOOD, PLAIN, Screen, severity_style};
use crate::words::{count, tally, totals};
use crate::{App, Failure, absolute, hints};

/// With this many problems, the first have left the screen by the end of the report.
const LARGE_REPORT: usize = 10;

pub(super) fn run(app: &mut App<'_>, args: CheckArgs) -> Result<(), Failure> {
    let mut options = CheckOptions::new()
        .with_strictness(if args.strict { Strictness::Strict } else { Strictness::Lenient })
        .with_warnings_denied(args.deny_warnings)
        .excluding(args.exclude)
        .for_harnesses(args.harnesses.concat())
        .with_dialect(args.dialect);
    for allowed in args.allow {
        options = match allowed.paths {
            Some(paths) => options.allowing_in(allowed.codes, paths),
            None => options.allowing(allowed.codes),
        };
    }
    if !args.paths.is_empty() {
        let paths = args.paths.iter().map(|path| absolute(path, app.process));
        options = options.with_paths(paths.collect::<Result<Vec<_>, _>>()?);
    }
    let mut check = Check::new(&app.interop.check_with(&options));
    check.diagnostics = check
        .diagnostics
        .into_iter()
        .map(|found| hints::check(found, app.screen.rerun()))
        .collect();
    if app.json {
        app.screen.json(&check)?;
    } else {
        match args.format {
            ReportFormat::Text => {
                for diagnostic in &check.diagnostics {
                    terminal::draw(&mut app.screen, diagnostic)?;
                }
            }
            ReportFormat::Github => github::annotate(app, &check.diagnostics)?,
        }
        if check.diagnostics.len() >= LARGE_REPORT {
            count_codes(&mut app.screen, &check.diagnostics, args.format)?;
        }
        conclude(&mut app.screen, &check)?;
        if args.paths.is_empty() {
            note_gaps(app, &check);
        }
    }
    if check.passed { Ok(()) } else { Err(Failure::Reported) }
}

/// Keeps a check of what a scan finds from passing for a check of more.
fn note_gaps(app: &mut App<'_>, check: &Check) {
    let (checked, rerun) = (&check.checked, app.screen.rerun().clone());
    if super::skills::are_others_unasked(&app.interop.settings()) {
        let all = rerun.adding("--all", "check");
        app.screen.aside(BOLD, "note", &format!("other harnesses' skills are off; run `{all}`"));
    }
    if checked.skills + checked.commands + checked.agents == 0 {
        let here = rerun.command("check .");
        let hint = format!("a scan finds no file; to check this folder, run `{here}`");
        app.screen.aside(CAUTION, "note", &hint);
    }
}

/// Prints how often each code occurs: the gravest first, and then the most frequent.
///
/// An error comes with a file, since it may lie far above among the warnings. A workflow's log
/// gets none, since the runner could take a part of a path for a command.
fn count_codes(
    screen: &mut Screen<'_>,
    diagnostics: &[Diagnostic],
    format: ReportFormat,
) -> io::Result<()> {
    let codes = diagnostics.iter().map(|diagnostic| (diagnostic.code(), 1));
    let mut counts: Vec<_> = totals(codes).into_iter().collect();
    counts.sort_by_key(|&(code, number)| (Reverse((code.severity(), number)), code.as_str()));
    let width = diagnostics.len().to_string().len();
    for (code, number) in counts {
        let (number, label) =
            (format!("{number:>width$} "), format!("{}[{code}]", code.severity()));
        let first =
            diagnostics.iter().find(|found| found.code() == code).and_then(Diagnostic::path);
        let first = first
            .filter(|_| code.severity() == Severity::Error && matches!(format, ReportFormat::Text));
        let first =
            first.map(|path| format!("  first in {}", screen.shorten(path))).unwrap_or_default();
        screen.line(&[
            (PLAIN, &number),
            (severity_style(code.severity()), &label),
            (PLAIN, &first),
        ])?;
    }
    screen.line(&[])
}

fn conclude(screen: &mut Screen<'_>, check: &Check) -> io::Result<()> {
    let found = match &check.diagnostics[..] {
        [] => "no problems".to_owned(),
        all => tally(all),
    };
    let mut files = count(check.checked.skills, "skill");
    if check.checked.commands > 0 {
        files += &format!(", {}", count(check.checked.commands, "command"));
    }
    let summary = format!(": {found} in {files} and {}", count(check.checked.agents, "agent"));
    screen.line(&[if check.passed { (GOOD, "passed") } else { (BAD, "failed") }, (PLAIN, &summary)])
}
