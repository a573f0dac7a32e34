//! What each harness's own loader does with a skill, which is often stricter than this crate.
//!
//! The table of harnesses lists each one's [`SkillRule`]s. [`place`] applies those about where
//! the file lies, and [`rules`] those about what it holds. Between them stands what a table cannot
//! say: how each program finds the header, and what it tries when the YAML is invalid. That is
//! in the module of its name.
//!
//! [`SkillRule`]: chimera_model::SkillRule

mod codex;
mod copilot;
mod gemini;
mod js_yaml;
mod opencode;
mod place;
mod rules;
mod source;

use std::borrow::Cow;

use chimera_model::{Diagnostic, Harness, Node};
pub use place::found_by;
pub use source::SkillFile;

/// The name under which `harness` itself loads a `SKILL.md` that lies in a folder called `folder`.
///
/// `bytes` is the whole file, as it was saved.
///
/// # Errors
///
/// The first reason that it refuses the file, and what to change. The reason does not name the
/// harness, so equal ones can be shown once.
///
/// ```
/// use chimera_frontmatter::{Harness, loads_in};
///
/// let file = b"---\ndescription: Review a diff\n---\nBe brief.\n";
/// assert_eq!(loads_in(Harness::Codex, file, "review").unwrap(), "review");
///
/// let refusal = loads_in(Harness::Gemini, file, "review").unwrap_err();
/// assert_eq!(refusal.problem(), "it has no `name`");
/// ```
pub fn loads_in(harness: Harness, bytes: &[u8], folder: &str) -> Result<String, Diagnostic> {
    SkillFile::new(bytes, None).loads_in(harness, folder)
}

impl SkillFile<'_> {
    /// What [`loads_in`] says of this file.
    pub fn loads_in(&self, harness: Harness, folder: &str) -> Result<String, Diagnostic> {
        for &rule in harness.skill_rules() {
            rules::check_bytes(rule, self)?;
        }
        let fields = match harness {
            Harness::Codex => codex::fields(self)?,
            Harness::Copilot => copilot::fields(self)?,
            // Cursor does not document its parser, so it is given the most forgiving one.
            Harness::Gemini | Harness::Cursor => gemini::fields(self)?,
            Harness::OpenCode => opencode::fields(self)?,
            // Claude Code loads a skill whatever its header holds, under its folder's name.
            _ => Cow::default(),
        };
        let name = fields.get("name").and_then(Node::as_text).unwrap_or(folder);
        for &rule in harness.skill_rules() {
            rules::check_fields(rule, &fields, name)?;
        }
        Ok(match harness {
            Harness::Copilot => copilot::listed_name(name),
            Harness::Gemini => gemini::listed_name(name),
            _ => name.to_owned(),
        })
    }
}
