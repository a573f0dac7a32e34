//! Putting arguments and variables into a body, in the syntax of the harness it was written for.
//!
//! A [`Template`] splits text into [`Piece`]s in one pass, so what is put in is never read again.

use std::borrow::Cow;

use camino::Utf8Path;
use chimera_model::limits::ACTIVATION_BYTES;
use chimera_model::text::windows;
use chimera_model::{Directories, Harness, Origin, Skill};

use crate::arguments::Arguments;
use crate::harnesses::{BodySyntax, SYNTAX};
use crate::placeholders::{Piece, Values, Variables, number};

/// How one body is read, and what is put into it.
pub(crate) struct Template<'a> {
    pub(crate) syntax: &'static BodySyntax,
    pub(crate) values: Values<'a>,
}

impl<'a> Template<'a> {
    pub(crate) fn of_skill(
        skill: &'a Skill,
        arguments: Arguments,
        variables: Variables<'a>,
    ) -> Self {
        let numbers = skill.body().unwrap_or_default().split('$').skip(1).filter_map(number);
        let values = Values {
            skill: Some(skill),
            arguments,
            variables,
            directories: Directories::new(skill.origin(), variables.project, skill.dir()),
            highest: numbers.map(|(_, number)| number).max(),
        };
        Template { syntax: SYNTAX.get(skill.harness().unwrap_or(Harness::Claude)), values }
    }

    pub(crate) fn of_agent(origin: &'a Origin, project: Option<&'a Utf8Path>) -> Self {
        let values = Values {
            skill: None,
            arguments: Arguments::default(),
            variables: Variables::default(),
            directories: Directories::new(origin, project, None),
            highest: None,
        };
        Template { syntax: SYNTAX.get(Harness::Claude), values }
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
        let mut joined = String::new();
        for &piece in pieces {
            joined.push_str(&self.text(piece));
            if joined.len() > ACTIVATION_BYTES {
                return None;
            }
        }
        Some(joined)
    }

    pub(crate) fn text(&self, piece: Piece<'a>) -> Cow<'_, str> {
        let Arguments { line, words } = &self.values.arguments;
        match piece {
            Piece::Written(text) | Piece::Variable(text) => text.into(),
            Piece::Folder(dir) => windows::slashed(dir),
            Piece::Line => line.as_str().into(),
            Piece::Words(start, end) => words[start..end].join(" ").into(),
        }
    }

    /// The line that tells the model of the arguments that no placeholder took.
    fn leftovers(&self, pieces: &[Piece<'_>]) -> Option<String> {
        let words = &self.values.arguments.words;
        let mut left: Vec<Option<&str>> = words.iter().map(|word| Some(word.as_str())).collect();
        for piece in pieces {
            match *piece {
                Piece::Line => return None,
                Piece::Words(start, end) => left[start..end].fill(None),
                Piece::Written(_) | Piece::Variable(_) | Piece::Folder(_) => {}
            }
        }
        let left: Vec<&str> = left.into_iter().flatten().collect();
        if left.is_empty() { None } else { (self.syntax.leftovers)(&left, &self.values) }
    }

    /// Splits `text`, which is the body or a part of it, at its placeholders.
    pub(crate) fn pieces(&self, text: &'a str) -> Vec<Piece<'a>> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (at, _) in text.match_indices(|c: char| c.is_ascii_punctuation()) {
            let Some(before) = text.get(start..at) else { continue };
            let Some((length, piece)) = (self.syntax.placeholder)(&text[at..], &self.values) else {
                continue;
            };
            let can_be_escaped = self.syntax.backslash_escapes
                && !matches!(piece, Piece::Variable(_) | Piece::Folder(_));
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
}
