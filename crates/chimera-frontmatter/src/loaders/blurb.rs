//! What a harness tells its model of a skill, before any cut.

use std::sync::Arc;

use chimera_model::Node;

use super::SkillFile;

/// A skill or a command as one harness's own loader reads it for its list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blurb {
    /// The text beside its name, with nothing escaped or cut.
    pub description: Arc<str>,
    /// Whether its header says nothing of it, so that the text is from its body.
    pub is_from_body: bool,
    /// The `name` in its header.
    pub name: Option<Box<str>>,
    /// Whether it stays out of the list until a file in its `paths` is touched.
    pub waits: bool,
    /// Whether it keeps itself from the model, in a way that this harness heeds.
    pub is_manual_only: bool,
}

impl Blurb {
    /// One that has only a description.
    pub fn new(description: &str) -> Blurb {
        Blurb { description: description.into(), ..Blurb::default() }
    }

    /// The `description` and `name` among `fields`, as they are written.
    pub(crate) fn plain(_: &SkillFile<'_>, fields: &Node) -> Blurb {
        let name = fields["name"].as_text().map(Into::into);
        Blurb { name, ..Blurb::new(fields["description"].as_str().unwrap_or_default()) }
    }
}
