//! A review that is too long for one screen: what changed, and then a line for each source.

use std::collections::BTreeMap;
use std::io;

use chimera_interop::model::AskKind;
use chimera_interop::view::{ReviewReport, ReviewStatus};

use super::detail::{self, noun, status};
use crate::screen::{BOLD, DIM, PLAIN, Screen};
use crate::words::{columns, count, pad, totals};

/// The most lines that changed definitions take.
const CHANGED_LINES: usize = 16;
const MOST_ROWS: usize = 14;
const SOURCE_COLUMNS: usize = 34;

/// `1 changed, 2 new; 3 hooks, 1 with memory`.
pub(super) fn words(
    definitions: &BTreeMap<ReviewStatus, usize>,
    asks: &BTreeMap<AskKind, usize>,
) -> String {
    let definitions =
        definitions.iter().map(|(&state, number)| format!("{number} {}", status(state).1));
    let asks = asks.iter().map(|(&kind, &number)| match kind {
        AskKind::Unread | AskKind::PreApprovedTool => format!("{number} {}", noun(kind)),
        AskKind::HiddenCharacters | AskKind::AllTools | AskKind::Memory | AskKind::TopModel => {
            format!("{number} with {}", noun(kind))
        }
        _ => count(number, noun(kind)),
    });
    let parts = [Vec::from_iter(definitions).join(", "), Vec::from_iter(asks).join(", ")];
    parts.join(if parts.iter().any(String::is_empty) { "" } else { "; " })
}

pub(super) fn print(screen: &mut Screen<'_>, report: &ReviewReport) -> io::Result<()> {
    let mut room = CHANGED_LINES;
    for item in report.items.iter().filter(|item| item.status == ReviewStatus::Changed) {
        let draft = screen.draft(|screen| detail::definition(screen, item, false))?;
        if draft.lines <= room {
            room -= draft.lines;
            screen.raw(&draft.bytes)?;
        }
    }

    let mut sources = report.by_source();
    let rest = sources.split_off(sources.len().min(MOST_ROWS));
    let mut rows: Vec<_> = sources
        .iter()
        .map(|source| (source.source.to_string(), words(&source.definitions, &source.asks)))
        .collect();
    if !rest.is_empty() {
        let definitions = totals(rest.iter().flat_map(|source| source.definitions.clone()));
        let asks = totals(rest.iter().flat_map(|source| source.asks.clone()));
        rows.push((format!("{} more", rest.len()), words(&definitions, &asks)));
    }

    let widest = SOURCE_COLUMNS.min(screen.width() / 2);
    let fitting =
        rows.iter().map(|(source, _)| columns(source) + 2).filter(|width| *width <= widest);
    let width = fitting.max().unwrap_or(widest);
    screen.line(&[])?;
    screen.line(&[(DIM, &pad("Source", width)), (DIM, "Has, and asks of any harness")])?;
    for (source, words) in &rows {
        let fits = columns(source) + 2 <= width;
        if !fits {
            screen.line(&[(BOLD, source)])?;
        }
        screen.wrapped((BOLD, &pad(if fits { source } else { "" }, width)), PLAIN, words)?;
    }
    Ok(())
}
