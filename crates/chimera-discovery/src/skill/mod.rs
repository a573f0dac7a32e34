//! The files of one skill, which are read when it is listed and again when it is used.

pub(crate) mod body;
pub(crate) mod bundle;
mod file_name;
pub(crate) mod misnamed;
pub(crate) mod resources;
pub(crate) mod sidecar;

pub(crate) use file_name::{SKILL_FILE, is_skill_file};
