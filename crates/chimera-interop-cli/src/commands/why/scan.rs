//! The part of `why` that says what became of each file in a scan.

use std::io;

use chimera_interop::discovery::{Outcome, PlaceState};
use chimera_interop::view::{CandidateEntry, HarnessEntry, HarnessTable, Why};
use chimera_interop::{Form, Kind, Scope};

use crate::rerun::operand;
use crate::screen::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, Screen, severity_style};

pub(super) fn print(
    screen: &mut Screen<'_>,
    name: &str,
    why: &Why,
    table: &HarnessTable,
) -> io::Result<()> {
    screen.line(&[])?;
    let host = screen.host_name();
    screen.paragraph(DIM, &format!("In {host}'s scan, which `skills`, `agents` and `mcp` use:"))?;
    if why.candidates.is_empty() {
        return print_absence(screen, name, why, table);
    }
    for (number, candidate) in why.candidates.iter().enumerate() {
        if number > 0 {
            screen.line(&[])?;
        }
        entry(screen, candidate)?;
    }
    let shown = why.candidates.iter().map(|candidate| candidate.diagnostics.len()).sum();
    screen.diagnostics(why.diagnostics.iter().skip(shown));
    Ok(())
}

/// Says why the scan has none of the files that harnesses have.
fn print_absence(
    screen: &mut Screen<'_>,
    name: &str,
    why: &Why,
    table: &HarnessTable,
) -> io::Result<()> {
    let label = (CAUTION, "not loaded: ");
    if super::kinds(table)
        .any(|(kind, entries)| entries.iter().any(|entry| is_off(kind, entry, why)))
    {
        screen.wrapped(label, PLAIN, "a scan searches there only if you ask it to")?;
        let once = screen.rerun().adding("--all", &format!("why {}", operand(name)));
        let always = screen.rerun().setting("config enable-all");
        screen.commands("  ", &[(once, "for one run"), (always, "for good")])?;
    } else {
        let sources = screen.rerun().command("sources");
        screen.wrapped(
            label,
            PLAIN,
            &format!("the scan did not come upon it; `{sources}` says where it looks"),
        )?;
    }
    screen.summary(&why.diagnostics);
    Ok(())
}

/// Whether `entry` lies where a scan would search but for a setting. A nested folder ends
/// as the project's own does.
fn is_off(kind: Kind, entry: &HarnessEntry, why: &Why) -> bool {
    why.sources.iter().any(|place| {
        matches!(place.state, PlaceState::Off(_))
            && (place.kind, place.scope) == (kind, entry.scope)
            && place.form != Some(Form::Command)
            && (entry.scope == Scope::Plugin
                || entry.source.as_str().ends_with(place.source.as_str()))
    })
}

fn entry(screen: &mut Screen<'_>, candidate: &CandidateEntry) -> io::Result<()> {
    let CandidateEntry { kind, name, outcome, scope, source, .. } = candidate;
    let style = match outcome {
        Outcome::Loaded => GOOD,
        Outcome::Rejected(_) => BAD,
        _ => CAUTION,
    };
    let what = format!("{kind} {name} ({scope}, {source})");
    screen.wrapped((style, &format!("{}: ", outcome.as_str())), BOLD, &what)?;
    if let Some(path) = &candidate.path {
        screen.file(path)?;
    }
    screen.field("because", PLAIN, &candidate.reason)?;
    for diagnostic in &candidate.diagnostics {
        let line =
            diagnostic.location().map(|at| format!("line {}: ", at.line())).unwrap_or_default();
        match outcome {
            Outcome::Rejected(why) | Outcome::Skipped(why) if why == diagnostic => {
                diagnostic.location().map_or(Ok(()), |at| {
                    screen.field("at", PLAIN, &format!("{line}{}", at.excerpt()))
                })?;
            }
            _ => screen.field(
                diagnostic.severity().as_str(),
                severity_style(diagnostic.severity()),
                &(line + &diagnostic.message()),
            )?,
        }
    }
    Ok(())
}
