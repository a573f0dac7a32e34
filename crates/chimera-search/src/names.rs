//! Matching a query that is a name, or a part of one.

use chimera_model::Name;

use crate::bm25::rarity;
use crate::{english, words};

/// A query with more pieces is prose, whose words would turn up inside names by chance.
const MOST_PARTS: usize = 3;
const SHORTEST_PART: usize = 3;

/// A name or a query, without what people spell differently: `Code Review` is `code-review`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PlainName(String);

impl PlainName {
    pub(crate) fn of(text: &str) -> PlainName {
        PlainName(Vec::from_iter(words::pieces(&words::fold(text))).join("-").to_lowercase())
    }

    /// The pieces that are worth looking for inside names.
    fn parts(&self) -> impl Iterator<Item = &str> {
        let is_short = self.0.split('-').count() <= MOST_PARTS;
        let pieces = self.0.split('-');
        pieces.filter(move |piece| {
            is_short && piece.len() >= SHORTEST_PART && !english::is_stop_word(piece)
        })
    }
}

/// How much of a skill's name a query is. The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NameMatch {
    Whole,
    /// All but a plugin's prefix.
    Bare,
    Neither,
}

#[derive(Clone, Debug)]
pub(crate) struct SkillName {
    whole: PlainName,
    bare: PlainName,
}

impl SkillName {
    pub(crate) fn new(name: &Name) -> SkillName {
        SkillName { whole: PlainName::of(name.as_str()), bare: PlainName::of(name.bare().as_str()) }
    }

    pub(crate) fn name_match(&self, query: &PlainName) -> NameMatch {
        if self.whole == *query {
            NameMatch::Whole
        } else if self.bare == *query {
            NameMatch::Bare
        } else {
            NameMatch::Neither
        }
    }
}

/// Scores each part of a short query, such as `kube`, as a term of the names that hold it.
pub(crate) fn score_parts(names: &[SkillName], query: &PlainName, scores: &mut [f32]) {
    for part in query.parts() {
        let holders =
            Vec::from_iter((0..names.len()).filter(|&at| names[at].whole.0.contains(part)));
        let score = rarity(holders.len(), names.len());
        // Where the part is a whole word of the name, BM25 has counted it.
        let is_inside = |&at: &usize| names[at].whole.0.split('-').all(|word| word != part);
        for at in holders.into_iter().filter(is_inside) {
            scores[at] += score;
        }
    }
}
