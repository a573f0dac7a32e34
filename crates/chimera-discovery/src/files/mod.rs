//! Whose a folder is, and how another program's settings are read.

pub(crate) mod document;
pub(crate) mod layout;
mod worktree;
