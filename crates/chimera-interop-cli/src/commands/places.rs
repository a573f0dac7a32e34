//! Where definitions come from, in words. The overview and `why` share this.

use std::io;

use chimera_interop::config::Layer;
use chimera_interop::discovery::{Place, PlaceState};
use chimera_interop::{Catalog, Key, Kind, Scope, Utf8Path};
use serde::Serialize;

use crate::screen::{DIM, PLAIN, Screen};

/// The place as the owner knows it.
pub(super) fn title(place: &Place) -> String {
    match (place.dir(), place.scope()) {
        (_, Scope::Bundled) => "bundled".to_owned(),
        (Some(dir), scope) if scope != Scope::Plugin => dir.to_string(),
        _ => place.source().to_string(),
    }
}

/// What the owner must do to have `place` searched, a step a line. None, if it is on.
pub(super) fn steps_to_switch_on(place: &Place, catalog: &Catalog) -> Vec<String> {
    let PlaceState::Off(keys) = place.state() else { return Vec::new() };
    let step = |key: &Key| match (catalog.settings().layers(key), place.dialect()) {
        ([Layer::Variable(name)], _) => format!("export {name}=1"),
        ([Layer::Argument], _) => "chimera-interop --foreign".to_owned(),
        ([Layer::Fallback], _) => "chimera-interop check  # then mend the config file".to_owned(),
        (_, Some(dialect)) if *key == Key::Harnesses => {
            format!("chimera-interop config set {key} {} --add", dialect.name())
        }
        _ => format!("chimera-interop config set {key} true"),
    };
    keys.iter().map(step).collect()
}

/// Prints the places of `kind` that are off, together where the same steps switch them on.
pub(super) fn print_off(screen: &mut Screen<'_>, catalog: &Catalog, kind: Kind) -> io::Result<()> {
    let mut groups: Vec<(Vec<String>, Vec<String>)> = Vec::new();
    for place in catalog.places().iter().filter(|place| place.kind() == kind) {
        let steps = steps_to_switch_on(place, catalog);
        match groups.iter_mut().find(|(same, _)| *same == steps) {
            Some((_, titles)) => titles.push(title(place)),
            None if steps.is_empty() => {}
            None => groups.push((steps, vec![title(place)])),
        }
    }
    groups.sort_by_key(|(steps, _)| steps.len());
    for (steps, titles) in groups {
        screen.field("off", PLAIN, &titles.join(", "))?;
        steps.iter().try_for_each(|step| screen.line(&[(DIM, "            $ "), (DIM, step)]))?;
    }
    for place in catalog.places().iter().filter(|place| place.kind() == kind) {
        if let PlaceState::Inactive(why) = place.state() {
            screen.field("off", PLAIN, &format!("{}: {why}", title(place)))?;
        }
    }
    Ok(())
}

#[derive(Serialize)]
pub(super) struct PlaceJson<'a> {
    kind: &'static str,
    scope: &'static str,
    source: &'a str,
    dir: Option<&'a Utf8Path>,
    state: &'static str,
    loaded: usize,
    switch_on: Vec<String>,
    /// Why Claude Code's own files keep a plugin off.
    reason: Option<&'a str>,
}

pub(super) fn json(catalog: &Catalog) -> Vec<PlaceJson<'_>> {
    let places = catalog.places().iter().map(|place| PlaceJson {
        kind: place.kind().as_str(),
        scope: place.scope().as_str(),
        source: place.source().as_str(),
        dir: place.dir(),
        state: match place.state() {
            PlaceState::Searched => "searched",
            PlaceState::Missing => "missing",
            PlaceState::Off(_) | PlaceState::Inactive(_) => "off",
            _ => "unreadable",
        },
        loaded: place.loaded(),
        switch_on: steps_to_switch_on(place, catalog),
        reason: if let PlaceState::Inactive(why) = place.state() { Some(why) } else { None },
    });
    places.collect()
}
