//! Whether one rule allows one simple command.

use std::iter;

use chimera_model::Directories;

use super::syntax::{self, END, STAR, Shell, SimpleCommand, Word, WordKind};
use super::wildcard::{SLASHES, Wildcard, climbs, is_plain_option};
use super::{programs, spelling, variables};

/// Each wrapper gives one more candidate to compare, and nobody stacks more than a few.
const MOST_WRAPPERS: usize = 8;

/// One alternative of a scope, such as `git log *`.
#[derive(Clone, Debug)]
pub(crate) struct CommandRule {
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

impl CommandRule {
    pub(super) fn new(
        written: &str,
        shell: Shell,
        directories: Directories<'_>,
    ) -> Result<CommandRule, String> {
        let commands = syntax::split(written, shell, Some(directories))
            .map_err(|obstacle| format!("it has {}", obstacle.explain().0))?;
        let [SimpleCommand { assignments, words, .. }] = &commands[..] else {
            return Err("it has several commands, and each needs a rule of its own".to_owned());
        };
        if let Some(word) =
            assignments.iter().chain(words).find(|word| word.kind == WordKind::Substituted)
        {
            return Err(format!("the value of `{}` is not known", word.source));
        }
        let (head, tail) = match words.split_last() {
            Some((last, before)) if last.text.ends_with(STAR) => {
                let stem = last.text.trim_end_matches(STAR);
                // The four cases are `git *`; `ls*` or `python3 scripts/*`; `rm build/*`; `rm build/a*`.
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
        let head = spelling::joined(head.iter().map(|word| &word.text), shell);
        let rule = CommandRule {
            assignments: assignments.iter().map(|word| Wildcard::new([&*word.text])).collect(),
            head: Wildcard::new(head.split_terminator(END)),
            tail,
        };
        match programs::needs_exact_rule(words) {
            Some(word) if !rule.is_exact() => Err(format!("`{word}` needs a rule with no `*`")),
            _ => Ok(rule),
        }
    }

    fn is_exact(&self) -> bool {
        !self.head.has_star() && matches!(self.tail, Tail::Nothing)
    }

    pub(super) fn allows(&self, command: &SpelledCommand<'_>) -> bool {
        if !self.allows_assignments(command)
            || (command.needs_exact_rule.is_some() && !self.is_exact())
        {
            return false;
        }
        let is_known = command.unknown.is_none();
        command.spellings.iter().any(|words| match &self.tail {
            Tail::Nothing => is_known && self.head.matches(words),
            Tail::Anything => {
                (is_known || command.may_have_unknown) && self.head.strip(words).is_some()
            }
            Tail::Paths(path) => {
                is_known && self.head.strip(words).is_some_and(|rest| are_paths(rest, path))
            }
        })
    }

    /// A rule that sets variables allows only those, so that no second value can undo the first.
    fn allows_assignments(&self, command: &SpelledCommand<'_>) -> bool {
        if self.assignments.is_empty() {
            return command.sets_only_harmless;
        }
        self.assignments.len() == command.assignments.len()
            && iter::zip(&self.assignments, command.assignments).all(|(wanted, word)| {
                word.kind == WordKind::Plain && wanted.matches(&format!("{}{END}", word.text))
            })
    }

    /// Whether the rule and `command` agree for as far as both are spelled out.
    pub(super) fn starts_like(&self, command: &SpelledCommand<'_>) -> bool {
        command.spellings.iter().any(|words| {
            words.starts_with(&self.head.start)
                || (command.unknown.is_some() && self.head.start.starts_with(words))
        })
    }
}

/// Whether each of `words` is an option or matches `path`.
fn are_paths(words: &str, path: &Wildcard) -> bool {
    let mut takes_options = true;
    words.split_inclusive(END).all(|word| {
        let is_option = takes_options && is_plain_option(word);
        takes_options &= word.strip_suffix(END) != Some("--");
        is_option || path.matches(word)
    })
}

/// A simple command as rules see it, with or without its wrappers.
pub(super) struct SpelledCommand<'c> {
    assignments: &'c [Word<'c>],
    pub(super) sets_only_harmless: bool,
    /// The words before the first that is not known in advance, in each way to spell them.
    spellings: Vec<String>,
    /// That word as written, or the wrapper that adds such words.
    pub(super) unknown: Option<&'c str>,
    /// Whether an open end may take such words. It may not if they could start a program.
    may_have_unknown: bool,
    pub(super) needs_exact_rule: Option<&'c str>,
}

impl<'c> SpelledCommand<'c> {
    /// `command` as written, and then without each of its wrappers in turn.
    pub(super) fn all(command: &'c SimpleCommand<'c>, shell: Shell) -> Vec<SpelledCommand<'c>> {
        let unwrap =
            |words: &&'c [Word<'c>]| programs::unwrap(words).filter(|_| shell == Shell::Posix);
        let layers: Vec<_> = iter::successors(Some(&command.words[..]), unwrap).collect();
        let innermost = layers.last().copied().unwrap_or_default();
        let mut added = None;
        let unwrappings = layers.iter().take(MOST_WRAPPERS + 1).map(|words| {
            let plain = words.iter().take_while(|word| word.kind == WordKind::Plain).count();
            let spelled = SpelledCommand {
                assignments: &command.assignments,
                sets_only_harmless: command.assignments.iter().all(variables::is_harmless),
                spellings: spelling::all(&words[..plain], shell),
                unknown: words.get(plain).map(|word| word.source).or(added),
                may_have_unknown: plain > 0 && !programs::may_hide_an_action(innermost),
                needs_exact_rule: programs::needs_exact_rule(innermost),
            };
            if programs::adds_words(words) {
                added = Some(words[0].source);
            }
            spelled
        });
        unwrappings.collect()
    }

    pub(super) fn climbs(&self) -> bool {
        self.spellings.iter().any(|words| climbs(words))
    }
}
