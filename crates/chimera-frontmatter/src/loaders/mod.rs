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

use chimera_model::{Diagnostic, Harness};

use crate::header::yaml::{Fields, Yaml};
pub use place::found_by;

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
    harness.skill_rules().iter().try_for_each(|&rule| rules::check_bytes(rule, bytes))?;
    let text = source::decode(bytes);
    let fields = match harness {
        Harness::Codex => codex::fields(&text)?,
        Harness::Copilot => copilot::fields(&text)?,
        // Cursor does not document its parser, so it is given the most forgiving one.
        Harness::Gemini | Harness::Cursor => gemini::fields(&text)?,
        Harness::OpenCode => opencode::fields(&text)?,
        // Claude Code loads a skill whatever its header holds, under its folder's name.
        _ => Fields::new(),
    };
    let name = fields.get("name").and_then(Yaml::as_str).unwrap_or(folder);
    harness.skill_rules().iter().try_for_each(|&rule| rules::check_fields(rule, &fields, name))?;
    Ok(match harness {
        Harness::Copilot => copilot::listed_name(name),
        Harness::Gemini => gemini::listed_name(name),
        _ => name.to_owned(),
    })
}
