//! Putting arguments and variables into a body, in one pass.

use std::borrow::Cow;

use chimera_model::Harness;
use chimera_model::limits::ACTIVATION_BYTES;

use crate::template::{Piece, Template};

/// Expands `body`, and appends the arguments that nothing took.
///
/// What is put in is never looked at again. `None` means that the result would be over the limit.
pub(crate) fn expand<'a>(body: &'a str, template: &Template<'a>) -> Option<String> {
    let pieces = template.pieces(body);
    let expanded = join(&pieces, template)?;
    Some(match leftovers(&pieces, template) {
        Some(line) => format!("{expanded}\n\n{line}"),
        None => expanded,
    })
}

/// The text of `pieces`, unless it is over the limit.
pub(crate) fn join<'a>(pieces: &[Piece<'a>], template: &Template<'a>) -> Option<String> {
    pieces.iter().try_fold(String::new(), |joined, &piece| {
        Some(joined + &*text(piece, template)).filter(|joined| joined.len() <= ACTIVATION_BYTES)
    })
}

pub(crate) fn text<'a>(piece: Piece<'a>, template: &Template<'a>) -> Cow<'a, str> {
    match piece {
        Piece::Written(text) | Piece::Variable(text) => text.into(),
        Piece::Line => template.arguments.line.as_str().into(),
        Piece::Words(start, end) => template.arguments.words[start..end].join(" ").into(),
    }
}

/// The line that tells the model of the arguments that no placeholder took.
fn leftovers(pieces: &[Piece<'_>], template: &Template<'_>) -> Option<String> {
    let (line, words) = (&template.arguments.line, &template.arguments.words);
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
    match template.harness {
        _ if left.is_empty() => None,
        Harness::Claude if none_taken => Some(format!("ARGUMENTS: {line}")),
        Harness::Claude => Some(format!("ARGUMENTS: {}", left.join(" "))),
        Harness::Gemini => Some(format!("/{} {line}", template.skill?.name())),
        _ => none_taken.then(|| line.clone()),
    }
}
