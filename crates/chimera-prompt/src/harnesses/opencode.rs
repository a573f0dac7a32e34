//! The syntax of OpenCode's commands.

use super::syntax::{Attachments, BodySyntax};
use crate::marks::{self, Position, Span};
use crate::placeholders::{Piece, Placeholder, Values, number, token};

const SNIPPET: &str = "!`";

pub(super) const SYNTAX: BodySyntax = BodySyntax {
    placeholder: |text, values| {
        token(text, "$ARGUMENTS", Piece::Line).or_else(|| numbered(text, values))
    },
    backslash_escapes: false,
    leftovers: |left, values| values.line_if_unused(left),
    mark,
    snippet_openings: &[SNIPPET],
    acts_on: |sign| {
        sign.may_start(SNIPPET) || sign.may_start_mention() || sign.may_start_argument()
    },
    splits_arguments: true,
    attachments: Attachments::FromProject,
};

/// `$1`, which is the first argument, and is empty if there is none.
///
/// The highest number in the body takes the rest of the arguments too.
fn numbered<'a>(text: &str, values: &Values<'a>) -> Option<Placeholder<'a>> {
    let (digits, number) = number(text.strip_prefix('$')?)?;
    let at = number.checked_sub(1)?;
    let piece = match values.word(at) {
        Some(_) if Some(number) == values.highest => Piece::Words(at, values.arguments.words.len()),
        Some(word) => word,
        None => Piece::Written(""),
    };
    Some(("$".len() + digits, piece))
}

fn mark(text: &str, position: Position) -> Option<Span<'_>> {
    if position.previous.is_alphanumeric() || position.previous == '`' {
        return None;
    }
    marks::shell(text, SNIPPET, "`").or_else(|| marks::mention(text, "@", position))
}
