//! What the placeholders of a body stand for, however a harness spells them.

use camino::Utf8Path;
use chimera_model::{Directories, Effort, Skill};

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
    /// A variable whose value is a folder.
    Folder(&'a Utf8Path),
    /// All the arguments, as they were typed.
    Line,
    /// The arguments from the first position up to the second, counted from 0.
    Words(usize, usize),
}

/// The length of a placeholder as it is written, and what takes its place.
pub(crate) type Placeholder<'a> = (usize, Piece<'a>);

/// All that the placeholders of one body can stand for.
pub(crate) struct Values<'a> {
    /// This is absent for an agent, in whose body `$ARGUMENTS` is text.
    pub(crate) skill: Option<&'a Skill>,
    pub(crate) arguments: Arguments,
    pub(crate) variables: Variables<'a>,
    pub(crate) directories: Directories<'a>,
    /// The highest `$N` in the body.
    pub(crate) highest: Option<usize>,
}

impl<'a> Values<'a> {
    /// The argument at a position, if there are that many.
    pub(crate) fn word(&self, at: usize) -> Option<Piece<'a>> {
        (at < self.arguments.words.len()).then(|| Piece::Words(at, at + 1))
    }

    /// The arguments as they were typed, if all of them are `left`.
    pub(crate) fn line_if_unused(&self, left: &[&str]) -> Option<String> {
        (left.len() == self.arguments.words.len()).then(|| self.arguments.line.clone())
    }
}

/// The placeholder that is always spelled as `token`, if `text` starts with it.
pub(crate) fn token<'a>(text: &str, token: &str, piece: Piece<'a>) -> Option<Placeholder<'a>> {
    text.starts_with(token).then_some((token.len(), piece))
}

/// The number that `text` starts with: how many digits it has, and its value.
pub(crate) fn number(text: &str) -> Option<(usize, usize)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    Some((digits, text[..digits].parse().ok()?))
}
