//! What a session tells a model: listings, and skills when they are activated.
//!
//! Going through the session is what puts repository text on its ledger.

use std::collections::HashSet;
use std::sync::{MutexGuard, PoisonError};

use camino::Utf8Path;
use chimera_discovery::Catalog;
use chimera_model::limits::ACTIVATION_BYTES;
use chimera_model::{Agent, Code, Diagnostic, Effort, Kind, Name, Origin, Resource, Skill};
use chimera_policy::{Call, Grant, PathResolver, TaintKind};
use chimera_prompt::{Activation, Arguments, Listing, Section, SkillPrompt};

use crate::session::{Variables, refuse_manual_only};
use crate::{Error, ErrorKind, Session};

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
        let is_admitted = |it: &&Skill| self.admit(it.origin(), it.fingerprint()).is_ok();
        let skills: Vec<&Skill> = skills.into_iter().filter(is_admitted).collect();
        self.expose_listed(
            listing.skills(skills.iter().copied()),
            skills.iter().map(|skill| (skill.name(), skill.origin())),
        )
    }

    /// Lists any choice of agents, in a format and within a budget.
    pub fn agents_section<'a>(
        &self,
        agents: impl IntoIterator<Item = &'a Agent>,
        listing: Listing,
    ) -> Section {
        let agents =
            agents.into_iter().filter(|it| self.admit(it.origin(), it.fingerprint()).is_ok());
        let grants: Vec<Grant> = agents.map(|agent| self.grant(agent)).collect();
        let agents = grants.iter().filter_map(Grant::agent);
        self.expose_listed(
            listing.agents(&grants),
            agents.map(|agent| (agent.name(), agent.origin())),
        )
    }

    pub(crate) fn expose_listed<'a>(
        &self,
        section: Section,
        all: impl Iterator<Item = (&'a Name, &'a Origin)>,
    ) -> Section {
        let listed: HashSet<&Name> = section.listed().iter().collect();
        all.filter(|(name, _)| listed.contains(name))
            .for_each(|(_, origin)| self.expose(TaintKind::Description, origin));
        section
    }

    /// Sets the value of `${CLAUDE_SESSION_ID}` in the skills that are activated from now on.
    pub fn set_session_id(&self, id: impl Into<String>) {
        let id = id.into();
        self.variables().session_id = Some(id);
    }

    /// Sets the value of `${CLAUDE_EFFORT}` in the skills that are activated from now on.
    pub fn set_effort(&self, effort: Effort) {
        self.variables().effort = Some(effort);
    }

    fn variables(&self) -> MutexGuard<'_, Variables> {
        self.0.variables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Activates `skill` for the model, reading it as it is now. This blocks on the disk.
    ///
    /// It fails if the skill is manual-only, or a rule has removed the session's `Skill` tool.
    pub fn activate(
        &self,
        skill: &Skill,
        arguments: impl Into<Arguments>,
    ) -> Result<Activation, Error> {
        self.require_skill(skill)?;
        let activation = self.render_for_model(skill, arguments.into())?;
        self.expose(TaintKind::Skill, skill.origin());
        Ok(activation)
    }

    /// Fails if a rule keeps the main agent from `skill`.
    pub(crate) fn require_skill(&self, skill: &Skill) -> Result<(), Error> {
        self.require_of_main(&Call::new("Skill").with_skill(skill.name().as_str()))
    }

    /// Activates `skill` because the owner asked for it, even if it is manual-only.
    pub fn activate_as_owner(
        &self,
        skill: &Skill,
        arguments: impl Into<Arguments>,
    ) -> Result<Activation, Error> {
        let activation = self.render(&self.read_skill(skill)?, arguments.into())?;
        self.expose(TaintKind::Skill, skill.origin());
        Ok(activation)
    }

    /// Reads a file of at most 1 MiB in a skill's folder or its plugin. This blocks on the disk.
    ///
    /// `path` is absolute, or relative to the skill's folder. The bytes are as on the disk.
    pub fn read_resource(
        &self,
        skill: &Skill,
        path: impl AsRef<Utf8Path>,
    ) -> Result<Vec<u8>, Error> {
        let bytes = self
            .admit(skill.origin(), skill.fingerprint())
            .and_then(|()| self.0.discovery.read_resource(skill, path.as_ref()))
            .map_err(|cause| self.unread(cause))?;
        self.expose_resource(skill, path.as_ref());
        Ok(bytes)
    }

    /// Like [`read_resource`](Self::read_resource), at the model's request and up to `limit` bytes.
    ///
    /// It fails where [`activate`](Self::activate) would, and for a file of any other skill in
    /// `catalog` that the model may not use, such as a manual-only one in the same plugin.
    pub fn read_resource_for_model(
        &self,
        catalog: &Catalog,
        skill: &Skill,
        path: impl AsRef<Utf8Path>,
        limit: usize,
    ) -> Result<Vec<u8>, Error> {
        self.require_skill(skill)?;
        self.read_for_model(skill)?;
        let bytes = self.0.discovery.read_resource_for_model(catalog, skill, path.as_ref(), limit);
        let bytes = bytes.map_err(|cause| self.unread(cause))?;
        self.expose_resource(skill, path.as_ref());
        Ok(bytes)
    }

    /// Up to `most` of the files in a skill's folder, nearest first. This blocks on the disk.
    ///
    /// It leaves out the files of any other skill in `catalog` that the model may not use.
    pub fn list_resources_for_model(
        &self,
        catalog: &Catalog,
        skill: &Skill,
        most: usize,
    ) -> Vec<Resource> {
        self.0.discovery.list_resources_for_model(catalog, skill, most)
    }

    fn expose_resource(&self, skill: &Skill, path: &Utf8Path) {
        let file = skill.dir().map_or_else(|| path.to_owned(), |dir| dir.join(path));
        self.expose(TaintKind::Skill, &skill.origin().clone().with_path(file));
    }

    fn read_skill(&self, listed: &Skill) -> Result<Skill, Error> {
        self.admit(listed.origin(), listed.fingerprint())
            .and_then(|()| self.0.discovery.read_skill(listed))
            .map_err(|cause| self.unread(cause))
    }

    pub(crate) fn unread(&self, cause: Diagnostic) -> Error {
        Error::from_diagnostic(cause, &**self.0.discovery.file_system())
    }

    fn render_for_model(&self, listed: &Skill, arguments: Arguments) -> Result<Activation, Error> {
        self.render(&self.read_for_model(listed)?, arguments)
    }

    fn read_for_model(&self, listed: &Skill) -> Result<Skill, Error> {
        refuse_manual_only(Kind::Skill, listed.name(), listed.invocation())?;
        let skill = self.read_skill(listed)?;
        refuse_manual_only(Kind::Skill, skill.name(), skill.invocation())?;
        Ok(skill)
    }

    fn render(&self, skill: &Skill, arguments: Arguments) -> Result<Activation, Error> {
        let prompt =
            SkillPrompt::new(skill).with_arguments(arguments).with_project(self.0.paths.project());
        let Variables { session_id, effort } = self.variables().clone();
        let prompt = session_id.as_deref().into_iter().fold(prompt, SkillPrompt::with_session_id);
        let prompt = effort.into_iter().fold(prompt, SkillPrompt::with_effort);
        prompt
            .with_resources(self.0.discovery.list_resources(skill))
            .render()
            .map_err(|error| Error::new(ErrorKind::TooLarge, error.to_string()))
    }

    /// Activates the skills that `agent` preloads, as far as they fit.
    pub(crate) fn preload(&self, agent: &Agent, notes: &mut Vec<Diagnostic>) -> Vec<Activation> {
        let mut room = ACTIVATION_BYTES;
        let mut preloads = Vec::new();
        for skill in agent.preloads() {
            let why = match self.render_for_model(skill, Arguments::default()) {
                Ok(activation) if activation.text().len() <= room => {
                    room -= activation.text().len();
                    self.expose(TaintKind::Skill, skill.origin());
                    notes.extend_from_slice(activation.notes());
                    preloads.push(activation);
                    continue;
                }
                Ok(_) => "the preloads would be over 2 MiB".to_owned(),
                Err(error) => error.to_string(),
            };
            notes.push(Diagnostic::new(
                Code::PreloadSkipped,
                format!("not preloaded: {} ({why})", skill.name()),
            ));
        }
        preloads
    }
}
