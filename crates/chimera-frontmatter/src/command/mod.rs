//! Slash commands: skills that are one file.

mod name;
mod parse;

pub use name::command_name;
pub(crate) use name::typable;
pub(crate) use parse::{from_fields, parse_listed};
pub use parse::{parse_command, parse_declared_command};
