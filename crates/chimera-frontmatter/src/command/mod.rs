//! Slash commands: skills that are one file.

mod name;
mod parse;

pub use name::command_name;
pub(crate) use parse::parse_listed;
pub use parse::{parse_command, parse_declared_command};
