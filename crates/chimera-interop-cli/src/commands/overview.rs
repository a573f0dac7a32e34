//! What the program shows with no command.

use chimera_interop::discovery::{Place, PlaceState};
use chimera_interop::{Kind, Scope};

use super::places::{self, title};
use crate::screen::{BAD, BOLD, DIM, PLAIN};
use crate::{App, Failure, json};

pub(super) fn show(app: &mut App<'_>) -> Result<(), Failure> {
    let catalog = app.interop.scan();
    if app.json {
        let body = serde_json::json!({ "sources": places::json(&catalog) });
        return Ok(app.screen.json(&json::document(body, catalog.diagnostics()))?);
    }
    let screen = &mut app.screen;
    for (kind, heading, loaded) in [
        (Kind::Skill, "Skills", catalog.skills().len()),
        (Kind::Agent, "Agents", catalog.agents().len()),
    ] {
        screen.line(&[(BOLD, heading), (PLAIN, &format!(": {loaded} loaded"))])?;
        let in_state = |state| {
            catalog
                .places()
                .iter()
                .filter(move |place| place.kind() == kind && *place.state() == state)
        };
        // A plugin can have many roots, and they have one title.
        let searched: Vec<&Place> = in_state(PlaceState::Searched).collect();
        for same in searched.chunk_by(|a, b| title(a) == title(b)) {
            screen.field(
                &same.iter().map(|place| place.loaded()).sum::<usize>().to_string(),
                PLAIN,
                &title(same[0]),
            )?;
        }
        for place in in_state(PlaceState::Unreadable) {
            screen.field("broken", BAD, &title(place))?;
        }
        let missing: Vec<String> = in_state(PlaceState::Missing)
            .filter(|place| place.scope() != Scope::Plugin)
            .map(title)
            .collect();
        if !missing.is_empty() {
            screen.field("missing", DIM, &missing.join(", "))?;
        }
        places::print_off(screen, &catalog, kind)?;
        screen.line(&[])?;
    }
    let hint = "Each `$` command switches on the folders above it. Next: `skills`, `agents`, `why NAME`, `check` or `--help`.";
    screen.wrapped((PLAIN, ""), PLAIN, hint)?;
    screen.summary(catalog.diagnostics());
    Ok(())
}
