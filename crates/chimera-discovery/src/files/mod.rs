//! Whose a folder is, how another program's settings are read, and the files that are kept whole.

pub mod document;
pub(crate) mod exported;
pub(crate) mod layout;
pub(crate) mod nested;
pub(crate) mod patterns;
pub(crate) mod shared;
pub(crate) mod texts;
pub(crate) mod touched;
mod worktree;
