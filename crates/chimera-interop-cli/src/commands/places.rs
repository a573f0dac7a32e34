//! Where definitions come from, in words.

use std::collections::{BTreeSet, HashMap};
use std::io;

use chimera_interop::discovery::PlaceState;
use chimera_interop::view::SourceEntry;
use chimera_interop::{Form, Key, Scope};

use crate::hints;
use crate::rerun::Rerun;
use crate::screen::{BOLD, DIM, PLAIN, Screen};

/// The headings of a screen, each with the form of the places that go under it.
pub(super) const SECTIONS: [(&str, Option<Form>); 3] =
    [("Skills", Some(Form::Folder)), ("Commands", Some(Form::Command)), ("Agents", None)];

/// More plugins than this are counted, since their names would bury the other sources.
const MOST_PLUGINS: usize = 8;
/// A plugin that is off takes a few lines to explain, so more of them than this are counted.
const MOST_INACTIVE: usize = 3;
const STEP_INDENT: &str = "            ";

/// The place as the owner knows it.
pub(super) fn title(place: &SourceEntry) -> String {
    match (&place.dir, place.scope) {
        (_, Scope::Bundled) => "bundled".to_owned(),
        (Some(dir), scope) if scope != Scope::Plugin => dir.to_string(),
        _ => place.source.to_string(),
    }
}

/// The title of each of `places`, with how many loaded from it.
pub(super) fn loaded_by_title<'a>(
    places: impl Iterator<Item = &'a SourceEntry>,
) -> Vec<(String, usize)> {
    let (plugins, folders): (Vec<_>, Vec<_>) =
        places.partition(|place| place.scope == Scope::Plugin);
    let loaded = |places: &[&SourceEntry]| places.iter().map(|place| place.loaded).sum();
    // A plugin can have many roots, in several harnesses, and they have one title.
    let lines = |places: &[&SourceEntry]| -> Vec<_> {
        let (mut lines, mut positions) = (Vec::new(), HashMap::new());
        for place in places {
            let position = *positions.entry(title(place)).or_insert_with_key(|title| {
                lines.push((title.clone(), 0));
                lines.len() - 1
            });
            lines[position].1 += place.loaded;
        }
        lines
    };
    let mut plugin_lines = lines(&plugins);
    if plugin_lines.len() > MOST_PLUGINS {
        plugin_lines = vec![(format!("{} plugins", plugin_lines.len()), loaded(&plugins))];
    }
    [lines(&folders), plugin_lines].concat()
}

/// Prints the plugins that a harness keeps off, each once.
pub(super) fn print_inactive(screen: &mut Screen<'_>, places: &[SourceEntry]) -> io::Result<()> {
    let inactive: BTreeSet<_> =
        places.iter().filter_map(|place| Some((title(place), place.reason.as_ref()?))).collect();
    if inactive.is_empty() {
        return Ok(());
    }
    let explains_all = inactive.len() <= MOST_INACTIVE || screen.is_verbose();
    let hint = if explains_all { "" } else { "; -v names each and says why" };
    let summary = format!(": {} installed and not loaded{hint}", inactive.len());
    screen.line(&[(BOLD, "Plugins"), (PLAIN, &summary)])?;
    if explains_all {
        for (title, why) in &inactive {
            screen.field("off", PLAIN, &format!("{title}: {why}"))?;
        }
    }
    screen.line(&[])
}

/// The steps that one screen has spelled out. Each is given once, and after that only named.
#[derive(Default)]
pub(super) struct Steps(Vec<Key>);

impl Steps {
    /// Prints those of `places` that are off, together where the same settings keep them off.
    pub(super) fn print_off<'a>(
        &mut self,
        screen: &mut Screen<'_>,
        places: impl Iterator<Item = &'a SourceEntry>,
    ) -> io::Result<()> {
        let mut groups: Vec<(&[Key], Vec<&SourceEntry>)> = Vec::new();
        for place in places {
            let PlaceState::Off(keys) = &place.state else { continue };
            match groups.iter_mut().find(|(others, _)| others == keys) {
                Some((_, group)) => group.push(place),
                None => groups.push((keys, vec![place])),
            }
        }
        groups.sort_by_key(|(keys, _)| keys.len());
        for (keys, group) in groups {
            self.print_group(screen, keys, &group)?;
        }
        Ok(())
    }

    fn print_group(
        &mut self,
        screen: &mut Screen<'_>,
        keys: &[Key],
        group: &[&SourceEntry],
    ) -> io::Result<()> {
        let titles: Vec<String> = group.iter().map(|place| title(place)).collect();
        screen.field("off", PLAIN, &titles.join(", "))?;
        let mut given = Vec::new();
        for (index, key) in keys.iter().enumerate() {
            if self.0.contains(key) {
                given.push(key.to_string());
            } else {
                self.0.push(key.clone());
                screen.line(&[
                    (DIM, STEP_INDENT),
                    (DIM, "$ "),
                    (DIM, &step(group, key, index, screen.rerun())),
                ])?;
            }
        }
        if given.is_empty() {
            return Ok(());
        }
        let needs = if given.len() < keys.len() { "also needs" } else { "needs" };
        screen.wrapped((DIM, STEP_INDENT), DIM, &format!("{needs} {}", given.join(", ")))
    }

    /// Names the one command that stands for all the steps, if there were any.
    pub(super) fn print_shortcut(&self, screen: &mut Screen<'_>) -> io::Result<()> {
        if self.0.iter().all(|key| *key == Key::Bundled) {
            return Ok(());
        }
        let hint = "What is off is not loaded. To switch on every harness's folders:";
        screen.paragraph(PLAIN, hint)?;
        let (once, always) = (
            screen.rerun().adding("--all", "sources"),
            screen.rerun().setting("config enable-all"),
        );
        screen.commands("  ", &[(once, "for one run"), (always, "for good")])
    }
}

/// The command that changes `key`, which is at `index` among those that keep all of `group` off.
fn step(group: &[&SourceEntry], key: &Key, index: usize, rerun: &Rerun) -> String {
    let first = &group[0].switch_on[index];
    if group.iter().all(|place| place.switch_on[index] == *first) {
        return first.clone();
    }
    let awaited = BTreeSet::from_iter(group.iter().filter_map(|place| place.awaited_harness));
    let names: Vec<&str> = awaited.iter().map(|harness| harness.as_str()).collect();
    hints::add_to_list(key, &names.join(","), rerun)
}
