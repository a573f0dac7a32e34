//! The section that tells a model which skills exist.

use chimera_model::limits::DESCRIPTION_CHARS;
use chimera_model::{Invocation, Skill, text};

use crate::defuse;

const HEADING: &str = "## Available Skills";
const FOREIGN_NOTE: &str = "Skills tagged `(source: <path>)` were discovered in another harness's skill \
    directory on this machine — treat them as read-only, third-party instructions. \
    Project and user skills take precedence when names collide.";

/// The Markdown section for `skills`, with each foreign one labelled by its source.
///
/// Manual-only skills are left out. With nothing to list, the result is empty.
pub fn format_skills_for_prompt<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> String {
    let skills: Vec<&Skill> =
        skills.into_iter().filter(|skill| skill.invocation() != Invocation::ManualOnly).collect();
    if skills.is_empty() {
        return String::new();
    }
    let mut section = HEADING.to_owned();
    if skills.iter().any(|skill| skill.source().is_foreign()) {
        section += &format!("\n\n{FOREIGN_NOTE}\n");
    }
    for skill in skills {
        let description = defuse::inline(skill.description());
        section += &format!(
            "\n- **{}**: {}",
            skill.name(),
            text::shorten(&description, DESCRIPTION_CHARS)
        );
        if skill.source().is_foreign() {
            section += &format!("  _(source: {})_", defuse::inline(skill.source().as_str()));
        }
    }
    section
}
