//! OpenCode, which has no budget. It sends each skill's name, description and path.

use chimera_model::{Paths, Plugin};

use crate::compare::listing::list::{BuiltIn, Line, List, Rate, chars, not_replaced};
use crate::compare::listing::lister::{Lister, Target};
use crate::compare::listing::offers::Offer;
use crate::compare::listing::settings_file::SettingsFile;
use crate::compare::listing::setup::Setup;
use crate::compare::listing::step::Step;

const FRAME: &str = "<available_skills>\n</available_skills>";
const ENTRY: &str = "  <skill>\n    <name></name>\n    <description></description>\n    \
                     <location></location>\n  </skill>\n";

const BUILT_IN: &[BuiltIn] = &[("customize-opencode", 386)];
const BUILT_IN_PATH: &str = "&lt;built-in&gt;";

pub(super) struct OpenCode;

impl Lister for OpenCode {
    fn command_dirs(&self) -> Option<Paths> {
        None
    }

    fn list<'a>(&self, offers: &'a [Offer], setup: &Setup<'_>) -> List<'a> {
        let size = |name: &str, rest| ENTRY.len() + chars(name) + rest;
        // It loads a skill that has no description, but does not list it.
        let shown = offers.iter().filter(|offer| offer.is_for_the_model());
        let shown = shown.filter(|offer| !offer.blurb.description.is_empty());
        let mut lines = Vec::from_iter(shown.map(|offer| {
            let rest = chars(&offer.blurb.description) + chars(offer.path().as_str());
            Line::of(offer, size(&offer.name, rest))
        }));
        for (name, description) in not_replaced(BUILT_IN, &lines) {
            lines.push(Line::built_in(name, size(name, description + BUILT_IN_PATH.len())));
        }
        let fixed = size("", setup.path_length("~/.config/opencode/skills") + "//SKILL.md".len());
        let rate = Rate { fixed, names: 2, description: usize::MAX };
        List { lines, frame: FRAME.len(), rate: Some(rate), ..List::default() }
    }

    fn remove_skill(&self, skill: &Target<'_>, settings: &SettingsFile) -> Option<Step> {
        Some(settings.set(&["permission", "skill", skill.name], "deny"))
    }

    fn remove_plugin(&self, _: &Plugin, _: &SettingsFile) -> Option<Step> {
        None
    }
}
