//! Finding and reading agents.

mod roots;
mod walk;

pub(crate) use roots::search;
pub(crate) use walk::walk;
