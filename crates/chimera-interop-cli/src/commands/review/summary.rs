//! A review that is too long for two screens: a line each for what matters most, and counts for the rest.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::io;

use chimera_interop::model::AskKind;
use chimera_interop::view::{ReviewReport, ReviewStatus, SourceSummary};

use super::detail::{Namesakes, noun, on_one_line, status, title};
use crate::screen::{BAD, BOLD, CAUTION, DIM, PLAIN, Screen};
use crate::words::{columns, count, cut, cut_middle, pad, totals};

const NOUN_COLUMNS: usize = 15;
const SOURCE_COLUMNS: usize = 34;
/// How many lines each file or definition gets before the next gets any.
const FIRST_LINES: usize = 4;
/// The table of sources gets at least this many lines.
const TABLE_LINES: usize = 8;

/// The parts of a summary that list things, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Changed,
    Programs,
    Doubts,
}

impl Section {
    fn of(kind: AskKind) -> Option<Section> {
        use AskKind::*;
        match kind {
            Hook | McpServer | Program | ShellSnippet => Some(Section::Programs),
            PermissionMode | HiddenCharacters | Unread | Setting | File => Some(Section::Doubts),
            _ => None,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Section::Changed => "Changed since it was approved",
            Section::Programs => "Runs, or connects to",
            Section::Doubts => "Not known to be harmless",
        }
    }
}

/// One line of a section.
struct Line<'a> {
    /// The place of its source in the order of attention.
    rank: usize,
    /// The definition or file that it is about.
    owner: String,
    kind: AskKind,
    detail: Cow<'a, str>,
}

/// `1 changed, 2 new; 3 hooks, 1 with memory`.
fn words(definitions: &BTreeMap<ReviewStatus, usize>, asks: &BTreeMap<AskKind, usize>) -> String {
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

/// Prints `report` in at most `room` lines.
pub(super) fn print(
    screen: &mut Screen<'_>,
    report: &ReviewReport,
    mut room: usize,
) -> io::Result<()> {
    let sources = report.by_source();
    let ranks = sources.iter().enumerate().map(|(rank, summary)| (summary.source.as_str(), rank));
    let sections = sections(screen, report, &ranks.collect());
    let needs = Vec::from_iter(sections.values().map(|lines| 2 + height(lines)));
    for (index, (section, lines)) in sections.iter().enumerate() {
        // A section leaves each later one its share, or what that needs if it is less.
        let (free, later) = (room.saturating_sub(TABLE_LINES), &needs[index + 1..]);
        let kept: usize = later.iter().map(|need| (free / (later.len() + 1)).min(*need)).sum();
        let draft = screen.draft(|screen| list(screen, *section, lines, free - kept))?;
        room = room.saturating_sub(draft.lines);
        screen.raw(&draft.bytes)?;
    }
    table(screen, &sources, room)
}

fn sections<'a>(
    screen: &Screen<'_>,
    report: &'a ReviewReport,
    ranks: &HashMap<&str, usize>,
) -> BTreeMap<Section, Vec<Line<'a>>> {
    let (mut sections, namesakes) = (BTreeMap::<_, Vec<_>>::new(), Namesakes::among(&report.items));
    for item in &report.items {
        let mut add = |section, kind, detail| {
            let place =
                namesakes.path(item).map_or(item.source.to_string(), |path| screen.shorten(path));
            let (rank, owner) =
                (ranks[item.source.as_str()], format!("{} {} ({place})", item.kind, item.name));
            sections.entry(section).or_default().push(Line { rank, owner, kind, detail });
        };
        if let Some(problem) = &item.problem {
            add(Section::Doubts, AskKind::Unread, problem.problem().into());
        }
        let is_changed = item.status == ReviewStatus::Changed;
        if is_changed {
            add(Section::Changed, AskKind::File, item.changes.join(", ").into());
        }
        for ask in if is_changed { &item.new_asks } else { &item.asks } {
            let section = if is_changed { Some(Section::Changed) } else { Section::of(ask.kind()) };
            section.into_iter().for_each(|section| add(section, ask.kind(), ask.detail().into()));
        }
    }
    for entry in &report.elsewhere {
        let (ask, kind) = (&entry.ask, entry.ask.kind());
        let section = match entry.status {
            ReviewStatus::Changed => Some(Section::Changed),
            _ if kind == AskKind::Memory => Some(Section::Doubts),
            _ => Section::of(kind),
        };
        let Some(section) = section else { continue };
        let owner = title(screen, entry);
        let line =
            Line { rank: ranks[entry.source.as_str()], owner, kind, detail: ask.detail().into() };
        sections.entry(section).or_default().push(line);
    }
    for lines in sections.values_mut() {
        // A snippet waits until its definition is used.
        lines.sort_by_key(|line| (line.kind == AskKind::ShellSnippet, line.rank, line.kind));
        // Each owner's lines stay together, at the place of its first.
        let owners =
            lines.iter().enumerate().rev().map(|(place, line)| (line.owner.clone(), place));
        let places: HashMap<String, usize> = owners.collect();
        lines.sort_by_cached_key(|line| (places[&line.owner], line.kind));
    }
    sections
}

