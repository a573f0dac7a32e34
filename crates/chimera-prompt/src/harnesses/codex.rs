//! Codex has no commands, so a body that is said to be one of its commands is plain text.

use super::syntax::{Attachments, BodySyntax};

pub(super) const SYNTAX: BodySyntax = BodySyntax {
    placeholder: |_, _| None,
    backslash_escapes: false,
    leftovers: |left, values| values.line_if_unused(left),
    mark: |_, _| None,
    snippet_openings: &[],
    acts_on: |_| false,
    splits_arguments: true,
    attachments: Attachments::FromProject,
};
