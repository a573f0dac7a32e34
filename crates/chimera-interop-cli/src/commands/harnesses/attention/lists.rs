//! A harness's own list of skills that is cut, is costly, or says something twice.

use std::cmp::Reverse;

use chimera_interop::view::{Cut, HarnessTable, ListedSkill, RepeatedSkill, SkillListing};
use chimera_interop::{Form, Harness, Utf8Path};

use super::{Concern, Detail, EXAMPLES};
use crate::screen::Screen;
use crate::words::{count, cut, thousands, totals};

/// A list with no budget is worth a word once it passes the largest default budget of any harness.
const COSTLY: usize = 30_000;

/// What needs attention in the lists of `harnesses`, which no row shows.
pub(in crate::commands::harnesses) fn concerns(
    table: &HarnessTable,
    harnesses: &[Harness],
    screen: &Screen<'_>,
) -> Vec<Concern> {
    let lists = || {
        let list = |&harness| List { harness, listing: &table.listings[&harness], table, screen };
        harnesses.iter().map(list)
    };
    let sizes = lists().filter_map(|list| list.size());
    let repeats = lists().filter_map(|list| list.repeats());
    sizes.chain(repeats).chain(lists().filter_map(|list| list.descriptions())).collect()
}

struct List<'a, 's> {
    harness: Harness,
    listing: &'a SkillListing,
    table: &'a HarnessTable,
    screen: &'a Screen<'s>,
}

impl List<'_, '_> {
    fn cut_by(&self, cuts: &[Cut]) -> Vec<&ListedSkill> {
        let is_cut = |entry: &&ListedSkill| entry.cut.is_some_and(|own| cuts.contains(&own));
        self.listing.entries.iter().filter(is_cut).collect()
    }

    /// The list is past its budget, or has none and is costly.
    fn size(&self) -> Option<Concern> {
        let (name, listing) = (self.harness.display_name(), self.listing);
        let whole = listing.uncut_characters?;
        let shortened = self.cut_by(&[Cut::Trimmed, Cut::NameOnly]).len();
        let headline = if listing.omitted > 0 {
            let skills = count(listing.omitted, "skill");
            format!("{name} leaves {skills} out of its list, which is past its budget")
        } else if shortened > 0 {
            let descriptions = count(shortened, "description");
            format!("{name} cuts {descriptions} from its list, which is past its budget")
        } else if listing.budget.is_none() && whole > COSTLY {
            let tokens = thousands((listing.estimated_tokens? + 500) / 1000 * 1000);
            format!("{name} spends about {tokens} tokens of every request on its list")
        } else {
            return None;
        };
        let largest =
            format!("Whole, it has {} characters: {}.", thousands(whole), self.largest(whole));
        let mut details = vec![Detail::Text(largest)];
        details.extend(self.plugin_off());
        let mut skills =
            Vec::from_iter(listing.entries.iter().filter(|own| own.form == Form::Folder));
        skills.sort_by_key(|skill| Reverse(skill.uncut_characters));
        let drop = skills.into_iter().find_map(|skill| listing.remove_skill(skill));
        details.extend(
            drop.map(|step| Detail::Drop("To drop a skill, such as the longest".into(), step)),
        );
        let raise = listing.raise_budget.clone();
        details.extend(raise.map(|step| Detail::Step("To raise the budget".into(), step)));
        Some(Concern { headline, details })
    }

    /// The folders that take the most of the `whole`, with all plugins as one.
    fn largest(&self, whole: usize) -> String {
        let sizes = self.listing.entries.iter().map(|entry| {
            let above = if entry.form == Form::Folder { 2 } else { 1 };
            let folder = entry.path.ancestors().nth(above).filter(|_| entry.plugin.is_none());
            (folder.map_or("plugins", Utf8Path::as_str), entry.uncut_characters)
        });
        let sizes = totals(sizes).into_iter();
        let mut sizes =
            Vec::from_iter(sizes.map(|(place, size)| (self.screen.shorten(place), size)));
        let listed: usize = sizes.iter().map(|(_, size)| size).sum();
        sizes.push((format!("{} itself", self.harness.display_name()), whole - listed));
        sizes.sort_by_key(|(_, size)| Reverse(*size));
        let parts = sizes.iter().take(EXAMPLES);
        Vec::from_iter(parts.map(|(place, size)| format!("{} from {place}", thousands(*size))))
            .join(", ")
    }

