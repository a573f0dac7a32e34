//! Fitting a list into a number of characters.

use std::fmt;

use chimera_model::limits::DESCRIPTION_CHARS;
use chimera_model::{Name, text};

/// A section of a prompt, and what was cut to keep it within its budget.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    text: String,
    listed: Vec<Name>,
    shortened: Vec<Name>,
    omitted: Vec<Name>,
}

impl Section {
    /// The text, with no final newline. It is empty if nothing is listed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names in it.
    pub fn listed(&self) -> &[Name] {
        &self.listed
    }

    /// Those of them whose descriptions were cut for the budget.
    pub fn shortened(&self) -> &[Name] {
        &self.shortened
    }

    /// The names that were left out for the budget.
    pub fn omitted(&self) -> &[Name] {
        &self.omitted
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// One entry of a list.
pub(crate) struct Item<'a> {
    pub(crate) name: &'a Name,
    /// One line.
    pub(crate) description: String,
    /// Its source, if it is third-party. Such items are left out first.
    pub(crate) label: Option<String>,
    pub(crate) location: Option<&'a str>,
    pub(crate) has_no_tools: bool,
}

/// How a list is written.
pub(crate) trait Layout {
    /// What comes before and after the entries.
    fn frame(&self, labelled: bool) -> (String, String);
    fn entry(&self, item: &Item<'_>, description: &str) -> String;
}

/// Renders as many of `items` as fit in `budget` characters, with descriptions as long as fit.
pub(crate) fn fit(items: &[Item<'_>], layout: &impl Layout, budget: usize) -> Section {
    let mut by_priority: Vec<usize> = (0..items.len()).collect();
    by_priority.sort_by_key(|&index| items[index].label.is_some());
    let keep = |count: usize| {
        let mut kept = by_priority[..count].to_vec();
        kept.sort_unstable();
        kept.into_iter().map(|index| &items[index]).collect::<Vec<_>>()
    };
    let count = largest(items.len(), |count| render(&keep(count), layout, 0, budget).is_some());
    let kept = keep(count);
    let cap = largest(DESCRIPTION_CHARS, |cap| render(&kept, layout, cap, budget).is_some());

    let is_cut =
        |item: &&&Item<'_>| cap < DESCRIPTION_CHARS && item.description.chars().count() > cap;
    Section {
        text: render(&kept, layout, cap, budget).unwrap_or_default(),
        listed: kept.iter().map(|item| item.name.clone()).collect(),
        shortened: kept.iter().filter(is_cut).map(|item| item.name.clone()).collect(),
        omitted: by_priority[count..].iter().map(|&index| items[index].name.clone()).collect(),
    }
}

/// The largest number up to `most` that `fits`, given that 0 does.
fn largest(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    if fits(most) {
        return most;
    }
    let (mut fitting, mut too_large) = (0, most);
    while too_large - fitting > 1 {
        let middle = fitting.midpoint(too_large);
        *if fits(middle) { &mut fitting } else { &mut too_large } = middle;
    }
    fitting
}

/// Gives `None` as soon as the text is over `budget`.
fn render(items: &[&Item<'_>], layout: &impl Layout, cap: usize, budget: usize) -> Option<String> {
    if items.is_empty() {
        return Some(String::new());
    }
    let (head, tail) = layout.frame(items.iter().any(|item| item.label.is_some()));
    let entries =
        items.iter().map(|item| layout.entry(item, &text::shorten(&item.description, cap)));
    let mut left = budget;
    let mut section = String::new();
    for piece in [head].into_iter().chain(entries).chain([tail]) {
        left = left.checked_sub(piece.chars().count())?;
        section += &piece;
    }
    Some(section)
}
