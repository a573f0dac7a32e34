//! Giving a model a skill's instructions, as they are on the disk now.

use std::sync::{MutexGuard, PoisonError};

use chimera_model::limits::ACTIVATION_BYTES;
use chimera_model::{Agent, Code, Diagnostic, Effort, Skill};
use chimera_policy::{PathResolver, TaintKind};
use chimera_prompt::{Activation, Arguments, SkillPrompt};

use crate::session::HostValues;
use crate::{Cause, Error, Session};

impl Session {
    /// Sets the value of `${CLAUDE_SESSION_ID}` in the skills that are activated from now on.
    pub fn set_session_id(&self, id: impl Into<String>) {
        let id = id.into();
        self.variables().session_id = Some(id);
    }

    /// Sets the value of `${CLAUDE_EFFORT}` in the skills that are activated from now on.
    pub fn set_effort(&self, effort: Effort) {
        self.variables().effort = Some(effort);
    }

    pub(crate) fn variables(&self) -> MutexGuard<'_, HostValues> {
        self.0.variables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Activates `skill` for the model, reading it as it is now. This blocks on the disk.
    ///
    /// It fails if [the model may not have it](Self::require_for_model).
    pub fn activate(
        &self,
        skill: &Skill,
        arguments: impl Into<Arguments>,
    ) -> Result<Activation, Error> {
        let activation = self.render_for_model(skill, arguments.into())?;
        self.expose(TaintKind::Skill, skill.origin());
        Ok(activation)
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

    fn read_skill(&self, listed: &Skill) -> Result<Skill, Error> {
        self.admit(listed.into())
            .and_then(|()| self.0.discovery.read_skill(listed))
            .map_err(|cause| self.unread(cause))
    }

    pub(crate) fn unread(&self, cause: Diagnostic) -> Error {
        Error::from_diagnostic(cause, &**self.0.discovery.file_system())
    }

    fn render_for_model(&self, listed: &Skill, arguments: Arguments) -> Result<Activation, Error> {
        self.render(&self.read_for_model(listed)?, arguments)
    }

    pub(crate) fn read_for_model(&self, listed: &Skill) -> Result<Skill, Error> {
        self.require_for_model(listed)?;
        let skill = self.read_skill(listed)?;
        self.require_for_model(&skill)?;
        Ok(skill)
    }

    fn render(&self, skill: &Skill, arguments: Arguments) -> Result<Activation, Error> {
        let mut prompt =
            SkillPrompt::new(skill).with_arguments(arguments).with_project(self.0.paths.project());
        let HostValues { session_id, effort } = self.variables().clone();
        if let Some(session_id) = &session_id {
            prompt = prompt.with_session_id(session_id);
        }
        if let Some(effort) = effort {
            prompt = prompt.with_effort(effort);
        }
        prompt
            .with_resources(self.resources_to_name(skill))
            .render()
            .map_err(|error| Error::new(Cause::TooLarge, error.to_string()))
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
