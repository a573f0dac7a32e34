//! Claude Code. It sends every name, and gives out descriptions while its budget lasts: first to
//! the skills that the owner has used, and then in the order of the list.

use std::cmp::Reverse;

use camino::Utf8Path;
use chimera_model::{Form, Harness, Paths, Plugin, Row, Scope, text};
use foldhash::{HashMap, HashSet};
use unicode_width::UnicodeWidthStr;

use crate::compare::listing::list::{BuiltIn, Cut, Line, List, Rate, chars};
use crate::compare::listing::lister::{Lister, Target};
use crate::compare::listing::offers::Offer;
use crate::compare::listing::setup::Setup;
use crate::compare::listing::step::{Step, quoted};

const BUDGET_VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
/// The defaults of `skillListingBudgetFraction` and `skillListingMaxDescChars`.
const FRACTION: f64 = 0.01;
const DESCRIPTION_UNITS: usize = 1536;
/// These have a window of 200,000 tokens of four characters. Later ones have a million, of three.
const OLDER_MODELS: &[&str] = &[
    "claude-3", "haiku-4", "sonnet-4", "opus-4-0", "opus-4-1", "opus-4-2", "opus-4-5", "opus-4-6",
];

const HEADING: &str = "The following skills are available for use with the Skill tool:\n";

/// The built-in skills that keep their descriptions whatever the budget.
#[rustfmt::skip]
const BUNDLED: &[BuiltIn] = &[
    ("dataviz", 1436), ("update-config", 690), ("keybindings-help", 228), ("code-review", 1060),
    ("simplify", 176), ("fewer-permission-prompts", 163), ("loop", 336), ("claude-api", 1170),
    ("workflow-authoring", 230), ("run", 361), ("plugin-authoring", 255),
];
/// The built-in commands, which come last and are cut as the owner's are.
const COMMANDS: &[BuiltIn] = &[("init", 59), ("security-review", 71)];

pub(super) struct Claude;

/// A skill with the sizes of its line, which is `- NAME: DESCRIPTION`.
struct Entry<'a> {
    line: Line<'a>,
    /// The characters of the line with no description.
    bare: usize,
    /// The budget counts columns, as a terminal does. These are those that are never cut.
    fixed_width: usize,
    /// The columns that the budget can take away.
    spare_width: usize,
}

impl Lister for Claude {
    fn command_dirs(&self) -> Option<Paths> {
        Row::of(Harness::Claude).commands.map(|commands| commands.dirs)
    }

