//! `why NAME`: the `answer`, then what each harness makes of the `files` that bear the name, and then
//! what a `scan` does. If there is no such file, it is a `miss`.

mod answer;
mod files;
mod miss;
mod scan;

use std::io;

use chimera_interop::Kind;
use chimera_interop::discovery::Outcome;
use chimera_interop::view::{HarnessEntry, HarnessTable, Why};
use chimera_model::EXPORT_REMEDY;

use super::sighting::{print_breakage, unread};
use crate::rerun::{Rerun, operand};
use crate::screen::Screen;
use crate::{App, Failure, hints};

pub(super) fn explain(app: &mut App<'_>, name: &str) -> Result<(), Failure> {
    let mut why = app.interop.why(name);
    let rerun = app.screen.rerun();
    hints::candidates(&mut why.candidates, rerun);
    advise_exports(&mut why, rerun);
    if !why.sources.is_empty() {
        hints::sources(&mut why.sources, &app.interop.settings(), rerun);
    }
    for candidate in &mut why.candidates {
        // These reasons name the config file, which even JSON spells as the owner would.
        if matches!(candidate.outcome, Outcome::Loaded | Outcome::Disabled) {
            candidate.reason = app.screen.shorten(&candidate.reason);
        }
    }
    match &why.harnesses {
        Some(table) if !app.json => print(&mut app.screen, name, &why, table)?,
        _ => app.screen.json(&why)?,
    }
    // A program may take the status to say whether there is a candidate.
    if why.candidates.is_empty() { Err(Failure::Reported) } else { Ok(()) }
}

fn print(screen: &mut Screen<'_>, name: &str, why: &Why, table: &HarnessTable) -> io::Result<()> {
    let has_rows = kinds(table).next().is_some();
    if !has_rows && why.candidates.is_empty() {
        match &answer::listing_command(name, table)[..] {
            [] => miss::print(screen, name, why)?,
            harnesses => miss::print_command(screen, name, harnesses)?,
        }
        // What could not be read may have the name.
        screen.diagnostics(unread(table).filter(|found| !why.diagnostics.contains(found)));
        return Ok(());
    }
    answer::print(screen, name, why, table)?;
    for (kind, entries) in kinds(table) {
        files::print(screen, name, kind, entries)?;
    }
    if has_rows {
        print_breakage(screen, table)?;
    }
    scan::print(screen, name, why, table)
}

/// Each kind that has a file in `table`, with those files.
fn kinds(table: &HarnessTable) -> impl Iterator<Item = (Kind, &[HarnessEntry])> {
    let both = [(Kind::Skill, &table.skills[..]), (Kind::Agent, &table.agents[..])];
    both.into_iter().filter(|(_, entries)| !entries.is_empty())
}

/// Says how to export each agent, and no other, to a harness that lacks it.
fn advise_exports(why: &mut Why, rerun: &Rerun) {
    for agent in why.harnesses.iter_mut().flat_map(|table| &mut table.agents) {
        let words = format!("agents export --to HARNESS {}", operand(agent.name.as_str()));
        let found = why.candidates.iter().find(|found| found.path.as_ref() == Some(&agent.path));
        let advice = match found.map(|found| &found.outcome) {
            Some(Outcome::Loaded) => format!("run `{}`", rerun.command(&words)),
            Some(_) => format!("once a scan loads it, run `{}`", rerun.command(&words)),
            None => format!("run `{}`", rerun.adding("--all", &words)),
        };
        for remedy in agent.seen_by.values_mut().filter_map(|seen| seen.remedy.as_mut()) {
            *remedy = remedy.replace(EXPORT_REMEDY, &advice);
        }
    }
}
