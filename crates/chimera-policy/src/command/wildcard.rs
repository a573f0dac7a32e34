//! Matching words against a rule's stars.
//!
//! Both are text in which [`END`] closes each word, so that a `*` can match across words while
//! `a b` stays distinct from `'a b'`.

use std::sync::Arc;

use super::syntax::{END, STAR};

pub(super) const SLASHES: [char; 2] = ['/', '\\'];

/// Words in which a `*` stands for any text.
#[derive(Clone, Debug, Default)]
pub(super) struct Wildcard {
    /// The text before the first star.
    pub(super) start: String,
    stars: Vec<Star>,
}

#[derive(Clone, Debug)]
struct Star {
    /// If it is in a path, that word alone.
    path: Option<Arc<Wildcard>>,
    /// The text from here to the next star.
    then: String,
}

impl Wildcard {
    pub(super) fn new<'w>(words: impl IntoIterator<Item = &'w str>) -> Wildcard {
        let mut wildcard = Wildcard::default();
        for word in words {
            let path = (word.contains(SLASHES) && word.contains(STAR)).then(|| {
                let mut alone = Wildcard::default();
                alone.push(word, None);
                Arc::new(alone)
            });
            wildcard.push(word, path.as_ref());
        }
        wildcard
    }

    fn push(&mut self, word: &str, path: Option<&Arc<Wildcard>>) {
        for c in word.chars().chain([END]) {
            match self.stars.last_mut() {
                Some(star) if c == STAR && star.then.is_empty() => {}
                _ if c == STAR => {
                    self.stars.push(Star { path: path.cloned(), then: String::new() })
                }
                Some(star) => star.then.push(c),
                None => self.start.push(c),
            }
        }
    }

    /// The same, but a star in a path takes any text too.
    pub(super) fn widened(mut self) -> Wildcard {
        for star in &mut self.stars {
            star.path = None;
        }
        self
    }

    pub(super) fn has_star(&self) -> bool {
        !self.stars.is_empty()
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        self.end_of_match(text, true) == Some(text.len())
    }

    /// What is left of `text` after the fewest words that match.
    pub(super) fn strip<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.end_of_match(text, false).map(|end| &text[end..])
    }

    /// Each star takes as little as it can and is never tried again, which keeps this linear.
    fn end_of_match(&self, text: &str, to_the_end: bool) -> Option<usize> {
        let mut at = text.starts_with(&self.start).then_some(self.start.len())?;
        for (index, star) in self.stars.iter().enumerate() {
            let is_last = to_the_end && index + 1 == self.stars.len();
            let taken = if is_last {
                text[at..].strip_suffix(&star.then)?.len()
            } else {
                text[at..].find(&star.then)?
            };
            if let Some(path) = &star.path {
                // The star that ends `gh api repos/a/b*` is there to take further words.
                let ends_rule = is_last && star.then.chars().eq([END]);
                if climbs_within(text, at, at + taken)
                    || (!ends_rule && strays(text, at, taken, path))
                {
                    return None;
                }
            }
            at += taken + star.then.len();
        }
        Some(at)
    }
}

/// Whether the `taken` bytes from `at` span several words, of which one is neither an option nor
/// a match for `path`.
fn strays(text: &str, at: usize, taken: usize, path: &Wildcard) -> bool {
    let ends = text[at..at + taken].matches(END).count();
    if ends == 0 {
        return false;
    }
    let start = text[..at].rfind(END).map_or(0, |end| end + 1);
    let is_option = |word: &str| is_plain_option(word) && word != "--";
    let mut words = text[start..].split_inclusive(END).take(ends + 1).enumerate();
    // The first word stands where the rule has its path, so it cannot be an option.
    words.any(|(number, word)| {
        !(path.matches(word) || (number > 0 && is_option(word.trim_end_matches(END))))
    })
}

/// Whether `word` is an option that holds no path, as `-v` is and `--target=/etc` is not.
pub(super) fn is_plain_option(word: &str) -> bool {
    word.starts_with('-') && !word.contains(SLASHES) && !word.contains('~') && !word.contains("..")
}

/// Whether a path in `text` has a `..` part.
pub(super) fn climbs(text: &str) -> bool {
    climbs_within(text, 0, text.len())
}

/// Whether such a part touches the bytes from `start` to `end`.
fn climbs_within(text: &str, start: usize, end: usize) -> bool {
    let bytes = text.as_bytes();
    let divides = |at: Option<usize>| {
        let c = at.and_then(|at| bytes.get(at)).map(|&byte| char::from(byte));
        c.is_none_or(|c| c == END || SLASHES.contains(&c))
    };
    (start.saturating_sub(2)..=end).any(|at| {
        bytes[at..].starts_with(b"..") && divides(at.checked_sub(1)) && divides(Some(at + 2))
    })
}