    fn plugin_off(&self) -> Option<Detail> {
        let in_plugins = self.listing.entries.iter();
        let in_plugins =
            in_plugins.filter_map(|own| Some((own.plugin.as_ref()?, own.uncut_characters)));
        let sizes = totals(in_plugins.clone().map(|(plugin, size)| (plugin.name(), size)));
        let (plugin, _) = in_plugins.min_by_key(|(plugin, _)| Reverse(sizes[plugin.name()]))?;
        let size = thousands(sizes[plugin.name()]);
        let aim = format!("To switch off a plugin, such as the largest, which has {size}");
        Some(Detail::Drop(aim, self.listing.remove_plugin(plugin)?))
    }

    fn repeats(&self) -> Option<Concern> {
        let twice = &self.listing.twice;
        let mut details = Vec::new();
        for repeated in twice.iter().take(EXAMPLES) {
            details.push(Detail::Text(format!("{}: {}", repeated.name, self.likeness(repeated))));
            details.extend(
                repeated.entries.iter().take(EXAMPLES).map(|own| Detail::File(own.path.clone())),
            );
        }
        if let Some(rest) = twice.get(EXAMPLES..).filter(|rest| !rest.is_empty()) {
            let names = Vec::from_iter(rest.iter().map(|repeated| repeated.name.as_str()));
            let names = cut(&names.join(", "), 2 * self.screen.width());
            details.push(Detail::Aside(format!("and {} more: {names}", rest.len())));
        }
        let first = twice.first()?;
        let step = first.entries.iter().rev().find_map(|entry| self.listing.remove_skill(entry));
        details
            .extend(step.map(|step| Detail::Drop(format!("To drop one `{}`", first.name), step)));
        let skills = count(twice.len(), "skill");
        Some(Concern {
            headline: format!("{} lists {skills} twice", self.harness.display_name()),
            details,
        })
    }

    /// Whether the entries of `repeated` are copies.
    fn likeness(&self, repeated: &RepeatedSkill) -> String {
        if repeated.entries.len() == 1 {
            return "a built-in skill has this name".to_owned();
        }
        let is_listed = |path: &_| repeated.entries.iter().any(|entry| entry.path == *path);
        let rows = self.table.skills.iter();
        let rows = rows.filter(|row| is_listed(&row.path) || row.links.iter().any(is_listed));
        let mut pairs = rows.filter_map(|row| Some((row, row.namesake.as_ref()?)));
        match pairs.find(|(_, namesake)| is_listed(&namesake.path)) {
            Some((row, namesake)) => format!("the one in {} {}", row.source, namesake.likeness),
            None => format!("`{}` compares them", self.screen.rerun().command("why NAME")),
        }
    }

    /// Descriptions are lost although the budget has room.
    fn descriptions(&self) -> Option<Concern> {
        let name = self.harness.display_name();
        if let Some(step) = &self.listing.send_descriptions {
            self.cut_by(&[Cut::NoDescriptions]).first()?;
            return Some(Concern {
                headline: format!(
                    "{name} tells its model the names of skills, and no descriptions"
                ),
                details: vec![Detail::Step("To send them, within its budget".into(), step.clone())],
            });
        }
        let long = self.cut_by(&[Cut::TooLong]);
        let mut details =
            vec![Detail::Help("shorten each, or say first when to use the skill".into())];
        details.extend(long.iter().take(EXAMPLES).map(|entry| Detail::File(entry.path.clone())));
        let descriptions = count(long.len(), "overlong description");
        (!long.is_empty()).then(|| Concern {
            headline: format!("{name} cuts the end off {descriptions}"),
            details,
        })
    }
}
