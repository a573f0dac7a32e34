//! `sources`: where a scan looks, how many it loaded there, and how to switch on the rest.

use chimera_interop::Scope;
use chimera_interop::discovery::PlaceState;
use chimera_interop::view::Overview;

use super::places::{SECTIONS, Steps, loaded_by_title, print_inactive, title};
use crate::screen::{BAD, BOLD, CAUTION, DIM, PLAIN};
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
    let screen = &mut app.screen;
    let mut steps = Steps::default();
    for (heading, form) in SECTIONS {
        let places = overview.sources.iter().filter(|place| place.form == form);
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
    if !overview.unapproved.is_empty() {
        let held = format!(": {} held back", count(overview.unapproved.len(), "definition"));
        screen.line(&[(CAUTION, "Unapproved"), (PLAIN, &held)])?;
        screen.line(&[(PLAIN, "  $ "), (PLAIN, &screen.rerun().command("review"))])?;
        screen.line(&[])?;
    }
    print_inactive(screen, &overview.sources, None)?;
    steps.print_shortcut(screen)?;
    screen.summary(&overview.diagnostics);
    Ok(())
}
