//! OpenCode.
//!
//! An [`agent`] has ordered permissions, in which the last rule that matches a call wins.
//! [`rules`] reads each way to write them into one list, and [`narrow`] applies such a list.
//! [`loader`] is how OpenCode itself reads a skill. Its settings define more, in their [`tables`].

pub(crate) mod agent;
mod loader;
mod narrow;
mod rules;
pub(crate) mod tables;
mod tools;

use super::formats::{CommandFormat, Formats};
use crate::loaders::Loader;

pub(super) static FORMATS: Formats = Formats {
    agents: &agent::DIALECT,
    skills: Loader { fields: loader::skill_fields, listed_name: str::to_owned },
    commands: CommandFormat::PLAIN,
};
