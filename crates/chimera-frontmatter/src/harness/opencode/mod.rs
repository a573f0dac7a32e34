//! OpenCode.
//!
//! An [`agent`] has ordered permissions, in which the last rule that matches a call wins.
//! [`rules`] reads each way to write them into one list, and [`narrow`] applies such a list.
//! [`loader`] is how OpenCode itself reads a header, and [`agent_loader`] what it makes of an agent's.
//! Its settings define more, in their [`tables`].

pub(crate) mod agent;
pub(crate) mod agent_loader;
mod loader;
mod narrow;
mod rules;
pub(crate) mod tables;
mod tools;

pub use self::agent_loader::NAMES_THAT_STOP_OPENCODE;
use super::formats::{CommandFormat, Formats};
use crate::loaders::{Blurb, Loader};

pub(super) static FORMATS: Formats = Formats {
    agents: &agent::DIALECT,
    agent_loader: agent_loader::AGENTS,
    skills: Loader {
        fields: loader::skill_fields,
        name_key: Some("name"),
        listed_name: str::to_owned,
        blurb: Blurb::plain,
    },
    commands: CommandFormat::PLAIN,
};
