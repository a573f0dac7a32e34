//! Where definitions come from, in words. The overview and `why` share this.

use std::io;

use chimera_interop::Scope;
use chimera_interop::view::SourceEntry;

use crate::screen::{DIM, PLAIN, Screen};

/// The place as the owner knows it.
pub(super) fn title(place: &SourceEntry) -> String {
    match (&place.dir, place.scope) {
        (_, Scope::Bundled) => "bundled".to_owned(),
        (Some(dir), scope) if scope != Scope::Plugin => dir.to_string(),
        _ => place.source.to_string(),
    }
}

/// Prints those of `places` that are off, together where the same steps switch them on.
pub(super) fn print_off<'a>(
    screen: &mut Screen<'_>,
    places: impl Iterator<Item = &'a SourceEntry> + Clone,
) -> io::Result<()> {
    let mut groups: Vec<(&[String], Vec<String>)> = Vec::new();
    for place in places.clone().filter(|place| !place.switch_on.is_empty()) {
        match groups.iter_mut().find(|(steps, _)| *steps == place.switch_on) {
            Some((_, titles)) => titles.push(title(place)),
            None => groups.push((&place.switch_on, vec![title(place)])),
        }
    }
    groups.sort_by_key(|(steps, _)| steps.len());
    for (steps, titles) in groups {
        screen.field("off", PLAIN, &titles.join(", "))?;
        steps.iter().try_for_each(|step| screen.line(&[(DIM, "            $ "), (DIM, step)]))?;
    }
    for place in places {
        if let Some(why) = &place.reason {
            screen.field("off", PLAIN, &format!("{}: {why}", title(place)))?;
        }
    }
    Ok(())
}
