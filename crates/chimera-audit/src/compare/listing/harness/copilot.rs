//! Copilot CLI. It writes whole entries until one passes the budget, and then names until those pass
//! a limit of their own. It leaves out the rest.

use chimera_model::{Form, Paths, Plugin, Scope};
use foldhash::HashSet;

use crate::compare::listing::list::{BuiltIn, Cut, Line, List, Rate, not_replaced};
use crate::compare::listing::lister::{Lister, Target};
use crate::compare::listing::offers::Offer;
use crate::compare::listing::settings_file::SettingsFile;
use crate::compare::listing::setup::Setup;
use crate::compare::listing::step::Step;

const BUDGET: usize = 15_000;
/// The most that the line of bare names holds. Nothing changes it.
const NAMES_BUDGET: usize = 5_000;
const BUDGET_VARIABLE: &str = "SKILL_CHAR_BUDGET";

const FRAME: &str = "<available_skills>\n</available_skills>";
const ENTRY: &str =
    "<skill>\n  <name></name>\n  <description></description>\n  <location></location>\n</skill>\n";
/// What comes before the first bare name. Each name then has a `, `.
const REST: &str = "Additional skills available (invoke by name):";

const BUILT_IN: &[BuiltIn] = &[("customize-cloud-agent", 329), ("github-pr-media", 216)];

pub(super) struct Copilot;

impl Lister for Copilot {
    fn command_dirs(&self) -> Option<Paths> {
        Some(Paths { project: &[".claude/commands"], user: &[] })
    }

    fn list<'a>(&self, offers: &'a [Offer], setup: &Setup<'_>) -> List<'a> {
        let mut lines = in_order(offers, Form::Folder);
        for (name, description) in not_replaced(BUILT_IN, &lines) {
            lines.push(Line::built_in(name, size(name, description, "builtin")));
        }
        let mut taken = HashSet::from_iter(lines.iter().map(|line| line.name));
        lines.extend(in_order(offers, Form::Command).into_iter().filter(|c| taken.insert(c.name)));
        let off = HashSet::from_iter(setup.items(&["disabledSkills"]));
        lines.retain(|line| {
            !off.contains(line.name) && line.offer.is_none_or(Offer::is_for_the_model)
        });

        let set = setup.environment().variable(BUDGET_VARIABLE).and_then(|text| text.parse().ok());
        let budget = set.filter(|&budget| budget > 0).unwrap_or(BUDGET);
        let (mut used, mut names) = (0, REST.len());
        for line in &mut lines {
            used += line.whole;
            if used > budget {
                let name = units(line.name) + ", ".len();
                names += name;
                // The line has one more space at its start, and no `, ` at its end.
                if names - 1 <= NAMES_BUDGET {
                    line.cut_to(name, Cut::NameOnly);
                } else {
                    line.cut_to(0, Cut::Omitted);
                }
            }
        }
        let rest = match lines.iter().filter(|line| line.cut == Some(Cut::Omitted)).count() {
            _ if used <= budget => 0,
            0 => REST.len(),
            omitted => REST.len() + format!("... and {omitted} more").len(),
        };
        let frame = FRAME.len() + rest;
        let rate = Rate { fixed: size("", 0, "user"), names: 1, description: usize::MAX };
        let raise = format!("export {BUDGET_VARIABLE}={}", used.next_multiple_of(5_000));
        let (budget, raise_budget) = (Some(budget), Some(Step::Run(raise)));
        List { lines, frame, budget, raise_budget, send_descriptions: None, rate: Some(rate) }
    }

    fn remove_skill(&self, skill: &Target<'_>, _: &SettingsFile) -> Option<Step> {
        Step::run("copilot skill disable", skill.name)
    }

    fn remove_plugin(&self, plugin: &Plugin, _: &SettingsFile) -> Option<Step> {
        Step::run("copilot plugin disable", plugin.name().as_str())
    }
}

/// The lines of one form: by folder and then by name, with those of all plugins as one folder.
fn in_order(offers: &[Offer], form: Form) -> Vec<Line<'_>> {
    let offers = offers.iter().filter(|offer| offer.form == form);
    let in_reach = offers.filter(|offer| form == Form::Folder || offer.below().iter().count() <= 1);
    let mut lines = Vec::from_iter(in_reach.map(|offer| {
        let name = match form {
            Form::Folder => &offer.name,
            _ => offer.blurb.name.as_deref().unwrap_or(offer.bare_name()),
        };
        let location = match offer.origin.scope() {
            _ if offer.plugin().is_some() => "plugin",
            Scope::Project => "project",
            _ => "user",
        };
        Line { name, ..Line::of(offer, size(name, units(&offer.blurb.description), location)) }
    }));
    lines.sort_by_key(|line| {
        let folder = line.offer.filter(|offer| offer.plugin().is_none());
        (folder.map_or(usize::MAX, |offer| offer.rank), line.name)
    });
    lines
}

fn size(name: &str, description: usize, location: &str) -> usize {
    ENTRY.len() + units(name) + description + location.len()
}

/// The UTF-16 units of `text` once it is escaped for XML.
fn units(text: &str) -> usize {
    let escaped = |c: char| match c {
        '<' | '>' => "&lt;".len(),
        '&' => "&amp;".len(),
        '"' | '\'' => "&quot;".len(),
        _ => c.len_utf16(),
    };
    text.chars().map(escaped).sum()
}
