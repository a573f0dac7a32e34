//! The words for what a harness makes of a file, which `harnesses` and `why` share.

use std::borrow::Cow;
use std::io;

use anstyle::Style;
use chimera_interop::audit::HindranceKind;
use chimera_interop::view::{Cut, HarnessTable, Sighting};
use chimera_interop::{Code, Diagnostic, Harness};

use crate::screen::{BAD, CAUTION, DIM, GOOD, PLAIN, Screen};
use crate::words::count;

/// Says which harness does not start. This comes last, since it overrules that harness's column.
pub(super) fn print_breakage(screen: &mut Screen<'_>, table: &HarnessTable) -> io::Result<()> {
    let mut breakages =
        table.diagnostics.iter().filter(|found| found.code() == Code::HarnessBreaks);
    let Some(first) = breakages.next() else { return Ok(()) };
    screen.line(&[])?;
    screen.paragraph(BAD, &screen.shorten(first.problem()))?;
    first.path().map_or(Ok(()), |path| screen.file(path))?;
    let more = breakages.count();
    if more > 0 {
        screen.field("also", PLAIN, &format!("{} that it stops on", count(more, "more agent")))?;
    }
    screen.field("so", PLAIN, "it loads no skill and no agent until that is mended")
}

/// The problems of `table` that [`print_breakage`] leaves: what could not be read.
pub(super) fn unread(table: &HarnessTable) -> impl Iterator<Item = &Diagnostic> {
    table.diagnostics.iter().filter(|found| found.code() != Code::HarnessBreaks)
}

/// Why a harness does not load a file, or what it ignores in it; and what to change.
pub(super) fn explain(seen: &Sighting) -> Option<(Cow<'_, str>, Option<Cow<'_, str>>)> {
    if let Some(reason) = &seen.reason {
        return Some((reason.into(), seen.remedy.as_deref().map(Into::into)));
    }
    let problems = Vec::from_iter(seen.warnings.iter().map(Diagnostic::problem));
    let mut remedies = Vec::from_iter(seen.warnings.iter().filter_map(Diagnostic::remedy));
    remedies.dedup();
    (!problems.is_empty()).then(|| (problems.join("; ").into(), Some(remedies.join("; ").into())))
}

pub(super) fn mark(seen: &Sighting) -> (Style, &'static str) {
    match seen.cause {
        None if !seen.ignores.is_empty() => (CAUTION, "lax"),
        None => match seen.cut {
            // A harness that sends no descriptions at all does nothing to this skill in particular.
            None | Some(Cut::NoDescriptions) => (GOOD, "yes"),
            Some(Cut::Omitted) => (CAUTION, "omit"),
            Some(_) => (CAUTION, "cut"),
        },
        Some(HindranceKind::Elsewhere) => (DIM, "-"),
        Some(HindranceKind::Copy) => (GOOD, "copy"),
        Some(HindranceKind::Unknown) => (CAUTION, "?"),
        Some(HindranceKind::SwitchedOff) => (CAUTION, "off"),
        Some(HindranceKind::Waiting) => (CAUTION, "wait"),
        Some(HindranceKind::Breaks) => (BAD, "stop"),
        Some(_) => (BAD, "no"),
    }
}

pub(super) fn names(harnesses: impl IntoIterator<Item = Harness>) -> String {
    harnesses.into_iter().map(Harness::display_name).collect::<Vec<_>>().join(", ")
}
