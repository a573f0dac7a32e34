//! What `why` says if no file bears the name.

use std::collections::BTreeSet;
use std::io;

use chimera_interop::discovery::PlaceState;
use chimera_interop::view::Why;
use chimera_interop::{Form, Harness, Name};

use crate::commands::places::title;
use crate::commands::sighting::names;
use crate::commands::sources;
use crate::rerun::operand;
use crate::screen::{BAD, BOLD, PLAIN, Screen};
use crate::words::count;

pub(super) fn print(screen: &mut Screen<'_>, name: &str, why: &Why) -> io::Result<()> {
    let answer = format!("no harness loads a skill or an agent called `{name}`");
    screen.wrapped((BAD, "not found: "), PLAIN, &answer)?;
    if !why.near.is_empty() {
        screen.field(
            "near",
            BOLD,
            &Vec::from_iter(why.near.iter().map(Name::as_str)).join(", "),
        )?;
    }
    let (harnesses, host) = (names(Harness::ALL.iter().copied()), screen.host_name());
    let more = if screen.is_verbose() { "" } else { "; -v lists the folders" };
    screen.field(
        "looked",
        PLAIN,
        &format!("in your home and this project, for {harnesses} and {host}{more}"),
    )?;
    let mut off = why.sources.iter().filter(|place| matches!(place.state, PlaceState::Off(_)));
    if off.any(|place| place.form == Some(Form::Command)) {
        let again = screen.rerun().adding("--all", &format!("why {}", operand(name)));
        screen.field("not in", PLAIN, &format!("slash commands; for those, run `{again}`"))?;
    }
    if screen.is_verbose() {
        screen.line(&[])?;
        screen.paragraph(PLAIN, "A scan has these folders. Skills and agents were also looked for in those that are off.")?;
        screen.line(&[])?;
        sources::print(screen, &why.sources, &[])?;
    } else {
        print_idle_plugins(screen, name, why)?;
    }
    screen.summary(&why.diagnostics);
    Ok(())
}

/// The scan has no such file, but `harnesses` list a command of that name.
pub(super) fn print_command(
    screen: &mut Screen<'_>,
    name: &str,
    harnesses: &[Harness],
) -> io::Result<()> {
    let harnesses = names(harnesses.iter().copied());
    screen.paragraph(
        BOLD,
        &format!("`{name}` is a slash command, which is loaded by {harnesses}."),
    )?;
    let again = screen.rerun().adding("--all", &format!("why {}", operand(name)));
    screen.paragraph(PLAIN, &format!("For its file, run `{again}`."))
}

/// Counts the plugins that their harnesses keep off, or explains the one that `name` starts with.
fn print_idle_plugins(screen: &mut Screen<'_>, name: &str, why: &Why) -> io::Result<()> {
    let idle = why.sources.iter().filter_map(|place| Some((title(place), place.reason.as_ref()?)));
    let idle = BTreeSet::from_iter(idle);
    let wanted = name.split(':').next();
    let text = match idle.iter().find(|(title, _)| title.rsplit(':').next() == wanted) {
        Some((title, reason)) => format!("{title}: {reason}"),
        None if idle.is_empty() => return Ok(()),
        None => format!("{} installed and not loaded; -v says why", count(idle.len(), "plugin")),
    };
    screen.field("not in", PLAIN, &text)
}
