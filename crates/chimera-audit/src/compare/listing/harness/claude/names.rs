//! Which offer gets each name in Claude Code's list, in which order, and with which second name.

use std::cmp::Reverse;

use chimera_model::{Form, Scope};
use foldhash::{HashMap, HashSet};

use crate::compare::listing::offers::Offer;
use crate::compare::listing::setup::Setup;

/// The first offer of each name: the home's skills, the project's, the commands of both, plugins'
/// commands, and plugins' skills.
pub(super) fn in_order<'a>(offers: &'a [Offer], setup: &Setup<'_>) -> Vec<&'a Offer> {
    let mut plugins = HashMap::default();
    let enabled = setup.all(&["enabledPlugins"]).flat_map(|table| table.fields());
    for (position, (id, _)) in enabled.enumerate() {
        plugins.entry(id.split('@').next()).or_insert(position);
    }
    let mut offers = Vec::from_iter(offers);
    offers.sort_by_cached_key(|offer| {
        let plugin = plugins.get(&offer.plugin()).copied().unwrap_or(usize::MAX);
        let is_in_subfolder = || offer.below().iter().count() > 1;
        let group = match (offer.plugin(), offer.form) {
            (None, Form::Folder) => (0, 0, offer.rank, false),
            (None, _) => (1, 0, 0, false),
            (Some(_), Form::Command) => (2, plugin, offer.rank, is_in_subfolder()),
            (Some(_), _) => (3, plugin, offer.rank, false),
        };
        (group, collated(&offer.name), Reverse(offer.origin.scope() != Scope::Project))
    });
    let mut taken = HashSet::default();
    offers.retain(|offer| taken.insert(&offer.name));
    offers
}

/// A key that sorts ASCII as JavaScript's `localeCompare` does.
fn collated(name: &str) -> Vec<u32> {
    const MARKS: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let weight = |c: char| match c.is_ascii_alphanumeric() {
        true => c.to_ascii_lowercase().into(),
        false => MARKS.find(c).map_or(c.into(), |at| at as u32),
    };
    name.chars().map(weight).collect()
}

/// For each offer, the `name` in a skill's header, if that is a plain word which no other has.
pub(super) fn aliases(offers: &[&Offer], names: &HashSet<&str>) -> Vec<Option<String>> {
    let alias = |offer: &&Offer| {
        let name = offer.blurb.name.as_deref().filter(|_| offer.form == Form::Folder)?;
        let prefix = offer.plugin().map(|plugin| format!("{plugin}:")).unwrap_or_default();
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c));
        let alias = format!("{prefix}{}", name.strip_prefix(&prefix).unwrap_or(name));
        (is_plain && !name.is_empty() && !names.contains(&*alias)).then_some(alias)
    };
    let aliases = Vec::from_iter(offers.iter().map(alias));
    let mut counts = HashMap::<&String, usize>::default();
    for alias in aliases.iter().flatten() {
        *counts.entry(alias).or_default() += 1;
    }
    aliases.iter().map(|alias| alias.as_ref().filter(|alias| counts[alias] == 1).cloned()).collect()
}
