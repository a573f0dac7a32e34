//! Deciding a call that names skills or agents. A grant knows only the names, and not their files.

use chimera_discovery::{Catalog, LookupError};
use chimera_model::{Kind, Skill};
use chimera_policy::{Call, Decision, Reason};

use crate::{Cause, Error, Run, Session};

impl Session {
    /// Like [`authorize`](Self::authorize), and also denies a call that names a skill or an agent
    /// of `catalog` that [the model may not have](Self::require_for_model).
    ///
    /// A name that is not in `catalog` is not denied for that, since it may be the host's own.
    pub fn authorize_in(&self, catalog: &Catalog, call: &Call) -> Decision {
        unless_refused(self.authorize(call), || {
            self.require_named(catalog, call, |skill| self.require_for_model(skill))
        })
    }

    fn require_named(
        &self,
        catalog: &Catalog,
        call: &Call,
        require_skill: impl Fn(&Skill) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for name in call.names(Kind::Skill) {
            if let Some(skill) = unless_unknown(self.find_skill(catalog, name))? {
                require_skill(skill)?;
            }
        }
        for name in call.names(Kind::Agent) {
            if let Some(agent) = unless_unknown(self.find_agent(catalog, name))? {
                self.require_for_model(agent)?;
            }
        }
        Ok(())
    }
}

impl Run {
    /// Decides one of its calls, as [`Session::authorize_in`] does the main agent's.
    pub fn authorize_in(&self, catalog: &Catalog, call: &Call) -> Decision {
        unless_refused(self.authorize(call), || {
            self.session().require_named(catalog, call, |skill| self.require_skill(skill))
        })
    }
}

fn unless_refused(decision: Decision, require: impl FnOnce() -> Result<(), Error>) -> Decision {
    if matches!(decision, Decision::Deny(_)) {
        return decision;
    }
    match require() {
        Ok(()) => decision,
        Err(why) => Decision::Deny(Reason::new(&why.to_string())),
    }
}

fn unless_unknown<T>(found: Result<T, LookupError>) -> Result<Option<T>, LookupError> {
    match found {
        Err(error) if error.cause() == Cause::NotFound => Ok(None),
        found => found.map(Some),
    }
}
