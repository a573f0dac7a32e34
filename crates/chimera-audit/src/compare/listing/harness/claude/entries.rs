//! The lines of Claude Code's list, before its budget cuts any.

use chimera_model::{Form, text};
use foldhash::{HashMap, HashSet};
use unicode_width::UnicodeWidthStr;

use super::names::{aliases, in_order};
use crate::compare::listing::list::{BuiltIn, Cut, Line, chars};
use crate::compare::listing::offers::Offer;
use crate::compare::listing::setup::Setup;

/// The built-in skills that keep their descriptions whatever the budget.
#[rustfmt::skip]
const BUNDLED: &[BuiltIn] = &[
    ("dataviz", 1436), ("update-config", 690), ("keybindings-help", 228), ("code-review", 1060),
    ("simplify", 176), ("fewer-permission-prompts", 163), ("loop", 336), ("claude-api", 1170),
    ("workflow-authoring", 230), ("run", 361), ("plugin-authoring", 255),
];
/// The built-in commands, which come last and are cut as the owner's are.
const COMMANDS: &[BuiltIn] = &[("init", 59), ("security-review", 71)];

/// A skill with the sizes of its line, which is `- NAME: DESCRIPTION`.
pub(super) struct Entry<'a> {
    pub(super) line: Line<'a>,
    /// The characters of the line with no description.
    pub(super) bare: usize,
    /// The budget counts columns, as a terminal does. These are those that are never cut.
    pub(super) fixed_width: usize,
    /// The columns that the budget can take away.
    pub(super) spare_width: usize,
}

/// The uncut entries, in the order of the list. No description passes `most`.
pub(super) fn entries<'a>(offers: &'a [Offer], setup: &Setup<'_>, most: usize) -> Vec<Entry<'a>> {
    let overrides = setup.all(&["skillOverrides"]).flat_map(|table| table.fields());
    let overrides = HashMap::from_iter(overrides.map(|(name, word)| (name, word.as_str())));
    // `skillOverrides` does not reach a plugin's skills.
    let wish = |name: &str, offer: Option<&Offer>| {
        let is_exempt = offer.is_some_and(|offer| offer.plugin().is_some());
        overrides.get(name).copied().flatten().filter(|_| !is_exempt)
    };
    let is_hidden = |name, offer| matches!(wish(name, offer), Some("off" | "user-invocable-only"));

    let denies = setup.items(&["permissions", "deny"]).any(|rule| rule.starts_with("Skill("));

    let offers = in_order(offers, setup);
    let names = HashSet::from_iter(offers.iter().map(|offer| &*offer.name));
    let aliases = aliases(&offers, &names);
    let shown = offers.iter().zip(aliases).filter(|&(&offer, _)| is_shown(offer, denies));
    let mut entries = Vec::new();
    for (&offer, alias) in shown.filter(|&(&offer, _)| !is_hidden(&offer.name, Some(offer))) {
        let alias = alias.map(|alias| format!(" ({alias})")).unwrap_or_default();
        let mut entry = Entry::bare(Line::of(offer, 0), &alias);
        if wish(&offer.name, Some(offer)) != Some("name-only") {
            let (description, is_cut) = description(&offer.blurb.description, most);
            entry.describe(chars(&description), description.width());
            entry.line.cut = is_cut.then_some(Cut::TooLong);
        }
        entries.push(entry);
    }
    for &(name, description) in BUNDLED.iter().chain(COMMANDS) {
        if names.contains(name) || is_hidden(name, None) || !has_built_in(name, setup) {
            continue;
        }
        let mut entry = Entry::bare(Line::built_in(name, 0), "");
        if wish(name, None) != Some("name-only") {
            entry.describe(description.min(most), description.min(most));
        }
        if !COMMANDS.contains(&(name, description)) {
            entry.fixed_width += std::mem::take(&mut entry.spare_width);
        }
        entries.push(entry);
    }
    entries
}

impl<'a> Entry<'a> {
    fn bare(line: Line<'a>, alias: &str) -> Entry<'a> {
        let text = format!("- {}{alias}", line.name);
        let bare = chars(&text) + 1;
        let line = Line { whole: bare, sent: bare, ..line };
        Entry { line, bare, fixed_width: text.width() + 1, spare_width: 0 }
    }

    fn describe(&mut self, characters: usize, width: usize) {
        self.line.whole = self.bare + ": ".len() + characters;
        self.line.sent = self.line.whole;
        self.spare_width = ": ".len() + width;
    }
}

fn has_built_in(name: &str, setup: &Setup<'_>) -> bool {
    let is_set = |key| setup.flag(&[key]) == Some(true);
    match name {
        "plugin-authoring" => true,
        "workflow-authoring" if is_set("disableWorkflows") => false,
        _ => !is_set("disableBundledSkills"),
    }
}

/// If the settings deny single skills, one that is off may be among those, which stay listed.
fn is_shown(offer: &Offer, denies: bool) -> bool {
    let is_left_out = match offer.plugin() {
        Some(_) => offer.blurb.is_from_body,
        None => offer.form == Form::Folder && offer.blurb.waits,
    };
    !is_left_out && !offer.blurb.is_manual_only && (denies || !offer.is_off)
}

/// `text` on one line, escaped, and in at most `most` UTF-16 units; and whether that cut it.
fn description(text: &str, most: usize) -> (String, bool) {
    let (mut line, mut is_in_gap) = (String::with_capacity(text.len()), false);
    for c in text.chars() {
        let is_gap = c.is_control() || text::is_zero_width(c);
        match c {
            _ if is_gap && is_in_gap => {}
            _ if is_gap => line.push(' '),
            '<' => line.push_str("&lt;"),
            '>' => line.push_str("&gt;"),
            _ => line.push(c),
        }
        is_in_gap = is_gap;
    }
    if line.len() <= most || line.encode_utf16().count() <= most {
        return (line, false);
    }
    let kept = Vec::from_iter(line.encode_utf16().take(most - 1));
    (String::from_utf16_lossy(&kept) + "…", true)
}
