//! Putting arguments and variables into a body, in the syntax of the harness it was written for.
//!
//! A [`Template`] splits text into [`Piece`]s in one pass, so what is put in is never read again.

use std::borrow::Cow;

use camino::Utf8Path;
use chimera_model::limits::{ACTIVATION_BYTES, ARGUMENT_NAMES};
use chimera_model::{Directories, Effort, Harness, Origin, Skill};

use crate::arguments::Arguments;

/// The values that the host gives to the `${…}` variables.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variables<'a> {
    pub(crate) project: Option<&'a Utf8Path>,
    pub(crate) session_id: Option<&'a str>,
    pub(crate) effort: Option<Effort>,
}

/// A stretch of a body: text, or what a placeholder stands for.
#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    Written(&'a str),
    Variable(&'a str),
    /// All the arguments, as they were typed.
    Line,
    /// The arguments from the first position up to the second, counted from 0.
    Words(usize, usize),
}

/// A placeholder's length, and what takes its place.
type Match<'a> = Option<(usize, Piece<'a>)>;

/// What the placeholders of one body mean.
pub(crate) struct Template<'a> {
    pub(crate) harness: Harness,
    /// Absent for an agent, in whose body `$ARGUMENTS` is text.
    skill: Option<&'a Skill>,
    pub(crate) arguments: Arguments,
    variables: Variables<'a>,
    directories: Directories<'a>,
    /// The highest `$N` in the body, which in OpenCode takes the rest of the arguments.
    highest: Option<usize>,
}

impl<'a> Template<'a> {
    pub(crate) fn of_skill(
        skill: &'a Skill,
        arguments: Arguments,
        variables: Variables<'a>,
    ) -> Self {
        let numbers = skill.body().unwrap_or_default().split('$').skip(1).filter_map(number);
        Template {
            harness: skill.harness().unwrap_or(Harness::Claude),
            skill: Some(skill),
            arguments,
            variables,
            directories: Directories::new(skill.origin(), variables.project, skill.dir()),
            highest: numbers.map(|(_, number)| number).max(),
        }
    }

    pub(crate) fn of_agent(origin: &'a Origin, project: Option<&'a Utf8Path>) -> Self {
        Template {
            harness: Harness::Claude,
            skill: None,
            arguments: Arguments::default(),
            variables: Variables::default(),
            directories: Directories::new(origin, project, None),
            highest: None,
        }
    }

    /// Expands `body`, and appends the arguments that nothing took. `None` is over the limit.
    pub(crate) fn expand(&self, body: &'a str) -> Option<String> {
        let pieces = self.pieces(body);
        let expanded = self.join(&pieces)?;
        Some(match self.leftovers(&pieces) {
            Some(line) => format!("{expanded}\n\n{line}"),
            None => expanded,
        })
    }

