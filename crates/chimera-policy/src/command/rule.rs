//! Whether one rule allows one simple command.
//!
//! Both are compared as text in which [`END`] closes each word, so that a `*` can match across words
//! while `a b` stays distinct from `'a b'`.

use std::iter;

use super::programs;
use super::syntax::{self, Command, END, Kind, Refusal, STAR, Shell, Word};

/// Each wrapper gives one more candidate to compare, and nobody stacks more than a few.
const MOST_WRAPPERS: usize = 8;
const SLASHES: [char; 2] = ['/', '\\'];

/// One alternative of a scope, such as `git log *`.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    /// These match one word each, or `A=* make` would allow `A=1 rm make`.
    assignments: Vec<Wildcard>,
    head: Wildcard,
    tail: Tail,
}

/// What may follow the words that a rule spells.
#[derive(Clone, Debug)]
enum Tail {
    Nothing,
    /// The open end: any words, even those that are not known in advance.
    Anything,
    /// Options, and more paths like the one that the rule ends in.
    Paths(Wildcard),
}

impl Rule {
    pub(super) fn new(
        written: &str,
        shell: Shell,
        directory: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Rule, String> {
        let spaced = written.strip_suffix(":*").map(|prefix| format!("{prefix} *"));
        let commands = syntax::split_with(spaced.as_deref().unwrap_or(written), shell, directory)
            .map_err(|refusal: Refusal| format!("it has {}", refusal.explain().0))?;
        let [Command { assignments, words, .. }] = &commands[..] else {
            return Err("it has several commands, and each needs a rule of its own".to_owned());
        };
        if let Some(word) =
            assignments.iter().chain(words).find(|word| word.kind == Kind::Substituted)
        {
            return Err(format!("the value of `{}` is not known", word.source));
        }
        let (head, tail) = match words.split_last() {
            Some((last, before)) if last.text.ends_with(STAR) => {
                let stem = last.text.trim_end_matches(STAR);
                if stem.is_empty() {
                    (before, Tail::Anything)
                } else if !stem.contains(SLASHES) || programs::run_the_next_word(before) {
                    (&words[..], Tail::Anything)
                } else if stem.ends_with(SLASHES) {
                    (&words[..], Tail::Paths(Wildcard::new([&*last.text])))
                } else {
                    (&words[..], Tail::Nothing)
                }
            }
            _ => (&words[..], Tail::Nothing),
        };
        let rule = Rule {
            assignments: assignments.iter().map(|word| Wildcard::new([&*word.text])).collect(),
            head: Wildcard::new(joined(head, shell).split_terminator(END)),
            tail,
        };
        match programs::needs_exact_rule(words) {
            Some(word) if !rule.is_exact() => Err(format!("`{word}` needs a rule with no `*`")),
            _ => Ok(rule),
        }
    }

    fn is_exact(&self) -> bool {
        self.head.stars.is_empty() && matches!(self.tail, Tail::Nothing)
    }

    pub(super) fn allows(&self, command: &Candidate<'_>) -> bool {
        let assigns_alike = self.assignments.len() == command.assignments.len()
            && iter::zip(&self.assignments, command.assignments).all(|(wanted, word)| {
                word.kind == Kind::Plain && wanted.matches(&format!("{}{END}", word.text))
            });
        if !assigns_alike || (command.needs_exact_rule.is_some() && !self.is_exact()) {
            return false;
        }
        let is_known = command.unknown.is_none();
        match &self.tail {
            Tail::Nothing => is_known && self.head.matches(&command.known),
            Tail::Anything => {
                (is_known || command.may_have_unknown) && self.head.strip(&command.known).is_some()
            }
            Tail::Paths(path) => {
                is_known
                    && self.head.strip(&command.known).is_some_and(|rest| are_paths(rest, path))
            }
        }
    }

    /// Whether the rule and `command` agree for as far as both are spelled out.
    pub(super) fn starts_like(&self, command: &Candidate<'_>) -> bool {
        command.known.starts_with(&self.head.start)
            || (command.unknown.is_some() && self.head.start.starts_with(&command.known))
    }
}

/// Whether each of `words` is an option or matches `path`.
fn are_paths(words: &str, path: &Wildcard) -> bool {
    let mut takes_options = true;
    words.split_inclusive(END).all(|word| {
        let is_option = takes_options && word.starts_with('-') && !climbs(word, 0, word.len());
        takes_options &= word.strip_suffix(END) != Some("--");
        is_option || path.matches(word)
    })
}

/// A simple command as rules see it, with or without its wrappers.
pub(super) struct Candidate<'c> {
    assignments: &'c [Word<'c>],
    /// The words before the first that is not known in advance.
    known: String,
    /// That word as written, or the wrapper that adds such words.
    pub(super) unknown: Option<&'c str>,
    may_have_unknown: bool,
    pub(super) needs_exact_rule: Option<&'c str>,
}

