//! Why a text gives no tree.

use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct SyntaxError {
    pub(crate) fault: Fault,
    /// YAML gives only a start, so its spans are empty.
    pub(crate) span: Range<usize>,
    /// The fault in words, without its position.
    pub(crate) cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The text breaks the rules of its syntax.
    Malformed,
    RepeatedKey,
    WrongType,
    /// Parsing would cost too much.
    TooComplex,
}

impl SyntaxError {
    pub(crate) fn new(fault: Fault, span: Range<usize>, cause: impl Into<String>) -> SyntaxError {
        SyntaxError { fault, span, cause: cause.into() }
    }

    pub(crate) fn too_complex() -> SyntaxError {
        SyntaxError::new(Fault::TooComplex, 0..0, "it nests too deeply")
    }

    pub(crate) fn is_too_complex(&self) -> bool {
        self.fault == Fault::TooComplex
    }
}