    /// The text of `pieces`, unless it is over the limit.
    pub(crate) fn join(&self, pieces: &[Piece<'a>]) -> Option<String> {
        pieces.iter().try_fold(String::new(), |joined, &piece| {
            Some(joined + &*self.text(piece)).filter(|joined| joined.len() <= ACTIVATION_BYTES)
        })
    }

    pub(crate) fn text(&self, piece: Piece<'a>) -> Cow<'_, str> {
        match piece {
            Piece::Written(text) | Piece::Variable(text) => text.into(),
            Piece::Line => self.arguments.line.as_str().into(),
            Piece::Words(start, end) => self.arguments.words[start..end].join(" ").into(),
        }
    }

    /// The line that tells the model of the arguments that no placeholder took.
    fn leftovers(&self, pieces: &[Piece<'_>]) -> Option<String> {
        let Arguments { line, words } = &self.arguments;
        let mut left: Vec<Option<&str>> = words.iter().map(|word| Some(word.as_str())).collect();
        for piece in pieces {
            match *piece {
                Piece::Line => return None,
                Piece::Words(start, end) => left[start..end].fill(None),
                Piece::Written(_) | Piece::Variable(_) => {}
            }
        }
        let left: Vec<&str> = left.into_iter().flatten().collect();
        let none_taken = left.len() == words.len();
        match self.harness {
            _ if left.is_empty() => None,
            Harness::Claude if none_taken => Some(format!("ARGUMENTS: {line}")),
            Harness::Claude => Some(format!("ARGUMENTS: {}", left.join(" "))),
            Harness::Gemini => Some(format!("/{} {line}", self.skill?.name())),
            _ => none_taken.then(|| line.clone()),
        }
    }

    /// Splits `text`, which is the body or a part of it, at its placeholders.
    pub(crate) fn pieces(&self, text: &'a str) -> Vec<Piece<'a>> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (at, _) in text.match_indices(['$', '{']) {
            let Some(before) = text.get(start..at) else { continue };
            let Some((length, piece)) = self.placeholder(&text[at..]) else { continue };
            // In Claude Code, `\$1` is the text `$1`, and `\\$1` is an argument.
            let can_be_escaped =
                self.harness == Harness::Claude && !matches!(piece, Piece::Variable(_));
            match before.strip_suffix('\\') {
                Some(before) if can_be_escaped && !before.ends_with('\\') => {
                    pieces.push(Piece::Written(before));
                    start = at;
                }
                _ => {
                    pieces.extend([Piece::Written(before), piece]);
                    start = at + length;
                }
            }
        }
        pieces.push(Piece::Written(&text[start..]));
        pieces
    }

    fn placeholder(&self, text: &'a str) -> Match<'a> {
        let token = |token: &str, piece| text.starts_with(token).then_some((token.len(), piece));
        match self.harness {
            Harness::Claude => self.claude_variable(text).or_else(|| self.claude_argument(text)),
            Harness::Gemini => token("{{args}}", Piece::Line),
            Harness::OpenCode => {
                token("$ARGUMENTS", Piece::Line).or_else(|| self.opencode_position(text))
            }
            Harness::Copilot => {
                token("${workspaceFolder}", Piece::Variable(self.variables.project?.as_str()))
            }
            _ => None,
        }
    }

    fn claude_variable(&self, text: &str) -> Match<'a> {
        let inside = text.strip_prefix("${")?;
        let end = inside.find(|c: char| !c.is_ascii_uppercase() && c != '_')?;
        let value = match &inside[..end] {
            "CLAUDE_SESSION_ID" => self.variables.session_id?,
            "CLAUDE_EFFORT" => self.variables.effort?.as_str(),
            name => self.directories.get(name)?.as_str(),
        };
        inside[end..].starts_with('}').then_some((end + "${}".len(), Piece::Variable(value)))
    }

    /// `$ARGUMENTS`, `$ARGUMENTS[0]`, `$0` or `$name`.
    fn claude_argument(&self, text: &'a str) -> Match<'a> {
        let (skill, after) = (self.skill?, text.strip_prefix('$')?);
        let (word, rest) = after.split_at(after.find(|c| !is_word(c)).unwrap_or(after.len()));
        let end = "$".len() + word.len();
        // A position that has no argument stays as written.
        let position = |at, end| (end, self.word(at).unwrap_or(Piece::Written(&text[..end])));
        if word == "ARGUMENTS" {
            let index = rest.strip_prefix('[').and_then(|inside| {
                number(inside).filter(|&(digits, _)| inside[digits..].starts_with(']'))
            });
            let indexed = index.map(|(digits, at)| position(at, end + digits + "[]".len()));
            return indexed.or(Some((end, Piece::Line)));
        }
        if let Ok(at) = word.parse() {
            // In a folder that declares nothing, `$1` is far more likely to be awk's or a price.
            let takes_positions = skill.harness().is_some()
                || skill.arguments().is_some()
                || skill.argument_hint().is_some();
            return (takes_positions && !continues_a_price(rest)).then(|| position(at, end));
        }
        let is_here = |name: &str| {
            !name.is_empty() && after.strip_prefix(name).is_some_and(|it| !it.starts_with(is_word))
        };
        let names = skill.arguments()?.iter().take(ARGUMENT_NAMES).enumerate();
        let (at, name) =
            names.filter(|(_, name)| is_here(name)).max_by_key(|(_, name)| name.len())?;
        Some(("$".len() + name.len(), self.word(at).unwrap_or(Piece::Written(""))))
    }

    /// `$1`, which is the first argument, and is empty if there is none.
    fn opencode_position(&self, text: &str) -> Match<'a> {
        let (digits, number) = number(text.strip_prefix('$')?)?;
        let at = number.checked_sub(1)?;
        let piece = match self.word(at) {
            Some(_) if Some(number) == self.highest => Piece::Words(at, self.arguments.words.len()),
            word => word.unwrap_or(Piece::Written("")),
        };
        Some(("$".len() + digits, piece))
    }

    fn word(&self, at: usize) -> Option<Piece<'a>> {
        (at < self.arguments.words.len()).then(|| Piece::Words(at, at + 1))
    }
}

/// Whether what follows a `$N` makes it a price, such as `$0.50` or `$1,000`, and so no argument.
fn continues_a_price(rest: &str) -> bool {
    rest.strip_prefix(['.', ',']).is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The number that `text` starts with: how many digits it has, and its value.
fn number(text: &str) -> Option<(usize, usize)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    Some((digits, text[..digits].parse().ok()?))
}
