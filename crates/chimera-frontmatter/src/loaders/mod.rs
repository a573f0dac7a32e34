//! The steps of a harness's own loaders, which are often stricter than this crate.
//!
//! A harness's row lists its [`SkillRule`]s. [`place`] applies those about where the file lies,
//! and [`rules`] those about what it holds. Between them stands what a table cannot say: how the
//! program finds the header, and what it tries when the YAML is invalid. That is its [`Loader`].
//!
//! For an [`agent`], the harness's module gives the [`form`] of each key, and what it applies.

pub(crate) mod agent;
mod blurb;
mod file;
pub(crate) mod form;
pub(crate) mod js_yaml;
mod place;
mod rules;

use std::borrow::Cow;

use chimera_model::{Diagnostic, Node, SkillRule};

pub use blurb::Blurb;
pub use file::SkillFile;
pub(crate) use file::{as_object, bounded, indent, invalid, no_header, refusal, strings};
pub use place::{agent_found_by, found_by};

/// How one harness itself reads a `SKILL.md`.
pub(crate) struct Loader {
    /// Finds, parses and perhaps repairs the header. What is not a map counts as having no keys.
    pub(crate) fields: for<'a> fn(&SkillFile<'a>) -> Result<Cow<'a, Node>, Diagnostic>,
    /// The key that names a skill in place of its folder, if one does.
    pub(crate) name_key: Option<&'static str>,
    /// Gives the name that it lists a skill under, from the header's or else the folder's.
    pub(crate) listed_name: fn(&str) -> String,
    /// Gives what it tells its model of a file with these fields.
    pub(crate) blurb: fn(&SkillFile<'_>, &Node) -> Blurb,
}

impl Loader {
    /// The name under which it lists `file` and the fields that it reads, or the first of `rules` that the file breaks.
    pub(crate) fn load<'a>(
        &self,
        file: &SkillFile<'a>,
        rules: &[SkillRule],
        folder: &str,
    ) -> Result<(String, Cow<'a, Node>), Diagnostic> {
        for &rule in rules {
            rules::check_bytes(rule, file)?;
        }
        let fields = (self.fields)(file)?;
        let name = self.name_key.and_then(|key| fields[key].as_text()).unwrap_or(folder);
        for &rule in rules {
            rules::check_fields(rule, &fields, name)?;
        }
        Ok(((self.listed_name)(name), fields))
    }
}
