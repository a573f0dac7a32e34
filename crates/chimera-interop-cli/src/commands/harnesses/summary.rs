//! One line for each harness: what it loads, and what its list of skills costs.

use std::io;

use anstyle::Style;
use chimera_interop::Harness;
use chimera_interop::view::{HarnessEntry, HarnessTable};

use crate::commands::sighting::names;
use crate::screen::{BAD, BOLD, CAUTION, DIM, PLAIN, Screen};
use crate::words::{count, pad, thousands};

/// Room for the longest name of a harness.
pub(super) const NAME_COLUMNS: usize = 11;
pub(super) const FILE_TITLES: [&str; 2] = ["skills", "agents"];
const LIST_TITLES: [&str; 6] =
    ["entries", "characters", " budget", "shortened", "omitted", "twice"];

/// Whether no harness has anything to speak of.
pub(in crate::commands) fn is_blank(table: &HarnessTable) -> bool {
    table.skills.is_empty()
        && table.agents.is_empty()
        && table.listings.values().all(|listing| listing.skills == 0)
}

/// The harnesses to speak of. Where none is set up, as in a CI job, any of them may be meant.
pub(in crate::commands) fn in_use(table: &HarnessTable) -> &[Harness] {
    if table.set_up.is_empty() { Harness::ALL } else { &table.set_up }
}

/// Prints a line for each of `harnesses`, which has figures only if it is `in_use`.
pub(in crate::commands) fn print(
    screen: &mut Screen<'_>,
    table: &HarnessTable,
    harnesses: &[Harness],
    in_use: &[Harness],
) -> io::Result<()> {
    let titles = |titles: &[&str]| String::from_iter(titles.iter().map(|title| cell(title, title)));
    let files = " ".repeat(NAME_COLUMNS) + &titles(&FILE_TITLES);
    let above = " ".repeat(files.len()) + "   its list of skills, which every request carries";
    screen.line(&[(DIM, &above)])?;
    screen.line(&[(DIM, &files), (DIM, "  "), (DIM, &titles(&LIST_TITLES))])?;
    for &harness in harnesses {
        let (name, style) = (pad(harness.display_name(), NAME_COLUMNS), BOLD);
        let loaded = |entries: &[HarnessEntry]| {
            entries.iter().filter(|entry| entry.seen_by[&harness].loads).count()
        };
        let (skills, agents) = (loaded(&table.skills), loaded(&table.agents));
        if !in_use.contains(&harness) {
            let would = format!("{} and {}", count(skills, "skill"), count(agents, "agent"));
            screen.line(&[
                (DIM, &name),
                (DIM, &format!(" not set up here; it would load {would}")),
            ])?;
        } else if table.stopped.contains(&harness) {
            screen.line(&[(style, &name), (BAD, " will not start")])?;
        } else {
            let files = FILE_TITLES.iter().zip([skills, agents]);
            let files = String::from_iter(files.map(|(title, all)| cell(title, &thousands(all))));
            let list = LIST_TITLES.iter().zip(list_cells(table, harness));
            let list =
                Vec::from_iter(list.map(|(title, (style, text))| (style, cell(title, &text))));
            let mut spans = vec![(style, &*name), (PLAIN, &files), (PLAIN, "  ")];
            spans.extend(list.iter().map(|(style, text)| (*style, text.as_str())));
            screen.line(&spans)?;
        }
    }
    let untested = in_use.iter().filter(|harness| harness.tested_version().is_none());
    match names(untested.copied()).as_str() {
        "" => Ok(()),
        names => screen.paragraph(DIM, &format!("Judged from documentation alone: {names}.")),
    }
}

fn list_cells(table: &HarnessTable, harness: Harness) -> [(Style, String); 6] {
    let listing = &table.listings[&harness];
    let loss = |number| if number == 0 { (DIM, "-".into()) } else { (CAUTION, thousands(number)) };
    let (entries, twice) = ((PLAIN, thousands(listing.skills)), loss(listing.twice.len()));
    let Some(characters) = listing.characters else {
        let unknown = || (DIM, "?".to_owned());
        return [entries, unknown(), unknown(), unknown(), unknown(), twice];
    };
    let budget = listing.budget.map_or((DIM, "none".into()), |budget| (PLAIN, thousands(budget)));
    let characters = (PLAIN, thousands(characters));
    [entries, characters, budget, loss(listing.shortened), loss(listing.omitted), twice]
}

/// `text`, flush right under `title`.
pub(super) fn cell(title: &str, text: &str) -> String {
    format!(" {text:>width$}", width = title.len())
}
