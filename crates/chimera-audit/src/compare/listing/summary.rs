//! A list's totals, and what became of each skill in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_model::{Form, Harness, Plugin, text};
use serde::{Serialize, Serializer};

use super::harness::LISTERS;
use super::list::{Cut, Line, List};
use super::lister::Target;
use super::settings_file::SettingsFile;
use super::setup::Setup;
use super::step::Step;

/// What one harness's own list of skills costs in each request, and what it cuts.
///
/// The figures are for its default model, unless its settings name another. A harness whose format
/// is not known has none.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SkillListing {
    /// How many skills and commands it has for its model, the omitted ones too. Built-in ones do not count.
    pub skills: usize,
    /// The size of the list as it is sent, with the harness's built-in skills.
    pub characters: Option<usize>,
    /// A quarter of that.
    pub estimated_tokens: Option<usize>,
    /// The characters at which it starts to cut, if it ever does. Names alone can pass it.
    pub budget: Option<usize>,
    /// How many skills are listed with only a part of their description, or none.
    pub shortened: usize,
    /// How many are left out.
    pub omitted: usize,
    /// The skills that the model sees more than once. They serialise as their names.
    #[serde(serialize_with = "names")]
    pub twice: Vec<RepeatedSkill>,
    /// The size that the list would have with no budget.
    #[serde(skip)]
    pub uncut_characters: Option<usize>,
    /// Each of the [`skills`](Self::skills), in the order in which the budget is spent.
    #[serde(skip)]
    pub entries: Arc<[ListedSkill]>,
    /// If the budget cuts the list, the setting that makes room for all of it, or for as much as
    /// the harness allows.
    #[serde(skip)]
    pub raise_budget: Option<Step>,
    /// If it sends [no descriptions](Cut::NoDescriptions), the setting that has them sent.
    #[serde(skip)]
    pub send_descriptions: Option<Step>,
    #[serde(skip)]
    harness: Harness,
    #[serde(skip)]
    settings_file: SettingsFile,
}

/// One skill or command in a harness's list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedSkill {
    /// Its name in that harness.
    pub name: String,
    /// The path at which that harness finds it.
    pub path: Utf8PathBuf,
    /// Whether it is a skill's folder or a command.
    pub form: Form,
    /// The plugin that it comes with.
    pub plugin: Option<Plugin>,
    /// The characters of its entry if there were no budget.
    pub uncut_characters: usize,
    /// How it is cut, if it is.
    pub cut: Option<Cut>,
}

/// Entries that have one name, or that are the same but for a plugin's prefix.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RepeatedSkill {
    /// Their name, with no prefix.
    pub name: String,
    /// The entries. There may be only one, if it has the name of a built-in skill.
    pub entries: Vec<ListedSkill>,
}

impl SkillListing {
    pub(super) fn new(harness: Harness, list: List<'_>, setup: &Setup<'_>) -> SkillListing {
        let entries = Arc::<[_]>::from_iter(list.lines.iter().filter_map(ListedSkill::new));
        let total = |size: fn(&Line<'_>) -> usize| {
            list.rate.map(|_| list.frame + list.lines.iter().map(size).sum::<usize>())
        };
        let characters = total(|line| line.sent);
        let omitted = entries.iter().filter(|entry| entry.cut == Some(Cut::Omitted)).count();
        let is_over = |cut| matches!(cut, Cut::Trimmed | Cut::NameOnly | Cut::Omitted);
        let is_over = entries.iter().filter_map(|entry| entry.cut).any(is_over);
        SkillListing {
            skills: entries.len(),
            characters,
            estimated_tokens: characters.map(|characters| characters.div_ceil(4)),
            budget: list.budget,
            shortened: entries.iter().filter(|entry| entry.cut.is_some()).count() - omitted,
            omitted,
            twice: repeats(&list.lines),
            uncut_characters: total(|line| line.whole),
            entries,
            raise_budget: list.raise_budget.filter(|_| is_over),
            send_descriptions: list.send_descriptions,
            harness,
            settings_file: setup.file.clone(),
        }
    }

    /// The step that takes `skill` off this list, if the harness has one. This changes nothing.
    pub fn remove_skill(&self, skill: &ListedSkill) -> Option<Step> {
        let ListedSkill { name, path, plugin, .. } = skill;
        // A switch may take a name for a pattern, and a screen shows a hidden character as an escape.
        let is_hidden = |own: &str| text::reveal(own) != own || own.contains(['\n', '\t']);
        if name.contains(['*', '?']) || is_hidden(name) || is_hidden(path.as_str()) {
            return None;
        }
        let target = Target { name, path, is_in_plugin: plugin.is_some() };
        LISTERS.get(self.harness).remove_skill(&target, &self.settings_file)
    }

    /// The step that switches all of `plugin` off, if the harness has one. This changes nothing.
    pub fn remove_plugin(&self, plugin: &Plugin) -> Option<Step> {
        LISTERS.get(self.harness).remove_plugin(plugin, &self.settings_file)
    }
}

impl ListedSkill {
    fn new(line: &Line<'_>) -> Option<ListedSkill> {
        let offer = line.offer?;
        Some(ListedSkill {
            name: line.name.to_owned(),
            path: offer.path().to_owned(),
            form: offer.form,
            plugin: offer.origin.plugin().cloned(),
            uncut_characters: line.whole,
            cut: line.cut,
        })
    }
}

/// Two plugins may each have a `review` of their own, so a prefix hides a repeat only if the
/// descriptions are the same.
fn repeats(lines: &[Line<'_>]) -> Vec<RepeatedSkill> {
    let mut by_bare_name = BTreeMap::<&str, Vec<&Line<'_>>>::new();
    for line in lines.iter().filter(|line| line.cut != Some(Cut::Omitted)) {
        let name = line.offer.map_or(line.name, |offer| offer.bare_name());
        by_bare_name.entry(name).or_default().push(line);
    }
    let shared = by_bare_name.into_iter().filter(|(_, lines)| lines.len() > 1);
    let repeated = shared.filter_map(|(name, lines)| {
        let (mut names, mut descriptions) = (BTreeMap::new(), BTreeMap::new());
        let description = |line: &Line<'_>| Some(line.offer?.blurb.description.clone());
        for line in &lines {
            *names.entry(line.name).or_insert(0) += 1;
            *descriptions.entry(description(line)).or_insert(0) += 1;
        }
        let repeats =
            |line: &&Line<'_>| names[line.name] > 1 || descriptions[&description(line)] > 1;
        let entries =
            Vec::from_iter(lines.into_iter().filter(repeats).filter_map(ListedSkill::new));
        (!entries.is_empty()).then(|| RepeatedSkill { name: name.to_owned(), entries })
    });
    repeated.collect()
}

fn names<S: Serializer>(twice: &[RepeatedSkill], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(twice.iter().map(|repeated| &repeated.name))
}
