use chimera_discovery::Catalog;
use chimera_model::{Diagnostic, Name};
use chimera_prompt::Section;
use serde::Serialize;

/// A section of a prompt: `skills prompt` and `agents prompt`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PromptSection {
    /// A guess at its size, at four bytes a token.
    pub estimated_tokens: u64,
    /// Those that the budget left out.
    pub omitted: Vec<Name>,
    /// Its text.
    pub prompt: String,
    /// Those whose descriptions the budget cut.
    pub shortened: Vec<Name>,
    /// Every problem of the scan.
    pub diagnostics: Vec<Diagnostic>,
}

impl PromptSection {
    /// The view of `section`, which was made from `catalog`.
    pub fn new(section: &Section, catalog: &Catalog) -> PromptSection {
        PromptSection {
            estimated_tokens: estimate_tokens(section.text().len() as u64),
            omitted: section.omitted().to_vec(),
            prompt: section.text().to_owned(),
            shortened: section.shortened().to_vec(),
            diagnostics: catalog.diagnostics().to_vec(),
        }
    }
}

/// A rough guide, since real tokenizers differ.
pub(super) fn estimate_tokens(bytes: u64) -> u64 {
    bytes.div_ceil(4)
}
