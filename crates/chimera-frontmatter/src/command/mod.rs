//! Slash commands: skills that are one file.

mod name;
mod parse;

pub use name::command_name;
pub use parse::{parse_command, parse_declared_command, reparse_command};
pub(crate) use parse::{schema, split};
