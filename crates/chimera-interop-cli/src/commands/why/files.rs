//! The part of `why` that says what each harness makes of each file.

use std::collections::BTreeMap;
use std::io;

use chimera_interop::audit::{HindranceKind, Likeness};
use chimera_interop::view::{Cut, HarnessEntry, Namesake};
use chimera_interop::{Harness, Kind};
use chimera_model::PLACING_REMEDY;

use super::answer::has_it;
use crate::commands::sighting::{explain, mark, names};
use crate::screen::{BOLD, PLAIN, Screen};

/// What one line says of a file. Harnesses that agree share the line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    cause: Option<HindranceKind>,
    /// What follows the harnesses' names.
    text: String,
    label: &'static str,
}

pub(super) fn print(
    screen: &mut Screen<'_>,
    name: &str,
    kind: Kind,
    entries: &[HarnessEntry],
) -> io::Result<()> {
    let mut served = Vec::from(Harness::ALL);
    served.retain(|&harness| has_it(entries, harness));
    // A harness is told to get one file at most, and none if it has met one.
    let mut lacking = Vec::from(Harness::ALL);
    lacking.retain(|harness| {
        entries.iter().all(|entry| entry.seen_by[harness].cause == Some(HindranceKind::Elsewhere))
    });
    for entry in entries {
        screen.line(&[])?;
        screen.line(&[(PLAIN, &format!("{kind} ")), (BOLD, &screen.shorten(&entry.path))])?;
        if entry.name != *name {
            screen.field("name", PLAIN, entry.name.as_str())?;
        }
        entry.links.iter().try_for_each(|link| screen.field("also", PLAIN, link.as_str()))?;
        entry.namesake.iter().try_for_each(|namesake| print_namesake(screen, namesake))?;

        let mut findings = BTreeMap::<Finding, Vec<Harness>>::new();
        for (&harness, seen) in &entry.seen_by {
            let is_news = match seen.cause {
                Some(HindranceKind::Elsewhere) => lacking.contains(&harness),
                Some(HindranceKind::Copy) => kind == Kind::Agent,
                _ => true,
            };
            if is_news {
                let finding = finding(entry, harness, served.contains(&harness));
                findings.entry(finding).or_default().push(harness);
            }
        }
        if findings.is_empty() {
            screen.field("no", PLAIN, "no harness loads this file")?;
        }
        for (Finding { label, text, .. }, harnesses) in findings {
            screen.field(label, PLAIN, &(names(harnesses) + &text))?;
        }
        print_cost(screen, entry, &std::mem::take(&mut lacking))?;
    }
    Ok(())
}

fn print_namesake(screen: &mut Screen<'_>, namesake: &Namesake) -> io::Result<()> {
    let Namesake { path, likeness, .. } = namesake;
    let text = match likeness {
        Likeness::Copy => format!("a copy of {path}, with all the same files"),
        Likeness::Differs(how) => format!("not a copy of {path}: it {how}"),
        other => format!("perhaps not a copy of {path}: it {other}"),
    };
    screen.field("is", PLAIN, &text)
}

/// What `harness` makes of `entry`. It `is_served` if it loads one of the files that are shown.
fn finding(entry: &HarnessEntry, harness: Harness, is_served: bool) -> Finding {
    let seen = &entry.seen_by[&harness];
    let mut text = match &seen.name {
        Some(name) if name != entry.name.as_str() => format!(", as `{name}`"),
        _ => String::new(),
    };
    if is_served && seen.cause == Some(HindranceKind::Namesake) {
        text += ": another of these is loaded in its place";
    } else if let Some((reason, remedy)) = explain(seen) {
        text += &format!(": {reason}");
        text.extend(remedy.map(|remedy| format!("; {remedy}")));
    } else {
        text += match seen.cut {
            Some(Cut::TooLong) => ": its description is too long, and loses its end",
            Some(Cut::Trimmed) => ": the list is past its budget, so its description loses its end",
            Some(Cut::NameOnly) => ": the list is past its budget, so it has only its name there",
            Some(Cut::Omitted) => ": the list is past its budget, so it is left out",
            _ => "",
        };
    }
    let label = if seen.cause == Some(HindranceKind::Elsewhere) { "no" } else { mark(seen).1 };
    Finding { cause: seen.cause, text, label }
}

/// Says what it would cost to follow the advice to put `entry` in the folders of the `lacking`.
fn print_cost(
    screen: &mut Screen<'_>,
    entry: &HarnessEntry,
    lacking: &[Harness],
) -> io::Result<()> {
    let is_advised = |harness: &&Harness| {
        entry.seen_by[harness].remedy.as_ref().is_some_and(|remedy| remedy.contains(PLACING_REMEDY))
    };
    let mut costs = lacking
        .iter()
        .filter(is_advised)
        .filter_map(|&harness| Some((entry.seen_by[&harness].would_add?, harness.display_name())));
    let Some((characters, harness)) = costs.next() else { return Ok(()) };
    let mut text =
        format!("a link adds about {characters} characters to each request in {harness}");
    text.extend(costs.map(|(characters, harness)| format!(", {characters} in {harness}")));
    screen.field("cost", PLAIN, &(text + ", before any budget cuts it"))
}
