//! Codex. It sends names and short paths, and descriptions only if the owner asks for them.
//!
//! Over its budget it shares the room evenly among the descriptions. If the names alone pass it,
//! it leaves out each that no longer fits.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{Paths, Plugin, Scope};
use foldhash::HashMap;

use crate::compare::listing::list::{BuiltIn, Cut, Line, List, Rate, chars};
use crate::compare::listing::lister::{Lister, Target};
use crate::compare::listing::offers::Offer;
use crate::compare::listing::settings_file::SettingsFile;
use crate::compare::listing::setup::Setup;
use crate::compare::listing::step::{Step, quoted};

/// The context window of its default model, and of all but those below.
const WINDOW: usize = 272_000;
const WIDE_MODELS: &[&str] = &["gpt-6.2-sol", "gpt-6.1-sol", "gpt-6.1-terra"];
const WIDE_WINDOW: usize = 500_000;
const WIDEST_WINDOW: usize = 872_000;
/// The most that `skills.max_context_tokens` gives.
const MOST_TOKENS: usize = 10_000;
const TOKEN_BYTES: usize = 4;
const DESCRIPTION_CHARS: usize = 1024;

/// The words around its list, which depend on whether there are descriptions.
struct Frame {
    /// Those of its tags, its headings and its introduction.
    characters: usize,
    /// The bytes of the table of folders that are not charged, since the table saves other words.
    free_bytes: usize,
}

const NAMES: Frame = Frame { characters: 339, free_bytes: 144 };
const DESCRIPTIONS: Frame = Frame { characters: 353, free_bytes: 142 };

const BUILT_IN: &[BuiltIn] =
    &[("imagegen", 570), ("openai-docs", 624), ("skill-creator", 106), ("skill-installer", 225)];
const BUILT_IN_DIR: &str = "~/.codex/skills/.system";

pub(super) struct Codex;

/// A skill with the text of its line, which is `- NAME: DESCRIPTION (file: r0/PATH)`.
struct Entry<'a> {
    line: Line<'a>,
    /// All but the description.
    bare: String,
    description: Vec<char>,
}

impl Entry<'_> {
    /// What the line costs if its description has so many bytes.
    fn tokens(&self, description: usize) -> usize {
        (self.bare.len() + description + description.min(1)).div_ceil(TOKEN_BYTES)
    }

    fn characters(&self, description: usize) -> usize {
        chars(&self.bare) + description + description.min(1)
    }
}

impl Lister for Codex {
    fn command_dirs(&self) -> Option<Paths> {
        None
    }

    fn list<'a>(&self, offers: &'a [Offer], setup: &Setup<'_>) -> List<'a> {
        let describes = setup.flag(&["features", "omit_skill_descriptions"]) == Some(false);
        let budget = budget(setup);
        let (mut entries, table) = match setup.flag(&["skills", "include_instructions"]) {
            Some(false) => Default::default(),
            _ => entries(offers, setup, describes),
        };
        let frame = if describes { DESCRIPTIONS } else { NAMES };
        let table_tokens = table.len().saturating_sub(frame.free_bytes).div_ceil(TOKEN_BYTES);
        fit(&mut entries, budget.saturating_sub(table_tokens));

        let rate = Rate {
            fixed: "- : (file: r0//SKILL.md)\n".len() + usize::from(describes),
            names: 2,
            description: if describes { DESCRIPTION_CHARS } else { 0 },
        };
        List {
            frame: if entries.is_empty() { 0 } else { frame.characters + chars(&table) },
            lines: entries.into_iter().map(|entry| entry.line).collect(),
            budget: Some(budget * TOKEN_BYTES),
            raise_budget: (budget < MOST_TOKENS)
                .then(|| setup.set(&["skills", "max_context_tokens"], MOST_TOKENS)),
            send_descriptions: (!describes)
                .then(|| setup.set(&["features", "omit_skill_descriptions"], false)),
            rate: Some(rate),
        }
    }

    fn remove_skill(&self, skill: &Target<'_>, settings: &SettingsFile) -> Option<Step> {
        let path = quoted(skill.path.as_str());
        // A plugin's path changes with its version.
        let which = match skill.is_in_plugin {
            true => format!("name = {}", quoted(skill.name)),
            false => format!("path = {path}"),
        };
        Some(settings.append(format!("[[skills.config]]\n{which}\nenabled = false")))
    }

    fn remove_plugin(&self, plugin: &Plugin, settings: &SettingsFile) -> Option<Step> {
        let marketplace = marketplace_of(plugin)?.file_name()?;
        let id = format!("{}@{marketplace}", plugin.dir().parent()?.file_name()?);
        Some(settings.set(&["plugins", &id, "enabled"], false))
    }
}

/// The budget in tokens: 2% of the model's window, unless the owner has set it.
fn budget(setup: &Setup<'_>) -> usize {
    if let Some(tokens) = setup.count(&["skills", "max_context_tokens"]) {
        return tokens.min(MOST_TOKENS);
    }
    let is_wide = setup.text(&["model"]).is_some_and(|model| WIDE_MODELS.contains(&model));
    let window = setup.count(&["model_context_window"]).map(|set| set.min(WIDEST_WINDOW));
    window.unwrap_or(if is_wide { WIDE_WINDOW } else { WINDOW }) / 50
}

