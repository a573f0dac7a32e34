//! Searching on a model's behalf. The results are a listing, and are treated as one.

use std::fmt;

use chimera_model::Skill;
use chimera_prompt::{Listing, Section};
use chimera_search::SearchIndex;

use crate::Session;

/// The skills that a search found, and the text that tells a model of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matches {
    skills: Vec<Skill>,
    section: Section,
}

impl Matches {
    /// The skills, best first. Their own text is not yet safe for a prompt.
    pub fn skills(&self) -> &[Skill] {
        &self.skills
    }

    /// The Markdown section that lists them, best first, or a sentence that there are none.
    pub fn text(&self) -> &str {
        if self.skills.is_empty() {
            "No skill matches. Try other words, or go on without one."
        } else {
            self.section.text()
        }
    }
}

impl fmt::Display for Matches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl Session {
    /// The best matches for `query` that the main agent may activate, up to `limit` of them.
    pub fn search_skills(&self, index: &SearchIndex, query: &str, limit: usize) -> Matches {
        let skills: Vec<Skill> = self.ranking(index, query).take(limit).cloned().collect();
        Matches { section: self.skills_section(&skills, Listing::new()), skills }
    }

    /// Lists all the skills of `index`. Under a budget, the best matches for `query` stay whole.
    pub fn skills_section_for(
        &self,
        index: &SearchIndex,
        query: &str,
        listing: Listing,
    ) -> Section {
        self.ranked_section(index.skills(), self.ranking(index, query), listing)
    }

    fn ranking<'a>(&self, index: &'a SearchIndex, query: &str) -> impl Iterator<Item = &'a Skill> {
        index.search(query).into_iter().filter(|skill| self.is_for_model(*skill))
    }
}
