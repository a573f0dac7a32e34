//! Holding a shell command to scopes such as `git log *`.
//!
//! [`syntax`] splits a command line into simple commands, and refuses whatever could start a
//! program or write a file in another way. [`programs`] knows the few programs that start others.
//! Each simple command must then match one [`CommandRule`]. This narrows what is run; it is no sandbox.

pub(crate) mod exception;
mod programs;
mod rule;
mod spelling;
mod syntax;
mod variables;
mod wildcard;

use std::fmt::Display;

use chimera_model::{Directories, text};

use rule::{CommandRule, SpelledCommand};
pub(crate) use syntax::Shell;

/// Each command is compared with each rule, so a scope's length multiplies the work.
const LONGEST_SCOPE: usize = 4096;
/// A denial is cut short, and a long command would leave no room for the remedy.
const LONGEST_QUOTE: usize = 120;

/// The rules of one written `scope`.
///
/// The error is a clause that says why it can match nothing, such as "it has a redirection".
pub(crate) fn rules(
    scope: &str,
    shell: Shell,
    directories: Directories<'_>,
) -> Result<Vec<CommandRule>, String> {
    alternatives(scope)?.iter().map(|one| CommandRule::new(one, shell, directories)).collect()
}

/// The alternatives in `scope`, each with a final `:*` spelled as ` *`.
fn alternatives(scope: &str) -> Result<Vec<String>, String> {
    if scope.len() > LONGEST_SCOPE {
        return Err(format!("it is longer than {LONGEST_SCOPE} bytes"));
    }
    // People write `Bash(git:*, npm:*)`; any other comma belongs to the command.
    let alternatives = scope.split_inclusive("*,").map(|one| {
        let one = if one.ends_with("*,") { one.trim_end_matches(',') } else { one }.trim();
        one.strip_suffix(":*").map_or_else(|| one.to_owned(), |prefix| format!("{prefix} *"))
    });
    Ok(alternatives.collect())
}

/// Says why `rules` do not allow `command`, if they do not. The denial quotes `scope`.
pub(crate) fn check(
    rules: &[CommandRule],
    shell: Shell,
    command: &str,
    scope: &dyn Display,
) -> Result<(), String> {
    let commands = syntax::split(command, shell, None).map_err(|obstacle| {
        let (found, remedy) = obstacle.explain();
        format!("the command has {found}; {remedy}, to stay in the scope ({scope})")
    })?;
    commands.iter().try_for_each(|command| {
        let unwrappings = SpelledCommand::all(command, shell);
        if unwrappings.iter().any(|spelled| rules.iter().any(|rule| rule.allows(spelled))) {
            return Ok(());
        }
        // A remedy would mislead where no rule is about this program at all.
        let near = unwrappings.iter().rfind(|one| rules.iter().any(|rule| rule.starts_like(one)));
        let quote = text::shorten(command.source, LONGEST_QUOTE);
        Err(match near.and_then(remedy) {
            Some(remedy) => format!("`{quote}` {remedy}, to stay in the scope ({scope})"),
            None => format!("`{quote}` is outside its scope ({scope})"),
        })
    })
}

/// What is likely to have kept `spelled` from matching, and how to do without it.
fn remedy(spelled: &SpelledCommand<'_>) -> Option<String> {
    if let Some(word) = spelled.unknown {
        let word = text::shorten(word, LONGEST_QUOTE);
        Some(format!(
            "has words that are known only when it runs, from `{word}`; \
             write them out, or put plain text in single quotes"
        ))
    } else if let Some(word) = spelled.needs_exact_rule {
        Some(format!("uses `{word}`, which only a rule with no `*` allows; do without it"))
    } else if !spelled.sets_only_harmless {
        Some("sets a variable; set only those that a rule spells".to_owned())
    } else if spelled.climbs() {
        Some("has `..` in a path; name the path without it".to_owned())
    } else {
        None
    }
}
