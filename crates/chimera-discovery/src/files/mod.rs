//! How every step of a scan reaches files: whose a folder is, which links it may follow, and how
//! much of it is listed. Nothing here knows what a file means.

pub(crate) mod document;
pub(crate) mod layout;
pub(crate) mod links;
pub(crate) mod native_path;
pub(crate) mod text_link;
pub(crate) mod tree;
mod worktree;
