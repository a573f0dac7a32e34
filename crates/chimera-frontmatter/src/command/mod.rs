//! Slash commands: skills that are one file.

mod name;
mod parse;

pub use name::command_name;
pub(crate) use parse::{Parts, schema, split};
pub use parse::{parse_command, parse_declared_command, reparse_command};
