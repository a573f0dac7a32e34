//! How the harnesses' agent files differ.
//!
//! A [`Dialect`] is a table of one format's keys and tool names, with a function that takes the
//! format's own keys out of an [`AgentFile`]. The ones that ship are in [`builtin`], and
//! a host makes its own with [`custom`].

mod builtin;
mod custom;
mod definition;
mod file;
mod keys;
mod limit;
mod mcp;
mod naming;

pub use builtin::UnknownDialect;
pub use custom::{DialectBuilder, Field, Syntax};
pub use definition::Dialect;
use definition::{Owner, ToolNames, canonical};
pub(crate) use file::AgentFile;
pub(crate) use keys::{KEYS, is_read_only};
pub use naming::Naming;
