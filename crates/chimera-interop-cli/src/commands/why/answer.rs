//! The first lines of `why`: who loads the name, who does not, and why in a few words.

use std::collections::BTreeMap;
use std::io;

use chimera_interop::audit::HindranceKind;
use chimera_interop::discovery::Outcome;
use chimera_interop::view::{CandidateEntry, Cut, HarnessEntry, HarnessTable, ListedSkill, Why};
use chimera_interop::{Form, Harness, Kind, Name};

use crate::commands::sighting::names;
use crate::screen::{BOLD, PLAIN, Screen};
use crate::words::enumerate;

pub(super) fn print(
    screen: &mut Screen<'_>,
    name: &str,
    why: &Why,
    table: &HarnessTable,
) -> io::Result<()> {
    let host = screen.host_name();
    for (kind, entries) in super::kinds(table) {
        let mut standings = BTreeMap::<_, Vec<&str>>::new();
        for &harness in Harness::ALL {
            let cause = match has_it(entries, harness) {
                _ if table.stopped.contains(&harness) => Some(HindranceKind::Breaks),
                true => None,
                false => entries.iter().filter_map(|entry| entry.seen_by[&harness].cause).max(),
            };
            standings.entry(cause).or_default().push(harness.display_name());
        }
        let mut loaders = standings.remove(&None).unwrap_or_default();
        loaders.extend(is_scanned(kind, why).then_some(&*host));
        let unknown = standings.remove(&Some(HindranceKind::Unknown));
        let is_waiting = standings.contains_key(&Some(HindranceKind::Waiting));
        let label = if loaders.is_empty() { "Why not: " } else { "Not by " };
        let loaders = match &loaders[..] {
            [] if unknown.is_some() => "not known to be loaded by any harness".to_owned(),
            [] if is_waiting => "not loaded by any harness yet".to_owned(),
            [] => "not loaded by any harness".to_owned(),
            all => format!("loaded by {}", enumerate(all)),
        };
        screen.paragraph(BOLD, &format!("The {kind} `{name}` is {loaders}."))?;

        let is_omitted = |harness: &Harness| {
            entries.iter().any(|entry| entry.seen_by[harness].cut == Some(Cut::Omitted))
        };
        let full = names(Harness::ALL.iter().copied().filter(is_omitted));
        if !full.is_empty() {
            let text = format!("But the model is not told of it in {full}, for want of room.");
            screen.paragraph(BOLD, &text)?;
        }

        let others = standings.into_iter().rev().filter_map(|(cause, harnesses)| {
            Some(format!("{} ({})", harnesses.join(", "), in_brief(cause?, harnesses.len())))
        });
        let others = Vec::from_iter(others).join("; ");
        if !others.is_empty() {
            screen.wrapped((PLAIN, label), PLAIN, &(others + "."))?;
        }
        if let Some(harnesses) = unknown {
            screen.wrapped((PLAIN, "Not known for "), PLAIN, &(harnesses.join(", ") + "."))?;
        }
    }
    if super::kinds(table).next().is_none() {
        let is_loaded = Kind::ALL.iter().any(|&kind| is_scanned(kind, why));
        let state = if is_loaded { "loaded" } else { "not loaded" };
        // Any other skill on the disk has a row.
        let is_command = |found: &CandidateEntry| found.kind == Kind::Skill && found.path.is_some();
        let (what, others) = match why.candidates.iter().any(is_command) {
            true => ("The command ", "Which other harnesses load a command is not compared."),
            false => ("", "No other harness loads it."),
        };
        screen.paragraph(BOLD, &format!("{what}`{name}` is {state} by {host}."))?;
        screen.paragraph(PLAIN, others)?;
    }
    Ok(())
}

/// The harnesses whose lists have a command called `name`.
pub(super) fn listing_command(name: &str, table: &HarnessTable) -> Vec<Harness> {
    let name = Name::from(name);
    let is_it = |entry: &ListedSkill| {
        entry.form == Form::Command && Name::from(&*entry.name).shortenings().contains(&name)
    };
    let listings = table.listings.iter().filter(|(_, listing)| listing.entries.iter().any(is_it));
    listings.map(|(&harness, _)| harness).collect()
}

/// Whether `harness` loads any of `entries`, or a copy of one.
pub(super) fn has_it(entries: &[HarnessEntry], harness: Harness) -> bool {
    let mut causes = entries.iter().map(|entry| entry.seen_by[&harness].cause);
    causes.any(|cause| matches!(cause, None | Some(HindranceKind::Copy)))
}

fn is_scanned(kind: Kind, why: &Why) -> bool {
    why.candidates.iter().any(|found| found.kind == kind && found.outcome == Outcome::Loaded)
}

/// Why so many `harnesses` do not load it.
fn in_brief(cause: HindranceKind, harnesses: usize) -> &'static str {
    match cause {
        HindranceKind::Elsewhere if harnesses == 1 => "not in its folders",
        HindranceKind::Elsewhere => "not in their folders",
        HindranceKind::OutOfReach => "out of reach",
        HindranceKind::Rejected => "the file is refused",
        HindranceKind::Breaks => "will not start",
        HindranceKind::SwitchedOff => "switched off",
        HindranceKind::Namesake => "another has the name",
        HindranceKind::Waiting => "until work starts in its folder",
        other => other.as_str(),
    }
}
