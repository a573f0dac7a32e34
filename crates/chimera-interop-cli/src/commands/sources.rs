//! `sources`: where a scan looks, how many it loaded there, and how to switch on the rest.

use std::io;

use chimera_interop::Scope;
use chimera_interop::discovery::PlaceState;
use chimera_interop::view::{Overview, SourceEntry, UnapprovedEntry};

use super::places::{SECTIONS, Steps, loaded_by_title, print_inactive, title};
use crate::screen::{BAD, BOLD, CAUTION, DIM, PLAIN, Screen};
use crate::words::count;
use crate::{App, Failure, hints};

pub(super) fn show(app: &mut App<'_>) -> Result<(), Failure> {
    let catalog = app.interop.scan();
    let mut overview = Overview::new(&catalog);
    hints::sources(&mut overview.sources, catalog.settings(), app.screen.rerun());
    hints::unapproved(&mut overview.unapproved, app.screen.rerun());
    if app.json {
        return Ok(app.screen.json(&overview)?);
    }
    print(&mut app.screen, &overview.sources, &overview.unapproved)?;
    app.screen.summary(&overview.diagnostics);
    Ok(())
}

pub(super) fn print(
    screen: &mut Screen<'_>,
    sources: &[SourceEntry],
    unapproved: &[UnapprovedEntry],
) -> io::Result<()> {
    let mut steps = Steps::default();
    for (heading, form) in SECTIONS {
        let places = sources.iter().filter(|place| place.form == form);
        let loaded: usize = places.clone().map(|place| place.loaded).sum();
        screen.line(&[(BOLD, heading), (PLAIN, &format!(": {loaded} loaded"))])?;
        let in_state = |state| places.clone().filter(move |place| place.state == state);
        for (title, loaded) in loaded_by_title(in_state(PlaceState::Searched)) {
            screen.field(&loaded.to_string(), PLAIN, &title)?;
        }
        for place in in_state(PlaceState::Unreadable) {
            screen.field("broken", BAD, &title(place))?;
        }
        let missing: Vec<String> = in_state(PlaceState::Missing)
            .filter(|place| place.scope != Scope::Plugin)
            .map(title)
            .collect();
        if !missing.is_empty() {
            screen.field("missing", DIM, &missing.join(", "))?;
        }
        steps.print_off(screen, places)?;
        screen.line(&[])?;
    }
    if !unapproved.is_empty() {
        let held = format!(": {} held back", count(unapproved.len(), "definition"));
        screen.line(&[(CAUTION, "Unapproved"), (PLAIN, &held)])?;
        screen.line(&[(PLAIN, "  $ "), (PLAIN, &screen.rerun().command("review"))])?;
        screen.line(&[])?;
    }
    print_inactive(screen, sources)?;
    steps.print_shortcut(screen)
}
