//! How one skill compares with a namesake, in words.

use std::fmt;

use super::files::{File, Files};

/// The files that one clause names. Any more are counted.
const MOST_NAMED: usize = 3;

/// How a skill compares with another of its name.
///
/// It is displayed as the rest of a sentence about the skill, such as `lacks scripts/run.sh`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Likeness {
    /// All their files are the same.
    Copy,
    /// Some of their files are not the same, and this says which.
    Differs(String),
    /// No difference was found, but not all could be compared, and this says why.
    Unknown(String),
}

impl Likeness {
    /// How `own` compares with `other`. Many small skills may be held to one large one, so this
    /// takes only as long as the smaller.
    pub(super) fn of(own: &Files, other: &Files) -> Likeness {
        let [small, large] =
            if own.by_name.len() <= other.by_name.len() { [own, other] } else { [other, own] };
        let pairs = small.by_name.iter();
        let pairs = Vec::from_iter(
            pairs.filter_map(|(name, file)| Some((name, file, large.by_name.get(name)?))),
        );
        let changed = Vec::from_iter(pairs.iter().filter(|(_, a, b)| differ(a, b)));
        let mut clauses = Vec::new();
        clauses.extend(clause("differs in", changed.iter().map(|(name, ..)| *name), changed.len()));
        for (verb, with, without) in [("lacks", other, own), ("adds", own, other)] {
            // What was not listed may be there all the same.
            if without.gap.is_none() {
                let only = with.by_name.keys().filter(|name| !without.by_name.contains_key(*name));
                clauses.extend(clause(verb, only, with.by_name.len() - pairs.len()));
            }
        }
        match own.gap.as_ref().or(other.gap.as_ref()) {
            _ if !clauses.is_empty() => Likeness::Differs(clauses.join(", and ")),
            Some(gap) => Likeness::Unknown(gap.clone()),
            None if pairs.iter().all(|(_, a, b)| a.hash.and(b.hash).is_some()) => Likeness::Copy,
            None => Likeness::Unknown("they go by different names".to_owned()),
        }
    }
}

impl fmt::Display for Likeness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Likeness::Copy => f.write_str("has all the same files"),
            Likeness::Differs(how) => f.write_str(how),
            Likeness::Unknown(why) => write!(f, "could not be compared in full ({why})"),
        }
    }
}

fn differ(a: &File, b: &File) -> bool {
    a.size != b.size || a.hash.zip(b.hash).is_some_and(|(a, b)| a != b)
}

/// `verb` and the first of `names`, of which there are `count`.
fn clause<'a>(verb: &str, names: impl Iterator<Item = &'a String>, count: usize) -> Option<String> {
    let named = Vec::from_iter(names.take(MOST_NAMED).map(String::as_str)).join(", ");
    match count {
        0 => None,
        1..=MOST_NAMED => Some(format!("{verb} {named}")),
        _ => Some(format!("{verb} {named} and {} more", count - MOST_NAMED)),
    }
}
