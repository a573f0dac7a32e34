//! The syntax of Gemini CLI's commands.

use super::syntax::{Attachments, BodySyntax};
use crate::marks::{Mark, Span};
use crate::placeholders::{Piece, Values, token};

const SNIPPET: &str = "!{";

pub(super) const SYNTAX: BodySyntax = BodySyntax {
    placeholder: |text, _| token(text, "{{args}}", Piece::Line),
    backslash_escapes: false,
    leftovers,
    mark: |text, _| braced(text, SNIPPET, Mark::Shell).or_else(|| braced(text, "@{", Mark::File)),
    snippet_openings: &[SNIPPET],
    acts_on: |sign| sign.may_start(SNIPPET) || sign.may_start("@{"),
    splits_arguments: false,
    // Gemini CLI attaches files before it puts in the arguments.
    attachments: Attachments::AsWritten,
};

/// The whole command as it was typed.
fn leftovers(_: &[&str], values: &Values<'_>) -> Option<String> {
    Some(format!("/{} {}", values.skill?.name(), values.arguments.line))
}

/// `!{…}` or `@{…}`, in which braces nest.
fn braced<'a>(
    text: &'a str,
    open: &'static str,
    mark: fn(&'a str) -> Mark<'a>,
) -> Option<Span<'a>> {
    let inside = text.strip_prefix(open)?;
    let mut depth = 1;
    let end = inside.bytes().position(|byte| {
        depth += isize::from(byte == b'{') - isize::from(byte == b'}');
        depth == 0
    });
    Some(match end {
        Some(end) => (open.len() + end + "}".len(), mark(inside[..end].trim())),
        None => (text.len(), Mark::Unclosed(open)),
    })
}
