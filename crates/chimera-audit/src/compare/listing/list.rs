//! One harness's list as it is sent, measured in characters.

use super::offers::Offer;
use super::step::Step;

/// How a harness cuts one skill in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cut {
    /// Its description passes the harness's limit for one skill, and loses its end.
    TooLong,
    /// The list passes its budget, so its description loses its end.
    Trimmed,
    /// The list passes its budget, so it has only its name.
    NameOnly,
    /// It has only its name because the harness sends no description at all, whatever the budget.
    NoDescriptions,
    /// The list passes its budget, so it is left out.
    Omitted,
}

impl Cut {
    /// The cut in kebab case.
    pub fn as_str(self) -> &'static str {
        match self {
            Cut::TooLong => "too-long",
            Cut::Trimmed => "trimmed",
            Cut::NameOnly => "name-only",
            Cut::NoDescriptions => "no-descriptions",
            Cut::Omitted => "omitted",
        }
    }
}

/// A skill that comes with the program, and the characters in its description.
pub(super) type BuiltIn = (&'static str, usize);

/// One skill's entry.
pub(super) struct Line<'a> {
    pub(super) name: &'a str,
    /// A built-in skill has none.
    pub(super) offer: Option<&'a Offer>,
    /// Its characters if there were no budget.
    pub(super) whole: usize,
    pub(super) sent: usize,
    pub(super) cut: Option<Cut>,
}

impl<'a> Line<'a> {
    pub(super) fn of(offer: &'a Offer, whole: usize) -> Line<'a> {
        Line { offer: Some(offer), ..Line::built_in(&offer.name, whole) }
    }

    pub(super) fn built_in(name: &'a str, whole: usize) -> Line<'a> {
        Line { name, offer: None, whole, sent: whole, cut: None }
    }

    pub(super) fn cut_to(&mut self, sent: usize, cut: Cut) {
        (self.sent, self.cut) = (sent, Some(cut));
    }
}

#[derive(Default)]
pub(super) struct List<'a> {
    pub(super) lines: Vec<Line<'a>>,
    /// The characters around the lines.
    pub(super) frame: usize,
    pub(super) budget: Option<usize>,
    /// What gives the whole list room, or as much as the harness allows.
    pub(super) raise_budget: Option<Step>,
    pub(super) send_descriptions: Option<Step>,
    /// It is absent if the harness's format is not known, and then nothing here is measured.
    pub(super) rate: Option<Rate>,
}

/// About what one more skill in the home adds to a list that has room for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    /// The characters that every entry has.
    pub(super) fixed: usize,
    /// How often the entry has the skill's name, counting its path.
    pub(super) names: usize,
    /// The most characters that are taken of a description.
    pub(super) description: usize,
}

impl Rate {
    pub(crate) fn of(self, name: &str, description: &str) -> usize {
        self.fixed + self.names * chars(name) + chars(description).min(self.description)
    }
}

pub(super) fn chars(text: &str) -> usize {
    text.chars().count()
}

/// Those of `built_in` whose names no line has taken.
pub(super) fn not_replaced(built_in: &[BuiltIn], lines: &[Line<'_>]) -> Vec<BuiltIn> {
    let is_free = |(name, _): &BuiltIn| lines.iter().all(|line| line.name != *name);
    built_in.iter().copied().filter(is_free).collect()
}
