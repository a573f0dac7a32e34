//! Claude Code. It sends every name, and gives out descriptions while its budget lasts: first to
//! the skills that the owner has used, and then in the order of the list.

mod budget;
mod entries;
mod names;

use chimera_model::{Harness, Paths, Plugin, Row};

use self::budget::Budget;
use self::entries::{Entry, entries};
use crate::compare::listing::list::{Cut, List, Rate};
use crate::compare::listing::lister::{Lister, Target};
use crate::compare::listing::offers::Offer;
use crate::compare::listing::settings_file::SettingsFile;
use crate::compare::listing::setup::Setup;
use crate::compare::listing::step::Step;

/// The default of `skillListingMaxDescChars`.
const DESCRIPTION_UNITS: usize = 1536;
const HEADING: &str = "The following skills are available for use with the Skill tool:\n";

pub(super) struct Claude;

impl Lister for Claude {
    fn command_dirs(&self) -> Option<Paths> {
        Row::of(Harness::Claude).commands.map(|commands| commands.dirs)
    }

    fn list<'a>(&self, offers: &'a [Offer], setup: &Setup<'_>) -> List<'a> {
        let most = setup.count(&["skillListingMaxDescChars"]).unwrap_or(DESCRIPTION_UNITS);
        let has_tool = setup.items(&["permissions", "deny"]).all(|rule| rule != "Skill");
        let mut entries = if has_tool { entries(offers, setup, most) } else { Vec::new() };

        let budget = Budget::of(setup);
        let fixed: usize = entries.iter().map(|entry| entry.fixed_width).sum();
        let needed = fixed + entries.iter().map(|entry| entry.spare_width).sum::<usize>();
        if needed > budget.columns {
            let usage = budget::usage(setup);
            let score = |entry: &Entry<'_>| usage.get(entry.line.name).copied().unwrap_or(0.0);
            entries.sort_by(|a, b| score(b).total_cmp(&score(a)));
        }
        // The last line has no line end.
        let mut spare = budget.columns.saturating_add(1).saturating_sub(fixed);
        for entry in &mut entries {
            match spare.checked_sub(entry.spare_width) {
                Some(left) => spare = left,
                None => entry.line.cut_to(entry.bare, Cut::NameOnly),
            }
        }
        List {
            frame: if entries.is_empty() { 0 } else { HEADING.len() },
            lines: entries.into_iter().map(|entry| entry.line).collect(),
            budget: Some(budget.columns),
            raise_budget: Some(budget.raise_to(needed, setup)),
            send_descriptions: None,
            rate: Some(Rate { fixed: "- : \n".len(), names: 1, description: most }),
        }
    }

    /// The owner can still type its name. No setting takes out one skill of a plugin.
    fn remove_skill(&self, skill: &Target<'_>, settings: &SettingsFile) -> Option<Step> {
        (!skill.is_in_plugin)
            .then(|| settings.set(&["skillOverrides", skill.name], "user-invocable-only"))
    }

    fn remove_plugin(&self, plugin: &Plugin, _: &SettingsFile) -> Option<Step> {
        Step::run("claude plugin disable", plugin.name().as_str())
    }
}
