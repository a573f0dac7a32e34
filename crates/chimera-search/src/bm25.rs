//! BM25 over the terms of skills, and over each pair of neighbouring terms.
//!
//! Pairs reward a phrase such as "load test". In Chinese and Japanese, where a term is
//! one character, they stand in for words. `docs/search.md` says how the weights were chosen.

use chimera_model::Skill;
use foldhash::HashMap;

use crate::{english, words};

/// How soon a term's repeats in a skill stop counting.
const K1: f32 = 1.5;
/// How far a long description is discounted.
const B: f32 = 0.9;
/// How soon a term's repeats in the query stop counting.
const K3: f32 = 1.5;
/// A term in a name counts as this many in a description.
const NAME_COUNT: u32 = 2;
const PAIR_WEIGHT: f32 = 0.4;
/// For numbers, and for the words in which any task is set.
const WEAK_WEIGHT: f32 = 0.5;

/// A term, by its place in the lexicon.
type Term = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Feature {
    Single(Term),
    Pair(Term, Term),
}

/// The features of a run of terms, in which `None` is one that no skill has.
fn features(terms: &[Option<Term>]) -> impl Iterator<Item = Feature> {
    let pairs = terms.windows(2).filter_map(|pair| Some(Feature::Pair(pair[0]?, pair[1]?)));
    terms.iter().flatten().copied().map(Feature::Single).chain(pairs)
}

/// How often one skill has one feature.
#[derive(Clone, Debug)]
struct Posting {
    feature: Feature,
    skill: u32,
    count: u32,
}

#[derive(Clone, Debug, Default)]
struct Lexicon {
    terms: HashMap<String, Term>,
    /// What each term weighs in a query.
    weights: Vec<f32>,
}

impl Lexicon {
    fn add(&mut self, term: String) -> Term {
        *self.terms.entry(term).or_insert_with_key(|term| {
            let is_weak = english::is_task_word(term) || term.chars().all(char::is_numeric);
            self.weights.push(if is_weak { WEAK_WEIGHT } else { 1.0 });
            self.weights.len() as Term - 1
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Bm25 {
    lexicon: Lexicon,
    /// Sorted, so that the skills that have a feature lie together.
    postings: Vec<Posting>,
    /// Each skill's number of terms, over the average.
    lengths: Vec<f32>,
}

impl Bm25 {
    pub(crate) fn new(skills: &[Skill]) -> Bm25 {
        let (mut lexicon, mut postings) = (Lexicon::default(), Vec::new());
        // Most pieces have been met before, and stemming each again would be most of the work.
        let mut known: HashMap<&str, Vec<Option<Term>>> = HashMap::default();
        let mut lengths = vec![0; skills.len()];
        let mut terms = Vec::new();
        for (number, skill) in skills.iter().enumerate() {
            for (text, count) in fields(skill) {
                terms.clear();
                for piece in words::pieces(text) {
                    terms.extend_from_slice(known.entry(piece).or_insert_with(|| {
                        words::terms(piece)
                            .into_iter()
                            .map(|term| Some(lexicon.add(term)))
                            .collect()
                    }));
                }
                lengths[number] += terms.len();
                let skill = number as u32;
                postings.extend(features(&terms).map(|feature| Posting { feature, skill, count }));
            }
        }
        let average = lengths.iter().sum::<usize>().max(1) as f32 / skills.len() as f32;
        let lengths = lengths.into_iter().map(|length| length as f32 / average).collect();
        Bm25 { lexicon, postings: merged(postings), lengths }
    }

    /// The score of each skill, which is 0 if it shares nothing with `query`.
    pub(crate) fn scores(&self, query: &str) -> Vec<f32> {
        let terms = words::pieces(query).flat_map(words::terms);
        let terms: Vec<_> = terms.map(|term| self.lexicon.terms.get(&term).copied()).collect();
        let mut repeats: HashMap<Feature, f32> = HashMap::default();
        for feature in features(&terms) {
            *repeats.entry(feature).or_default() += 1.0;
        }

        let mut scores = vec![0.0; self.lengths.len()];
        // A sum of floats depends on its order, so this goes by the query's and not by the map's.
        for feature in features(&terms) {
            let Some(repeats) = repeats.remove(&feature) else { continue };
            let postings = self.postings(feature);
            let weight = self.weight(feature)
                * saturate(repeats, K3, 1.0)
                * rarity(postings.len(), scores.len());
            for posting in postings {
                let skill = posting.skill as usize;
                let length = 1.0 - B + B * self.lengths[skill];
                scores[skill] += weight * saturate(posting.count as f32, K1, length);
            }
        }
        scores
    }

    fn postings(&self, feature: Feature) -> &[Posting] {
        let rest =
            &self.postings[self.postings.partition_point(|posting| posting.feature < feature)..];
        &rest[..rest.partition_point(|posting| posting.feature == feature)]
    }

    fn weight(&self, feature: Feature) -> f32 {
        match feature {
            Feature::Single(term) => self.lexicon.weights[term as usize],
            Feature::Pair(..) => PAIR_WEIGHT,
        }
    }
}

/// The texts that a model may see of `skill`, and what a term in each counts as.
fn fields(skill: &Skill) -> impl Iterator<Item = (&str, u32)> {
    let prose = [skill.description(), skill.when_to_use().unwrap_or_default()];
    let prose = prose.into_iter().filter(|_| !skill.is_name_only()).map(|text| (text, 1));
    prose.chain([(skill.name().as_str(), NAME_COUNT)])
}

/// Sorts `postings`, and adds up those of one feature in one skill.
fn merged(mut postings: Vec<Posting>) -> Vec<Posting> {
    postings.sort_unstable_by_key(|posting| (posting.feature, posting.skill));
    postings.dedup_by(|next, kept| {
        let is_repeat = (next.feature, next.skill) == (kept.feature, kept.skill);
        kept.count += if is_repeat { next.count } else { 0 };
        is_repeat
    });
    postings.shrink_to_fit();
    postings
}

/// Grows with `count` towards `k + 1`, and the more slowly the greater `length` is.
fn saturate(count: f32, k: f32, length: f32) -> f32 {
    count * (k + 1.0) / (count + k * length)
}

/// The inverse document frequency of what `some` of `all` skills have. It is above 0.
pub(crate) fn rarity(some: usize, all: usize) -> f32 {
    libm::log1pf(((all - some) as f32 + 0.5) / (some as f32 + 0.5))
}