    fn list<'a>(&self, offers: &'a [Offer], setup: &Setup<'_>) -> List<'a> {
        let most = setup.count(&["skillListingMaxDescChars"]).unwrap_or(DESCRIPTION_UNITS);
        let has_tool = setup.items(&["permissions", "deny"]).all(|rule| rule != "Skill");
        let mut entries = if has_tool { entries(offers, setup, most) } else { Vec::new() };

        let (set, window) = (budget_by_variable(setup), window(setup));
        let budget = set.unwrap_or((window as f64 * fraction(setup)) as usize);
        let fixed: usize = entries.iter().map(|entry| entry.fixed_width).sum();
        // The last line has no line end.
        let mut spare = budget.saturating_add(1).saturating_sub(fixed);
        for entry in &mut entries {
            match spare.checked_sub(entry.spare_width) {
                Some(left) => spare = left,
                None => entry.line.cut_to(entry.bare, Cut::NameOnly),
            }
        }
        let needed = fixed + entries.iter().map(|entry| entry.spare_width).sum::<usize>();
        let percent = (needed * 100).div_ceil(window).min(100);
        let raise = match set {
            Some(_) => {
                format!(r#""env": {{"{BUDGET_VARIABLE}": "{}"}}"#, needed.next_multiple_of(5_000))
            }
            None => format!(r#""skillListingBudgetFraction": {}"#, percent as f64 / 100.0),
        };
        List {
            frame: if entries.is_empty() { 0 } else { HEADING.len() },
            lines: entries.into_iter().map(|entry| entry.line).collect(),
            budget: Some(budget),
            raise_budget: Some(Step::set(&setup.file, raise)),
            send_descriptions: None,
            rate: Some(Rate { fixed: "- : \n".len(), names: 1, description: most }),
        }
    }

    /// The owner can still type its name. No setting takes out one skill of a plugin.
    fn remove_skill(&self, skill: &Target<'_>, settings: &Utf8Path) -> Option<Step> {
        let text =
            format!(r#""skillOverrides": {{{}: "user-invocable-only"}}"#, quoted(skill.name));
        (!skill.is_in_plugin).then(|| Step::set(settings, text))
    }

    fn remove_plugin(&self, plugin: &Plugin, _: &Utf8Path) -> Option<Step> {
        Step::run("claude plugin disable", plugin.name().as_str())
    }
}

/// Its settings can set variables, and those win.
fn variable<'a>(setup: &'a Setup<'_>, name: &str) -> Option<&'a str> {
    setup.text(&["env", name]).or(setup.environment.variable(name))
}

fn budget_by_variable(setup: &Setup<'_>) -> Option<usize> {
    variable(setup, BUDGET_VARIABLE)?.parse().ok().filter(|&budget| budget > 0)
}

fn fraction(setup: &Setup<'_>) -> f64 {
    let set = setup.text(&["skillListingBudgetFraction"]).and_then(|text| text.parse().ok());
    set.filter(|&set| set > 0.0 && set <= 1.0).unwrap_or(FRACTION)
}

/// The model's context window in characters.
fn window(setup: &Setup<'_>) -> usize {
    let model = variable(setup, "ANTHROPIC_MODEL").or(setup.text(&["model"])).unwrap_or_default();
    let is_older = OLDER_MODELS.iter().any(|older| model.contains(older));
    let is_narrowed = variable(setup, "CLAUDE_CODE_DISABLE_1M_CONTEXT").and_then(text::switch);
    let is_wide = is_narrowed != Some(true) && (!is_older || model.ends_with("[1m]"));
    let tokens = if is_wide { 1_000_000 } else { 200_000 };
    tokens * if is_older { 4 } else { 3 }
}

/// The uncut entries, in the order in which they get descriptions.
fn entries<'a>(offers: &'a [Offer], setup: &Setup<'_>, most: usize) -> Vec<Entry<'a>> {
    let overrides = setup.all(&["skillOverrides"]).flat_map(|table| table.fields());
    let overrides = HashMap::from_iter(overrides.map(|(name, word)| (name, word.as_str())));
    // `skillOverrides` does not reach a plugin's skills.
    let wish = |name: &str, offer: Option<&Offer>| {
        let is_exempt = offer.is_some_and(|offer| offer.plugin().is_some());
        overrides.get(name).copied().flatten().filter(|_| !is_exempt)
    };
    let is_hidden = |name, offer| matches!(wish(name, offer), Some("off" | "user-invocable-only"));

    let offers = in_order(offers, setup);
    let names = HashSet::from_iter(offers.iter().map(|offer| &*offer.name));
    let aliases = aliases(&offers, &names);
    let shown = offers.iter().zip(aliases).filter(|&(&offer, _)| is_shown(offer));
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

/// A skill that `permissions.deny` names is still listed, so being off is no reason here.
fn is_shown(offer: &Offer) -> bool {
    let is_left_out = match offer.plugin() {
        Some(_) => offer.blurb.is_from_body,
        None => offer.form == Form::Folder && offer.blurb.waits,
    };
    !is_left_out && !offer.blurb.is_manual_only
}

/// The first offer of each name: the home's skills, the project's, the commands of both, plugins'
/// commands, and plugins' skills.
fn in_order<'a>(offers: &'a [Offer], setup: &Setup<'_>) -> Vec<&'a Offer> {
    let mut plugins = HashMap::default();
    let enabled = setup.all(&["enabledPlugins"]).flat_map(|table| table.fields());
    for (position, (id, _)) in enabled.enumerate() {
        plugins.entry(id.split('@').next()).or_insert(position);
    }
    let mut offers = Vec::from_iter(offers);
    offers.sort_by_cached_key(|offer| {
        let plugin = plugins.get(&offer.plugin()).copied().unwrap_or(usize::MAX);
        let is_in_subfolder = offer.below().iter().count() > 1;
        let group = match (offer.plugin(), offer.form) {
            (None, Form::Folder) => (0, 0, offer.rank, false),
            (None, _) => (1, 0, 0, false),
            (Some(_), Form::Command) => (2, plugin, offer.rank, is_in_subfolder),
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
    let weight = |c: char| MARKS.find(c).map_or(c.to_ascii_lowercase().into(), |at| at as u32);
    name.chars().map(weight).collect()
}

/// For each offer, the `name` in a skill's header, if that is a plain word which no other has.
fn aliases(offers: &[&Offer], names: &HashSet<&str>) -> Vec<Option<String>> {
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

/// `text` on one line, escaped, and in at most `most` UTF-16 units; and whether that cut it.
fn description(text: &str, most: usize) -> (String, bool) {
    let is_blanked = |c: char| c.is_control() || text::is_zero_width(c);
    let runs = text.split(is_blanked).enumerate();
    let mut line = String::with_capacity(text.len());
    let last = text.matches(is_blanked).count();
    for (index, run) in runs.filter(|&(index, run)| !run.is_empty() || index == last) {
        line.extend([if index > 0 { " " } else { "" }, run]);
    }
    let line = line.replace('<', "&lt;").replace('>', "&gt;");
    if line.encode_utf16().count() <= most {
        return (line, false);
    }
    let kept = Vec::from_iter(line.encode_utf16().take(most - 1));
    (String::from_utf16_lossy(&kept) + "…", true)
}
