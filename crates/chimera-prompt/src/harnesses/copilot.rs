//! The syntax of Copilot's prompt files.

use super::syntax::{Attachments, BodySyntax};
use crate::marks::{self, Mark, Position, Span};
use crate::placeholders::{Piece, Placeholder, Values, token};

pub(super) const SYNTAX: BodySyntax = BodySyntax {
    placeholder,
    backslash_escapes: false,
    leftovers: |left, values| values.line_if_unused(left),
    mark: |text, position| {
        link(text, position).or_else(|| marks::mention(text, "#file:", position))
    },
    snippet_openings: &[],
    acts_on: |sign| sign.may_start("#file:"),
    splits_arguments: true,
    attachments: Attachments::FromFile,
};

fn placeholder<'a>(text: &'a str, values: &Values<'a>) -> Option<Placeholder<'a>> {
    token(text, "${workspaceFolder}", Piece::Folder(values.variables.project?))
}

/// The target of a Markdown link, unless that is an address or a heading.
fn link(text: &str, position: Position) -> Option<Span<'_>> {
    if position.is_in_code {
        return None;
    }
    let target = marks::word(text.strip_prefix("](")?);
    let path = target.split('#').next().filter(|path| !path.contains(':'))?;
    Some(("](".len() + target.len(), Mark::File(path)))
}
