//! Fitting a list into a number of characters.

use std::fmt;

use chimera_model::limits::{DESCRIPTION_CHARS, SEARCH_RESULTS};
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
    /// Its source, if it is third-party.
    pub(crate) label: Option<String>,
    pub(crate) location: Option<&'a str>,
    pub(crate) has_no_tools: bool,
    pub(crate) is_bundled: bool,
    /// Its place among the matches of a query, from 0.
    pub(crate) rank: Option<usize>,
}

/// Which items get room in a list first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    BestMatch,
    Own,
    ThirdParty,
    Bundled,
}

impl Item<'_> {
    fn priority(&self) -> Priority {
        match self.rank {
            Some(..SEARCH_RESULTS) => Priority::BestMatch,
            _ if self.is_bundled => Priority::Bundled,
            _ if self.label.is_some() => Priority::ThirdParty,
            _ => Priority::Own,
        }
    }
}

/// How a list is written.
pub(crate) trait ListStyle {
    /// What comes before and after the entries, when `omitted` more are left out.
    fn frame(&self, labelled: bool, omitted: usize) -> (String, String);
    fn entry(&self, item: &Item<'_>, description: &str) -> String;
}

/// How much is shown of the items, taken in the order of their priority.
#[derive(Clone, Copy)]
struct Cut {
    /// This many are listed.
    listed: usize,
    /// This many of them keep their whole descriptions.
    whole: usize,
    /// The others get this many characters each.
    chars: usize,
}

/// Renders what fits of `items` in `budget` characters, in their own order.
///
/// The room goes to the best matches' descriptions, then to names, then to the other descriptions.
pub(crate) fn fit(items: &[Item<'_>], style: &impl ListStyle, budget: usize) -> Section {
    let mut by_priority: Vec<usize> = (0..items.len()).collect();
    by_priority.sort_by_key(|&at| (items[at].priority(), items[at].rank.unwrap_or(usize::MAX)));
    let entries = |cut: Cut| {
        let chars = |place| if place < cut.whole { DESCRIPTION_CHARS } else { cut.chars };
        let mut kept =
            Vec::from_iter((0..cut.listed).map(|place| (by_priority[place], chars(place))));
        kept.sort_unstable();
        Vec::from_iter(kept.into_iter().map(|(at, chars)| (&items[at], chars)))
    };
    let text = |cut: Cut| render(&entries(cut), items.len() - cut.listed, style, budget);
    let fits = |listed, whole, chars| text(Cut { listed, whole, chars }).is_some();

    let best = items.iter().filter(|item| item.priority() == Priority::BestMatch).count();
    // The last few names can take less room than the note that they were left out.
    let whole = largest(best, |whole| fits(whole, whole, 0) || fits(items.len(), whole, 0));
    let listed = whole + largest(items.len() - whole, |more| fits(whole + more, whole, 0));
    let chars = largest(DESCRIPTION_CHARS, |chars| fits(listed, whole, chars));

    let cut = Cut { listed, whole, chars };
    let kept = entries(cut);
    let shortened = kept.iter().filter(|(item, chars)| item.description.chars().count() > *chars);
    Section {
        text: text(cut).unwrap_or_default(),
        listed: kept.iter().map(|(item, _)| item.name.clone()).collect(),
        shortened: shortened.map(|(item, _)| item.name.clone()).collect(),
        omitted: by_priority[listed..].iter().map(|&at| items[at].name.clone()).collect(),
    }
}

/// The largest number up to `most` that `fits`, given that 0 does.
pub(crate) fn largest(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    if fits(most) {
        return most;
    }
    Vec::from_iter(1..most).partition_point(|&number| fits(number))
}

/// Renders each item with at most its number of characters, or gives `None` once over `budget`.
fn render(
    entries: &[(&Item<'_>, usize)],
    omitted: usize,
    style: &impl ListStyle,
    budget: usize,
) -> Option<String> {
    if entries.is_empty() {
        return Some(String::new());
    }
    let (head, tail) = style.frame(entries.iter().any(|(item, _)| item.label.is_some()), omitted);
    let entries = entries
        .iter()
        .map(|(item, chars)| style.entry(item, &text::shorten(&item.description, *chars)));
    let mut left = budget;
    let mut section = String::new();
    for piece in [head].into_iter().chain(entries).chain([tail]) {
        left = left.checked_sub(piece.chars().count())?;
        section += &piece;
    }
    Some(section)
}
