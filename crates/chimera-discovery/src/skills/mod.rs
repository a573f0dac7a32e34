//! Finding and reading skills.

mod load;
mod resources;
mod roots;
mod walk;

pub use load::read_skill;
pub use resources::{list_resources, read_resource};
pub(crate) use roots::{search_foreign, search_native};
pub(crate) use walk::walk;

pub(crate) const SKILL_FILE: &str = "SKILL.md";

pub(crate) fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(SKILL_FILE)
}
