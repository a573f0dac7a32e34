//! Telling a model which skills and agents exist.
//!
//! Going through the session is what puts repository text on its ledger.

use std::collections::HashSet;

use chimera_discovery::Catalog;
use chimera_model::{Agent, Name, Origin, Skill};
use chimera_policy::{Grant, TaintKind};
use chimera_prompt::{Listing, Section};

use crate::Session;

impl Session {
    /// The Markdown section that lists the catalog's skills for the model.
    pub fn skills_prompt(&self, catalog: &Catalog) -> String {
        self.skills_section(catalog.skills(), Listing::new()).to_string()
    }

    /// The Markdown section that lists the catalog's agents for the main model.
    pub fn agents_prompt(&self, catalog: &Catalog) -> String {
        self.agents_section(catalog.agents(), Listing::new()).to_string()
    }

    /// Lists any choice of skills, in a format and within a budget.
    pub fn skills_section<'a>(
        &self,
        skills: impl IntoIterator<Item = &'a Skill>,
        listing: Listing,
    ) -> Section {
        self.ranked_section(skills, [], listing)
    }

    /// Every list of skills is made here, so that none can pass by review or the ledger.
    pub(crate) fn ranked_section<'a>(
        &self,
        skills: impl IntoIterator<Item = &'a Skill>,
        ranking: impl IntoIterator<Item = &'a Skill>,
        listing: Listing,
    ) -> Section {
        let skills: Vec<&Skill> =
            skills.into_iter().filter(|skill| self.is_for_model(*skill)).collect();
        self.expose_listed(
            listing.ranked_skills(skills.iter().copied(), ranking),
            skills.iter().map(|skill| (skill.name(), skill.origin())),
        )
    }

    /// Lists any choice of agents, in a format and within a budget.
    pub fn agents_section<'a>(
        &self,
        agents: impl IntoIterator<Item = &'a Agent>,
        listing: Listing,
    ) -> Section {
        let agents = agents.into_iter().filter(|agent| self.is_for_model(*agent));
        let grants: Vec<Grant> = agents.map(|agent| self.grant(agent)).collect();
        let agents = grants.iter().filter_map(Grant::agent);
        self.expose_listed(
            listing.agents(&grants),
            agents.map(|agent| (agent.name(), agent.origin())),
        )
    }

    fn expose_listed<'a>(
        &self,
        section: Section,
        all: impl Iterator<Item = (&'a Name, &'a Origin)>,
    ) -> Section {
        let listed: HashSet<&Name> = section.listed().iter().collect();
        all.filter(|(name, _)| listed.contains(name))
            .for_each(|(_, origin)| self.expose(TaintKind::Description, origin));
        section
    }
}