/// How many lines it takes to list all of `lines` under their owners.
fn height(lines: &[Line<'_>]) -> usize {
    lines.len() + lines.chunk_by(|a, b| a.owner == b.owner).count()
}

/// Lists as many of `lines` as fit in `room`, and counts the rest.
fn list(
    screen: &mut Screen<'_>,
    section: Section,
    lines: &[Line<'_>],
    room: usize,
) -> io::Result<()> {
    screen.line(&[])?;
    screen.line(&[(if section == Section::Changed { BAD } else { CAUTION }, section.title())])?;
    let mut room = room.saturating_sub(2);
    if height(lines) > room {
        // The count of the rest takes a line.
        room = room.saturating_sub(1);
    }

    // Each owner gets its first few lines before any gets more, so that a long file hides no other.
    let (owners, mut shown) =
        (Vec::from_iter(lines.chunk_by(|a, b| a.owner == b.owner)), Vec::new());
    for all in &owners {
        let Some(left @ 1..) = room.checked_sub(1) else { break };
        let count = all.len().min(FIRST_LINES).min(left);
        shown.push(count);
        room = left - count;
    }
    let lists = shown.iter_mut().zip(&owners);
    for (count, all) in lists.filter(|(_, all)| all[0].kind != AskKind::ShellSnippet) {
        let more = room.min(all.len() - *count);
        (*count, room) = (*count + more, room - more);
    }
    let width = screen.width();
    for (shown, all) in shown.iter().zip(&owners) {
        screen.line(&[(PLAIN, "  "), (BOLD, &cut_middle(&all[0].owner, width - 2))])?;
        for line in &all[..*shown] {
            let detail = cut_middle(&on_one_line(&line.detail), width - 2 - NOUN_COLUMNS);
            screen.line(&[
                (PLAIN, "    "),
                (DIM, &pad(noun(line.kind), NOUN_COLUMNS - 2)),
                (PLAIN, &detail),
            ])?;
        }
    }
    let rest = owners
        .iter()
        .enumerate()
        .flat_map(|(index, all)| &all[shown.get(index).copied().unwrap_or(0)..]);
    let rest = totals(rest.map(|line| (line.kind, 1)));
    if rest.is_empty() {
        return Ok(());
    }
    screen.line(&[(DIM, &cut(&format!("  and {}", words(&BTreeMap::new(), &rest)), width))])
}

/// Counts all that each of `sources` has, in at most `room` lines.
fn table(screen: &mut Screen<'_>, sources: &[SourceSummary], room: usize) -> io::Result<()> {
    for count in (0..=sources.len().min(room)).rev() {
        let draft = screen.draft(|screen| rows(screen, sources, count))?;
        if draft.lines <= room || count == 0 {
            return screen.raw(&draft.bytes);
        }
    }
    Ok(())
}

/// A row for each of the first `count` of `sources`, and one for all the others.
fn rows(screen: &mut Screen<'_>, sources: &[SourceSummary], count: usize) -> io::Result<()> {
    let (first, rest) = sources.split_at(count);
    let row = |source: &SourceSummary| {
        (source.source.to_string(), words(&source.definitions, &source.asks))
    };
    let mut rows = Vec::from_iter(first.iter().map(row));
    if !rest.is_empty() {
        let definitions = totals(rest.iter().flat_map(|source| source.definitions.clone()));
        let asks = totals(rest.iter().flat_map(|source| source.asks.clone()));
        rows.push((format!("{} more", rest.len()), words(&definitions, &asks)));
    }

    let widest = SOURCE_COLUMNS.min(screen.width() / 2);
    let fitting =
        rows.iter().map(|(source, _)| columns(source) + 2).filter(|width| *width <= widest);
    let width = fitting.max().unwrap_or(widest).max("Source  ".len());
    screen.line(&[])?;
    screen.line(&[(DIM, &pad("Source", width)), (DIM, "Has, and asks of any harness")])?;
    for (source, words) in &rows {
        let fits = columns(source) + 2 <= width;
        if !fits {
            screen.line(&[(BOLD, &cut(source, screen.width()))])?;
        }
        screen.wrapped((BOLD, &pad(if fits { source } else { "" }, width)), PLAIN, words)?;
    }
    Ok(())
}
