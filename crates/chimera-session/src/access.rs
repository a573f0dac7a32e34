//! The one answer to whether a skill or an agent may be used, under the session's settings as they
//! are now. Listings, searches, activations, preloads, resources and hints all ask it.

use chimera_discovery::{Catalog, LookupError};
use chimera_model::{Agent, Code, Definition, Diagnostic, Kind, Name, Review, Skill};
use chimera_policy::Call;

use crate::{Cause, Error, Session};

impl Session {
    /// Fails if the model may not have this skill or agent, as far as is known without the disk.
    ///
    /// The model may not have a definition that is manual-only, switched off, or in need of review. It
    /// may have none once a rule has removed the main agent's `Skill` or `Agent` tool.
    pub fn require_for_model<'a>(
        &self,
        definition: impl Into<Definition<'a>>,
    ) -> Result<(), Error> {
        let definition = definition.into();
        self.require_open(definition)?;
        self.admit(definition).map_err(|cause| self.unread(cause))
    }

    pub(crate) fn is_for_model<'a>(&self, definition: impl Into<Definition<'a>>) -> bool {
        self.require_for_model(definition).is_ok()
    }

    /// Finds a skill that the model has named. An error suggests only those that it may have.
    pub fn find_skill<'c>(
        &self,
        catalog: &'c Catalog,
        name: &str,
    ) -> Result<&'c Skill, LookupError> {
        let may_have =
            |name: &Name| catalog.skill(name.as_str()).is_ok_and(|skill| self.is_for_model(skill));
        catalog.skill(name).map_err(|error| error.keeping_hints(may_have))
    }

    /// Like [`find_skill`](Self::find_skill), for an agent.
    pub fn find_agent<'c>(
        &self,
        catalog: &'c Catalog,
        name: &str,
    ) -> Result<&'c Agent, LookupError> {
        let may_have =
            |name: &Name| catalog.agent(name.as_str()).is_ok_and(|agent| self.is_for_model(agent));
        catalog.agent(name).map_err(|error| error.keeping_hints(may_have))
    }

    /// The part of the answer that does not depend on how the definition was found.
    ///
    /// A definition among a skill's files is held only to this, since the skill's source is its own.
    pub(crate) fn require_open(&self, definition: Definition<'_>) -> Result<(), Error> {
        let (kind, name) = (definition.kind(), definition.name());
        let call = match definition {
            Definition::Skill(_) => Call::new("Skill").with_skill(name.as_str()),
            Definition::Agent(_) => Call::new("Agent").with_agent(name.as_str()),
        };
        self.require_of_main(&call)?;
        if definition.is_manual_only() || self.state().settings.disabled(kind).is_in_doubt() {
            let why = format!("the {kind} `{name}` is manual-only, so only the owner can use it");
            return Err(Error::new(Cause::Denied, why));
        }
        self.require_enabled(definition).map_err(|cause| self.unread(cause))
    }

    /// Fails if not even the owner may use `definition`, which an earlier scan may have found.
    pub(crate) fn admit(&self, definition: Definition<'_>) -> Result<(), Diagnostic> {
        self.require_on(definition)?;
        let origin = definition.origin();
        let is_unchecked = origin.is_third_party() && definition.fingerprint().is_none();
        if is_unchecked && self.state().settings.review() == Review::Required {
            let refusal =
                Diagnostic::new(Code::Unapproved, "it was found before review was required");
            return Err(refusal.with_remedy("scan again").with_path(origin.path()));
        }
        Ok(())
    }

    /// Fails if the settings switch off `definition` or its source.
    pub(crate) fn require_on(&self, definition: Definition<'_>) -> Result<(), Diagnostic> {
        self.require_enabled(definition)?;
        let settings = &self.state().settings;
        match definition.origin().opt_ins().iter().find_map(|opt_in| settings.lacks(opt_in)) {
            Some(key) => Err(switched_off(definition.kind(), definition.name(), &key.to_string())),
            None => Ok(()),
        }
    }

    fn require_enabled(&self, definition: Definition<'_>) -> Result<(), Diagnostic> {
        let (kind, name) = (definition.kind(), definition.name());
        if self.state().settings.disabled(kind).covers(kind, name, definition.origin()) {
            return Err(switched_off(kind, name, &format!("{kind}s.disabled")));
        }
        Ok(())
    }

    /// Fails if `call` names a skill or an agent that the settings switch off.
    pub(crate) fn require_names_enabled(&self, call: &Call) -> Result<(), Diagnostic> {
        let settings = &self.state().settings;
        for &kind in Kind::ALL {
            let disabled = settings.disabled(kind);
            for name in call.names(kind).iter().map(|name| Name::from(name.as_str())) {
                if disabled.covers_name(&name) {
                    return Err(switched_off(kind, &name, &format!("{kind}s.disabled")));
                }
                if disabled.is_in_doubt() {
                    let problem =
                        format!("`{kind}s.disabled` cannot be read, and may name `{name}`");
                    return Err(Diagnostic::new(Code::SwitchedOff, problem));
                }
            }
        }
        Ok(())
    }
}

fn switched_off(kind: Kind, name: &Name, key: &str) -> Diagnostic {
    Diagnostic::new(Code::SwitchedOff, format!("the {kind} `{name}` is switched off by `{key}`"))
}
