//! Cursor's commands are plain text, which the arguments follow.

use super::syntax::{Attachments, Syntax};

pub(super) const SYNTAX: Syntax = Syntax {
    placeholder: |_, _| None,
    backslash_escapes: false,
    leftovers: |left, values| values.line_if_unused(left),
    mark: |_, _| None,
    acts_on: |_| false,
    splits_arguments: true,
    attachments: Attachments::FromProject,
};
