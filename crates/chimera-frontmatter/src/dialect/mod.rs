//! How the harnesses' agent files differ.
//!
//! A [`Dialect`] is a table of one format's keys and tool names, with a function that takes the
//! format's own keys out of an [`AgentFile`]. The ones that ship are in [`builtin`].

mod builtin;
mod definition;
mod file;
mod keys;
mod limit;
mod mcp;
mod naming;
mod tool_names;

pub use definition::Dialect;
pub(crate) use file::AgentFile;
pub(crate) use keys::KEYS;
