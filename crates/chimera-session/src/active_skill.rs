//! Keeping a skill's restrictions in force while it is active.

use std::sync::Arc;

use chimera_model::Skill;
use chimera_policy::SkillNarrowing;

use crate::run::Run;
use crate::session::{Holder, Narrower, Session};

/// Keeps an agent narrowed by a skill, until it is dropped.
#[derive(Debug)]
#[must_use = "the skill stops narrowing when this is dropped"]
pub struct ActiveSkill {
    session: Session,
    narrower: Arc<Narrower>,
}

impl ActiveSkill {
    fn new(session: &Session, holder: Holder, skill: &Skill, how: SkillNarrowing) -> ActiveSkill {
        let narrower = Arc::new(Narrower { holder, skill: skill.clone(), how });
        session.change(|state| state.narrowers.push(Arc::clone(&narrower)));
        ActiveSkill { session: session.clone(), narrower }
    }
}

impl Drop for ActiveSkill {
    fn drop(&mut self) {
        self.session
            .change(|state| state.narrowers.retain(|active| !Arc::ptr_eq(active, &self.narrower)));
    }
}

impl Session {
    /// Narrows the main agent, and so each agent that it starts, while `skill` is active.
    ///
    /// Activating a skill does not do this by itself. Pass the activation's own skill, which is
    /// the file as it was read, and keep the result for as long as the skill is in use.
    pub fn narrow_by(&self, skill: &Skill, how: SkillNarrowing) -> ActiveSkill {
        ActiveSkill::new(self, Holder::MAIN, skill, how)
    }
}

impl Run {
    /// Narrows this agent and those that it starts, as [`Session::narrow_by`] does the main one.
    pub fn narrow_by(&self, skill: &Skill, how: SkillNarrowing) -> ActiveSkill {
        ActiveSkill::new(self.session(), self.holder(), skill, how)
    }
}