/// The uncut entries in order, and the table that gives each of their folders a short name.
fn entries<'a>(
    offers: &'a [Offer],
    setup: &Setup<'_>,
    describes: bool,
) -> (Vec<Entry<'a>>, String) {
    let mut shown = Vec::from_iter(offers.iter().filter(|offer| offer.is_for_the_model()));
    shown.sort_by_key(|&offer| (!is_projects(offer), &offer.name, offer.path().as_str()));
    let (built_in, built_in_dir) = (built_in(setup), setup.environment().expand(BUILT_IN_DIR));
    let built_in_dir = built_in_dir.unwrap_or_default();

    let roots = roots(&shown);
    let mut folders = Vec::from_iter(roots.iter().zip(&shown).map(|(&root, offer)| {
        let is_last = is_projects(offer) && root.ends_with(".agents/skills");
        (if is_last { 3 } else { 2 * usize::from(offer.plugin().is_some()) }, root)
    }));
    folders.extend(built_in.first().map(|_| (1, &*built_in_dir)));
    folders.sort_unstable();
    folders.dedup();
    let numbers = HashMap::from_iter(folders.iter().enumerate().map(|(n, &(_, dir))| (dir, n)));
    let table = folders.iter().map(|(_, dir)| format!("- `r{}` = `{dir}`\n", numbers[dir]));

    let entry = |mut line: Line<'a>, root: &Utf8Path, path: &Utf8Path, description: &str| {
        let below = path.strip_prefix(root).unwrap_or(path);
        let bare = format!("- {}: (file: r{}/{below})\n", line.name, numbers[root]);
        let mut description = Vec::from_iter(description.chars().filter(|_| describes));
        if description.len() > DESCRIPTION_CHARS {
            description.splice(DESCRIPTION_CHARS - "...".len().., "...".chars());
            line.cut = Some(Cut::TooLong);
        } else if !describes {
            line.cut = Some(Cut::NoDescriptions);
        }
        let mut entry = Entry { line, bare, description };
        entry.line.whole = entry.characters(entry.description.len());
        entry.line.sent = entry.line.whole;
        entry
    };
    let own = built_in.iter().map(|&(name, description)| {
        let path = Utf8PathBuf::from_iter([built_in_dir.as_str(), name, "SKILL.md"]);
        entry(Line::built_in(name, 0), &built_in_dir, &path, &"x".repeat(description))
    });
    let owners = shown.iter().zip(&roots).map(|(offer, root)| {
        let words = offer.blurb.description.split_whitespace().filter(|_| describes);
        entry(Line::of(offer, 0), root, offer.path(), &Vec::from_iter(words).join(" "))
    });
    (own.chain(owners).collect(), table.collect())
}

fn is_projects(offer: &Offer) -> bool {
    offer.origin.scope() == Scope::Project && offer.plugin().is_none()
}

fn built_in(setup: &Setup<'_>) -> Vec<BuiltIn> {
    let are_on = setup.flag(&["skills", "bundled", "enabled"]) != Some(false);
    let is_on = |(name, _): &BuiltIn| {
        let switches = setup.all(&["skills", "config"]).flat_map(|list| list.items());
        let own = switches.filter(|switch| switch["name"].as_str() == Some(name)).last();
        are_on && own.is_none_or(|switch| switch["enabled"].as_bool() != Some(false))
    };
    BUILT_IN.iter().copied().filter(is_on).collect()
}

/// The folder at which each path starts. Plugins with one skill each share their marketplace's.
fn roots<'a>(shown: &[&'a Offer]) -> Vec<&'a Utf8Path> {
    let mut counts = HashMap::<&Utf8Path, usize>::default();
    for plugin in shown.iter().filter_map(|offer| offer.origin.plugin()) {
        *counts.entry(plugin.dir()).or_default() += 1;
    }
    let root = |&offer: &&'a Offer| {
        let alone = offer.origin.plugin().filter(|plugin| counts[plugin.dir()] == 1);
        alone.and_then(marketplace_of).unwrap_or(&offer.dir)
    };
    shown.iter().map(root).collect()
}

/// A plugin is installed in `MARKETPLACE/NAME/VERSION`.
fn marketplace_of(plugin: &Plugin) -> Option<&Utf8Path> {
    plugin.dir().ancestors().nth(2)
}

fn fit(entries: &mut [Entry<'_>], mut tokens: usize) {
    let for_names: usize = entries.iter().map(|entry| entry.tokens(0)).sum();
    if let Some(spare) = tokens.checked_sub(for_names) {
        return share(entries, spare);
    }
    for entry in entries {
        match tokens.checked_sub(entry.tokens(0)) {
            None => entry.line.cut_to(0, Cut::Omitted),
            Some(left) => {
                tokens = left;
                keep(entry, 0);
            }
        }
    }
}

/// Gives each description one more character in turn, until the `spare` tokens are spent.
fn share(entries: &mut [Entry<'_>], mut spare: usize) {
    // The characters and the bytes that each description has so far.
    let mut given = vec![(0, 0); entries.len()];
    let mut growing = Vec::from_iter(entries.iter().zip(&mut given));
    while !growing.is_empty() {
        growing.retain_mut(|(entry, (characters, bytes))| {
            let Some(next) = entry.description.get(*characters) else { return false };
            let more = entry.tokens(*bytes + next.len_utf8()) - entry.tokens(*bytes);
            let Some(left) = spare.checked_sub(more) else { return false };
            (spare, *characters, *bytes) = (left, *characters + 1, *bytes + next.len_utf8());
            true
        });
    }
    for (entry, (characters, _)) in entries.iter_mut().zip(given) {
        keep(entry, characters);
    }
}

/// Cuts the description to so many `characters`, if it has more.
fn keep(entry: &mut Entry<'_>, characters: usize) {
    if characters < entry.description.len() {
        let cut = if characters == 0 { Cut::NameOnly } else { Cut::Trimmed };
        entry.line.cut_to(entry.characters(characters), cut);
    }
}
