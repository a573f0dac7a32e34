//! Whose a folder is, how another program's settings are read, and the files that are kept whole.

pub mod document;
pub(crate) mod layout;
pub(crate) mod shared;
pub(crate) mod texts;
mod worktree;
