//! Gemini CLI, which has no budget. It sends each skill's name, description and path.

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
/// Its tool `activate_skill` has each name twice more, in its description and in its schema.
const IN_TOOL: &str = r#"'', "","#;

const BUILT_IN: &[BuiltIn] = &[("skill-creator", 230), ("antigravity-support", 273)];
/// Where `npm install --global` most often puts those.
const BUILT_IN_DIR: &str = "/usr/local/lib/node_modules/@google/gemini-cli/bundle/builtin";

pub(super) struct Gemini;

impl Lister for Gemini {
    fn command_dirs(&self) -> Option<Paths> {
        None
    }

    fn list<'a>(&self, offers: &'a [Offer], setup: &Setup<'_>) -> List<'a> {
        let size = |name: &str, rest| ENTRY.len() + IN_TOOL.len() + 3 * chars(name) + rest;
        let shown = offers.iter().filter(|offer| offer.is_for_the_model());
        let mut lines = Vec::from_iter(shown.map(|offer| {
            let rest = chars(&offer.blurb.description) + chars(offer.path().as_str());
            Line::of(offer, size(&offer.name, rest))
        }));
        let has_skills = setup.flag(&["skills", "enabled"]) != Some(false);
        for (name, description) in not_replaced(BUILT_IN, &lines) {
            if has_skills && setup.items(&["skills", "disabled"]).all(|off| off != name) {
                let path = format!("{BUILT_IN_DIR}/{name}/SKILL.md");
                lines.push(Line::built_in(name, size(name, description + path.len())));
            }
        }
        let fixed = size("", setup.path_length("~/.gemini/skills") + "//SKILL.md".len());
        let rate = Rate { fixed, names: 4, description: usize::MAX };
        let frame = if lines.is_empty() { 0 } else { FRAME.len() };
        List { lines, frame, rate: Some(rate), ..List::default() }
    }

    fn remove_skill(&self, skill: &Target<'_>, _: &SettingsFile) -> Option<Step> {
        Step::run("gemini skills disable --scope user", skill.name)
    }

    fn remove_plugin(&self, plugin: &Plugin, _: &SettingsFile) -> Option<Step> {
        Step::run("gemini extensions disable", plugin.name().as_str())
    }
}
