//! `SKILL.md`, and the file beside it that can restrict it.

mod fields;
mod parse;
pub(crate) mod sidecar;

pub(crate) use fields::{SCHEMA, with_fields};
pub(crate) use parse::{body, folder_name, split};
pub use parse::{parse_skill, parse_skill_head};
pub use sidecar::apply_sidecar;
