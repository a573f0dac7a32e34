//! What the program shows with no command.

use chimera_interop::discovery::PlaceState;
use chimera_interop::view::Overview;
use chimera_interop::{Kind, Scope};

use super::places::{self, title};
use crate::screen::{BAD, BOLD, DIM, PLAIN};
use crate::{App, Failure};

pub(super) fn show(app: &mut App<'_>) -> Result<(), Failure> {
    let overview = Overview::new(&app.interop.scan());
    if app.json {
        return Ok(app.screen.json(&overview)?);
    }
    let screen = &mut app.screen;
    for (kind, heading) in [(Kind::Skill, "Skills"), (Kind::Agent, "Agents")] {
        let places = overview.sources.iter().filter(|place| place.kind == kind);
        let loaded: usize = places.clone().map(|place| place.loaded).sum();
        screen.line(&[(BOLD, heading), (PLAIN, &format!(": {loaded} loaded"))])?;
        let in_state = |state| places.clone().filter(move |place| place.state == state);
        // A plugin can have many roots, and they have one title.
        let searched: Vec<_> = in_state(PlaceState::Searched).collect();
        for same in searched.chunk_by(|a, b| title(a) == title(b)) {
            screen.field(
                &same.iter().map(|place| place.loaded).sum::<usize>().to_string(),
                PLAIN,
                &title(same[0]),
            )?;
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
        places::print_off(screen, places)?;
        screen.line(&[])?;
    }
    let hint = "Each `$` command switches on the folders above it. Next: `skills`, `agents`, `why NAME`, `check` or `--help`.";
    screen.wrapped((PLAIN, ""), PLAIN, hint)?;
    screen.summary(&overview.diagnostics);
    Ok(())
}
