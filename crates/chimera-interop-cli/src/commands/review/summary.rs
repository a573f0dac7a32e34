//! A review that is too long for one screen: what changed, and then a line for each source.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use chimera_interop::model::AskKind;
use chimera_interop::view::{ElsewhereEntry, ReviewItem, ReviewStatus};

use super::detail::{Lines, noun};
use crate::screen::{BOLD, DIM, PLAIN, Screen};
use crate::words::{columns, count, pad};

/// The most lines that changed definitions take.
const CHANGED_LINES: usize = 16;
const MOST_ROWS: usize = 14;
const SOURCE_COLUMNS: usize = 34;

/// What one source, or several, comes to.
#[derive(Default)]
struct Row {
    changed: usize,
    new: usize,
    approved: usize,
    asks: BTreeMap<AskKind, usize>,
}

impl Row {
    fn add(&mut self, other: &Row) {
        self.changed += other.changed;
        self.new += other.new;
        self.approved += other.approved;
        other.asks.iter().for_each(|(kind, more)| *self.asks.entry(*kind).or_default() += more);
    }

    /// Lower for a row that needs attention sooner.
    fn rank(&self, source: &str) -> impl Ord + use<> {
        // What lies deep in a repository does not act when a harness is started at its top.
        let is_deep = |below: &str| !below.starts_with('.') && below.contains('/');
        let is_idle = source == "templates" || source.strip_prefix("./").is_some_and(is_deep);
        let numbers = AskKind::ALL.iter().map(|kind| Reverse(self.asks.get(kind).copied()));
        (self.changed == 0, is_idle, Vec::from_iter(numbers))
    }

    fn words(&self) -> String {
        let definitions =
            [(self.changed, "changed"), (self.new, "new"), (self.approved, "approved")];
        let definitions = definitions.iter().filter(|(number, _)| *number > 0);
        let definitions = definitions.map(|(number, status)| format!("{number} {status}"));
        let asks = self.asks.iter().map(|(&kind, &number)| match kind {
            AskKind::Unread | AskKind::PreApprovedTool => format!("{number} {}", noun(kind)),
            AskKind::HiddenCharacters | AskKind::AllTools | AskKind::Memory | AskKind::TopModel => {
                format!("{number} with {}", noun(kind))
            }
            _ => count(number, noun(kind)),
        });
        let parts = [Vec::from_iter(definitions).join(", "), Vec::from_iter(asks).join(", ")];
        parts.join(if parts.iter().any(String::is_empty) { "" } else { "; " })
    }
}

/// How many there are of each kind, in words.
pub(super) fn total(elsewhere: &[ElsewhereEntry]) -> String {
    let mut row = Row::default();
    elsewhere.iter().for_each(|entry| *row.asks.entry(entry.ask.what()).or_default() += 1);
    row.words()
}

pub(super) fn print(
    screen: &mut Screen<'_>,
    items: &[&ReviewItem],
    elsewhere: &[ElsewhereEntry],
) -> io::Result<()> {
    let mut room = CHANGED_LINES;
    for item in items.iter().filter(|item| item.status == ReviewStatus::Changed) {
        let mut lines = Lines::new(screen);
        lines.item(screen, item, false);
        if let Some(left) = room.checked_sub(lines.len()) {
            room = left;
            lines.print(screen)?;
        }
    }

    let mut sources: BTreeMap<&str, Row> = BTreeMap::new();
    for item in items {
        let row = sources.entry(item.source.as_str()).or_default();
        match item.status {
            ReviewStatus::Changed => row.changed += 1,
            ReviewStatus::Approved => row.approved += 1,
            _ => row.new += 1,
        }
        // A named tool narrows an agent, so a count of them would tell nothing.
        let kinds = item.asks.iter().map(|ask| ask.what()).filter(|kind| *kind != AskKind::Tool);
        kinds.for_each(|kind| *row.asks.entry(kind).or_default() += 1);
    }
    for ElsewhereEntry { ask, source, .. } in elsewhere {
        *sources.entry(source.as_str()).or_default().asks.entry(ask.what()).or_default() += 1;
    }
    let mut rows = Vec::from_iter(sources);
    rows.sort_by_cached_key(|(source, row)| row.rank(source));
    let rest = rows.split_off(rows.len().min(MOST_ROWS));
    let (mut others, more) = (Row::default(), format!("{} more", rest.len()));
    rest.iter().for_each(|(_, row)| others.add(row));
    rows.extend((!rest.is_empty()).then_some((more.as_str(), others)));

    let widest = SOURCE_COLUMNS.min(screen.width() / 2);
    let fitting = rows.iter().map(|(source, _)| columns(source) + 2).filter(|it| *it <= widest);
    let width = fitting.max().unwrap_or(widest);
    screen.line(&[])?;
    screen.line(&[(DIM, &pad("Source", width)), (DIM, "Has, and asks of any harness")])?;
    for (source, row) in rows {
        let fits = columns(source) + 2 <= width;
        if !fits {
            screen.line(&[(BOLD, source)])?;
        }
        screen.wrapped((BOLD, &pad(if fits { source } else { "" }, width)), PLAIN, &row.words())?;
    }
    Ok(())
}
