//! Whose a folder is, and how another program's settings are read.

pub mod document;
pub(crate) mod layout;
mod worktree;
