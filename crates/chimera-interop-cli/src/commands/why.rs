//! `why NAME`: each file that bears a name, and what became of it.

use std::collections::BTreeMap;
use std::io;

use chimera_interop::audit::HindranceKind;
use chimera_interop::discovery::{Outcome, PlaceState};
use chimera_interop::view::{CandidateEntry, HarnessTable, Why};
use chimera_interop::{Form, Harness, Name};

use super::places::{SECTIONS, Steps, loaded_by_title, print_inactive};
use super::sighting::{explain as explained, mark, names, print_breakage};
use crate::screen::{BAD, BOLD, CAUTION, DIM, GOOD, PLAIN, Screen, severity_style};
use crate::words::count;
use crate::{App, Failure, hints};

pub(super) fn explain(app: &mut App<'_>, name: &str) -> Result<(), Failure> {
    let mut why = app.interop.why(name);
    hints::candidates(&mut why.candidates, app.screen.rerun());
    why.harnesses.iter_mut().for_each(|table| hints::harnesses(table, app.screen.rerun()));
    if !why.sources.is_empty() {
        hints::sources(&mut why.sources, &app.interop.settings(), app.screen.rerun());
    }
    for candidate in &mut why.candidates {
        // These reasons name the config file, which even JSON spells as the owner would.
        if matches!(candidate.outcome, Outcome::Loaded | Outcome::Disabled) {
            candidate.reason = app.screen.shorten(&candidate.reason);
        }
    }
    if app.json {
        app.screen.json(&why)?;
    } else if why.candidates.is_empty() {
        miss(&mut app.screen, name, &why)?;
    } else {
        for (number, candidate) in why.candidates.iter().enumerate() {
            if number > 0 {
                app.screen.line(&[])?;
            }
            entry(&mut app.screen, candidate)?;
        }
        let shown = why.candidates.iter().map(|candidate| candidate.diagnostics.len()).sum();
        app.screen.diagnostics(why.diagnostics.iter().skip(shown));
    }
    if let Some(table) = why.harnesses.as_ref().filter(|_| !app.json) {
        print_bearers(&mut app.screen, table)?;
    }
    if why.candidates.is_empty() { Err(Failure::Reported) } else { Ok(()) }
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

fn miss(screen: &mut Screen<'_>, name: &str, why: &Why) -> io::Result<()> {
    screen.wrapped(
        (BAD, "not found: "),
        PLAIN,
        &format!("nothing in the folders that were tried bears the name `{name}`"),
    )?;
    if why
        .harnesses
        .as_ref()
        .is_some_and(|table| !table.skills.is_empty() || !table.agents.is_empty())
    {
        screen.field("but", BOLD, "another harness's folder has it, as shown at the end")?;
    }
    if !why.near.is_empty() {
        let near: Vec<&str> = why.near.iter().map(Name::as_str).collect();
        screen.field("near", BOLD, &near.join(", "))?;
    }
    let mut steps = Steps::default();
    let mut further = 0;
    for (heading, form) in SECTIONS {
        let (mut tried, mut off) = (Vec::new(), Vec::new());
        for place in why.sources.iter().filter(|place| place.form == form) {
            match &place.state {
                // What takes several settings would fill the screen, and `sources` has it.
                PlaceState::Off(keys) if keys.len() > 1 => further += 1,
                PlaceState::Off(_) => off.push(place),
                PlaceState::Inactive(_) => {}
                _ => tried.push(place),
            }
        }
        if tried.is_empty() && off.is_empty() {
            continue;
        }
        screen.line(&[])?;
        screen.line(&[(BOLD, heading)])?;
        let titles: Vec<String> =
            loaded_by_title(tried.into_iter()).into_iter().map(|(title, _)| title).collect();
        if !titles.is_empty() {
            screen.field("tried", PLAIN, &titles.join(", "))?;
        }
        steps.print_off(screen, off.into_iter())?;
        if form == Some(Form::Folder) {
            screen.field("other", PLAIN, "any other folder, for one run")?;
            screen.line(&[(
                DIM,
                "            $ chimera-interop skills --foreign --foreign-dir DIR",
            )])?;
        }
    }
    screen.line(&[])?;
    print_inactive(screen, &why.sources, name.split(':').next())?;
    if further > 0 {
        let places = count(further, "more place");
        let hint = format!("Also off: {places}, which `chimera-interop sources` lists.");
        screen.paragraph(PLAIN, &hint)?;
    }
    steps.print_shortcut(screen)?;
    screen.paragraph(PLAIN, "Nothing above the repository root is searched.")?;
    screen.summary(&why.diagnostics);
    Ok(())
}

/// The part of `why` that says what each harness makes of each file in `table`.
fn print_bearers(screen: &mut Screen<'_>, table: &HarnessTable) -> io::Result<()> {
    for entry in table.skills.iter().chain(&table.agents) {
        screen.line(&[])?;
        screen.line(&[(BOLD, "harnesses: "), (PLAIN, &screen.shorten(&entry.path))])?;
        let mut groups = BTreeMap::<_, Vec<Harness>>::new();
        for (&harness, seen) in &entry.seen_by {
            groups.entry((seen.cause, explained(seen), mark(seen).1)).or_default().push(harness);
        }
        for ((cause, explained, word), harnesses) in groups {
            let mut text = names(harnesses);
            if let Some((reason, remedy)) = explained {
                text += &format!(": {reason}");
                text.extend(remedy.map(|remedy| format!("; {remedy}")));
            }
            let label = if cause == Some(HindranceKind::Elsewhere) { "no" } else { word };
            screen.field(label, PLAIN, &text)?;
        }
    }
    if table.skills.is_empty() && table.agents.is_empty() {
        return Ok(());
    }
    print_breakage(screen, table)
}
