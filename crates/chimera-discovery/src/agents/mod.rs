//! Finding and reading agents.

mod memory;
pub(crate) mod own_names;
pub(crate) mod preloads;
mod roots;
mod walk;

pub(crate) use memory::Placement;
pub(crate) use roots::search;
pub(crate) use walk::walk;
