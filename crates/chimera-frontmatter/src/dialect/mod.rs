//! How formats of agent files differ.
//!
//! A [`Dialect`] is a table of one format's keys and tool names, with a function that takes the
//! format's own keys out of an [`AgentFile`]. Each harness's is in its own module. The host has
//! the [`native`] one, and makes others with [`custom`].

mod custom;
mod definition;
mod file;
mod keys;
pub(crate) mod limit;
pub(crate) mod mcp;
mod naming;
mod native;

pub use custom::{DialectBuilder, Field, Syntax};
pub use definition::Dialect;
pub(crate) use definition::{Owner, canonical};
pub(crate) use file::AgentFile;
pub(crate) use keys::{KEYS, is_read_only};
pub use naming::Naming;