impl<'c> Candidate<'c> {
    /// `command` as written, and then without each of its wrappers in turn.
    pub(super) fn all(command: &'c Command<'c>, shell: Shell) -> Vec<Candidate<'c>> {
        let unwrap =
            |words: &&'c [Word<'c>]| programs::unwrap(words).filter(|_| shell == Shell::Posix);
        let layers: Vec<_> = iter::successors(Some(&command.words[..]), unwrap).collect();
        let innermost = layers.last().copied().unwrap_or_default();
        let mut added = None;
        let candidates = layers.iter().take(MOST_WRAPPERS + 1).map(|words| {
            let plain = words.iter().take_while(|word| word.kind == Kind::Plain).count();
            let candidate = Candidate {
                assignments: &command.assignments,
                known: joined(&words[..plain], shell),
                unknown: words.get(plain).map(|word| word.source).or(added),
                may_have_unknown: plain > 0 && !programs::is_find(innermost),
                needs_exact_rule: programs::needs_exact_rule(innermost),
            };
            if programs::adds_words(words) {
                added = Some(words[0].source);
            }
            candidate
        });
        candidates.collect()
    }

    pub(super) fn climbs(&self) -> bool {
        climbs(&self.known, 0, self.known.len())
    }
}

fn joined(words: &[Word<'_>], shell: Shell) -> String {
    let mut text = String::new();
    for word in words {
        text.push_str(&word.text);
        // PowerShell finds a command whatever its case.
        if shell == Shell::Power && text.len() == word.text.len() {
            text.make_ascii_lowercase();
        }
        text.push(END);
    }
    text
}

/// Words in which a `*` stands for any text.
#[derive(Clone, Debug, Default)]
struct Wildcard {
    start: String,
    stars: Vec<Star>,
}

#[derive(Clone, Debug)]
struct Star {
    /// If it is in a path, the text of that word up to its first star.
    path: Option<String>,
    /// The text from here to the next star.
    then: String,
}

impl Wildcard {
    fn new<'w>(words: impl IntoIterator<Item = &'w str>) -> Wildcard {
        let mut wildcard = Wildcard::default();
        for word in words {
            let path = word.split(STAR).next().filter(|_| word.contains(SLASHES));
            for c in word.chars().chain([END]) {
                match wildcard.stars.last_mut() {
                    _ if c == STAR => wildcard
                        .stars
                        .push(Star { path: path.map(str::to_owned), then: String::new() }),
                    Some(star) => star.then.push(c),
                    None => wildcard.start.push(c),
                }
            }
        }
        wildcard
    }

    fn matches(&self, text: &str) -> bool {
        self.end_of_match(text, true) == Some(text.len())
    }

    /// What is left of `text` after the fewest words that match.
    fn strip<'t>(&self, text: &'t str) -> Option<&'t str> {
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
                if climbs(text, at, at + taken) || (!ends_rule && strays(text, at, taken, path)) {
                    return None;
                }
            }
            at += taken + star.then.len();
        }
        Some(at)
    }
}

/// Whether a word that starts in the `taken` bytes from `at` is no option and lacks the prefix `path`.
fn strays(text: &str, at: usize, taken: usize, path: &str) -> bool {
    text[at..at + taken].match_indices(END).any(|(end, _)| {
        let word = text[at + end + 1..].split(END).next().unwrap_or_default();
        !(word.starts_with(path) || (word.starts_with('-') && word != "--"))
    })
}

/// Whether a `..` part of a path in `text` touches the bytes from `start` to `end`.
fn climbs(text: &str, start: usize, end: usize) -> bool {
    let bytes = text.as_bytes();
    let divides = |at: Option<usize>| {
        let c = at.and_then(|at| bytes.get(at)).map(|&byte| char::from(byte));
        c.is_none_or(|c| c == END || SLASHES.contains(&c))
    };
    (start.saturating_sub(2)..=end).any(|at| {
        bytes[at..].starts_with(b"..") && divides(at.checked_sub(1)) && divides(Some(at + 2))
    })
}
