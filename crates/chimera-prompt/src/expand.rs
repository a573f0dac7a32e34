//! Putting arguments and directories into a body, in one pass.

use chimera_model::limits::ACTIVATION_BYTES;
use chimera_model::{Directories, Skill};

/// What a skill is called with: a line of text, or words that are already split.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments {
    line: String,
    words: Vec<String>,
}

/// Splits with shell quoting, or at spaces if a quote is not closed.
impl From<&str> for Arguments {
    fn from(line: &str) -> Arguments {
        // `#12` is an argument here, not a comment, so the `#` is hidden behind a noncharacter.
        const HASH: &str = "\u{FDD0}";
        let words = match shlex::split(&line.replace('#', HASH)) {
            Some(words) => words.iter().map(|word| word.replace(HASH, "#")).collect(),
            None => line.split_whitespace().map(str::to_owned).collect(),
        };
        Arguments { line: line.trim().to_owned(), words }
    }
}

impl From<&String> for Arguments {
    fn from(line: &String) -> Arguments {
        line.as_str().into()
    }
}

impl From<String> for Arguments {
    fn from(line: String) -> Arguments {
        line.as_str().into()
    }
}

impl From<Vec<String>> for Arguments {
    fn from(words: Vec<String>) -> Arguments {
        Arguments { line: words.join(" "), words }
    }
}

/// The directory variable at the start of `text`, which follows a `$`: its length and its value.
fn directory<'a>(text: &str, directories: Directories<'a>) -> Option<(usize, &'a str)> {
    let inside = text.strip_prefix('{')?;
    let (name, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_uppercase() && c != '_')?);
    let value = directories.get(name).filter(|_| rest.starts_with('}'))?;
    Some((name.len() + "{}".len(), value.as_str()))
}

/// A placeholder for arguments.
enum Placeholder {
    All,
    /// `$1` or `$ARGUMENTS[1]`, which stays as written if there is no such argument.
    Position(usize),
    /// `$name`, which is then empty.
    Named(usize),
}

/// The placeholder at the start of `text`, which follows a `$`, and its length.
fn placeholder(text: &str, skill: &Skill) -> Option<(usize, Placeholder)> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    let (word, rest) = text.split_at(end);
    if word == "ARGUMENTS" {
        let index = rest.strip_prefix('[').and_then(|rest| {
            let digits = &rest[..rest.find(|c: char| !c.is_ascii_digit())?];
            let position = digits.parse().ok().filter(|_| rest[digits.len()..].starts_with(']'))?;
            Some((end + digits.len() + 2, Placeholder::Position(position)))
        });
        return index.or(Some((end, Placeholder::All)));
    }
    // Without a declaration, `$1` is far more likely to be awk's or a price.
    if skill.arguments().is_none() && skill.argument_hint().is_none() {
        return None;
    }
    let is_price = rest
        .strip_prefix(['.', ','])
        .is_some_and(|cents| cents.starts_with(|c: char| c.is_ascii_digit()));
    if let Ok(position) = word.parse() {
        return (!is_price).then_some((end, Placeholder::Position(position)));
    }
    let ends_here = |name: &str| {
        text.strip_prefix(name)
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_'))
    };
    let names = skill
        .arguments()?
        .iter()
        .take(MOST_NAMES)
        .enumerate()
        .filter(|(_, name)| !name.is_empty() && ends_here(name));
    names
        .max_by_key(|(_, name)| name.len())
        .map(|(position, name)| (name.len(), Placeholder::Named(position)))
}

/// Each `$` is tried against each name, so their number is bounded.
const MOST_NAMES: usize = 64;

/// Expands `body`. What is put in is never looked at again.
///
/// `None` means that the result would be over the limit.
pub(crate) fn expand(
    body: &str,
    directories: Directories<'_>,
    call: Option<(&Skill, &Arguments)>,
) -> Option<String> {
    let words = call.map_or(&[][..], |(_, arguments)| &arguments.words);
    let (mut taken, mut all_taken) = (vec![false; words.len()], false);
    let mut expanded = String::new();
    let mut rest = body;
    while let Some((before, after)) = rest.split_once('$') {
        expanded += before;
        let escaped = before.ends_with('\\') && !before.ends_with("\\\\");
        let argument =
            call.and_then(|(skill, arguments)| Some((placeholder(after, skill)?, arguments)));
        let replacement = match argument {
            None => directory(after, directories),
            Some(_) if escaped => {
                expanded.pop();
                None
            }
            Some(((length, Placeholder::All), arguments)) => {
                all_taken = true;
                Some((length, arguments.line.as_str()))
            }
            Some(((length, Placeholder::Position(at) | Placeholder::Named(at)), _))
                if at < words.len() =>
            {
                taken[at] = true;
                Some((length, words[at].as_str()))
            }
            Some(((length, Placeholder::Named(_)), _)) => Some((length, "")),
            Some(_) => None,
        };
        let (length, value) = replacement.unwrap_or((0, "$"));
        expanded += value;
        rest = &after[length..];
        if expanded.len() > ACTIVATION_BYTES {
            return None;
        }
    }
    expanded += rest;

    let left: Vec<&str> = words
        .iter()
        .zip(&taken)
        .filter(|(_, taken)| !**taken)
        .map(|(word, _)| word.as_str())
        .collect();
    if let Some((_, arguments)) = call.filter(|_| !all_taken && !left.is_empty()) {
        let line = if left.len() == words.len() { arguments.line.clone() } else { left.join(" ") };
        expanded += &format!("\n\nARGUMENTS: {line}");
    }
    Some(expanded)
}
