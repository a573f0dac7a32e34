use std::sync::{Arc, Mutex, PoisonError};

use chimera_model::{Agent, Definition, Diagnostic};
use chimera_policy::{Call, Decision, Grant, PathResolver, TaintKind};
use chimera_prompt::SystemPrompt;

use crate::session::{Holder, SessionState};
use crate::{Error, Session};

/// An agent bound to a session. Clones are the same run.
#[derive(Clone, Debug)]
pub struct Run(Arc<Started>);

#[derive(Debug)]
struct Started {
    session: Session,
    holder: Holder,
    agent: Agent,
    parent: Option<Run>,
    system_prompt: String,
    notes: Vec<Diagnostic>,
    /// The grant, and the state of the session that it was made from.
    grant: Mutex<(Arc<SessionState>, Grant)>,
}

fn narrow(state: &Arc<SessionState>, parent: Option<&Run>, agent: &Agent) -> Grant {
    let ceiling = parent.map_or_else(|| state.main.clone(), |parent| parent.grant_in(state));
    state.policy.grant_under(&ceiling, agent)
}

impl Session {
    /// Starts `agent` for the model. This blocks on its memory and its preloaded skills.
    ///
    /// It fails if [the model may not have it](Self::require_for_model).
    /// With review required, it also fails if the agent's files are not those that were approved.
    pub fn start(&self, agent: &Agent) -> Result<Run, Error> {
        self.require_for_model(agent)?;
        self.verify(agent)?;
        Ok(self.start_as_owner(agent))
    }

    fn verify(&self, agent: &Agent) -> Result<(), Error> {
        self.0.discovery.verify_agent(agent).map_err(|cause| self.unread(cause))
    }

    /// Starts `agent` because the owner asked for it, even if it is manual-only.
    ///
    /// It gets the text that the scan read. If that needed review and had none, or is switched off
    /// by now, it gets a note instead.
    pub fn start_as_owner(&self, agent: &Agent) -> Run {
        Run::new(self.clone(), agent.clone(), None)
    }
}

impl Run {
    fn new(session: Session, agent: Agent, parent: Option<Run>) -> Run {
        let _span = tracing::debug_span!("start", agent = ?agent.name()).entered();
        let state = session.state();
        let grant = narrow(&state, parent.as_ref(), &agent);
        session.expose(TaintKind::Agent, agent.origin());
        let mut notes = Vec::new();
        let memory = agent
            .memory_dir()
            .and_then(|dir| crate::memory::recall::for_prompt(&session, dir, &mut notes));
        let preloads = session.preload(&agent, &mut notes);
        let mut prompt = SystemPrompt::new(&grant)
            .with_project(session.0.paths.project())
            .with_preloads(&preloads);
        if let Some(memory) = &memory {
            prompt = prompt.with_memory(memory);
        }
        let admitted = session.admit(Definition::Agent(&agent));
        let system_prompt = admitted.map_err(|why| notes.push(why)).map(|()| prompt.render());
        Run(Arc::new(Started {
            session,
            holder: Holder::next(),
            agent,
            parent,
            system_prompt: system_prompt.unwrap_or_default(),
            notes,
            grant: Mutex::new((state, grant)),
        }))
    }

    fn grant_in(&self, state: &Arc<SessionState>) -> Grant {
        let cached = || self.0.grant.lock().unwrap_or_else(PoisonError::into_inner);
        let (made_from, grant) = cached().clone();
        if Arc::ptr_eq(&made_from, state) {
            return grant;
        }
        // This runs the host's filters, so no lock is held.
        let grant = narrow(state, self.0.parent.as_ref(), &self.0.agent);
        let grant = state.under_skills(self.0.holder, grant);
        *cached() = (Arc::clone(state), grant.clone());
        grant
    }

    pub(crate) fn holder(&self) -> Holder {
        self.0.holder
    }

    /// This run, and then each that started the one before.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = &Run> {
        std::iter::successors(Some(self), |run| run.0.parent.as_ref())
    }

    /// The session that it runs in.
    pub fn session(&self) -> &Session {
        &self.0.session
    }

    /// Its definition, which has typed values such as its colour and turn limit.
    pub fn agent(&self) -> &Agent {
        &self.0.agent
    }

    /// Its system prompt, as of its start.
    pub fn system_prompt(&self) -> &str {
        &self.0.system_prompt
    }

    /// Its tools and model as they are now. Ask again each turn: they follow the session.
    pub fn grant(&self) -> Grant {
        self.grant_in(&self.0.session.state())
    }

    /// Its grant's notes, and whatever went wrong with its memory or preloads at the start.
    pub fn notes(&self) -> Vec<Diagnostic> {
        [self.grant().notes(), &self.0.notes].concat()
    }

    /// Decides one of its calls. This resolves the call's paths on the disk.
    pub fn authorize(&self, call: &Call) -> Decision {
        let decision = self.0.session.decide(&self.grant(), call);
        tracing::debug!(agent = ?self.agent().name(), tool = ?call.tool(), decision = decision.as_str());
        decision
    }

    /// Fails if the model may not have `agent`, or this agent's `Agent` tool does not allow it.
    pub fn require_agent(&self, agent: &Agent) -> Result<(), Error> {
        let call = Call::new("Agent").with_agent(agent.name().as_str());
        self.0.session.require(&self.grant(), &call)?;
        self.0.session.require_for_model(agent)
    }

    /// Starts `agent` for this one, with no more than this one has.
    ///
    /// This fails where [`require_agent`](Self::require_agent) does. Asking the
    /// owner, where [`authorize`](Self::authorize) says to, is the host's part.
    pub fn start(&self, agent: &Agent) -> Result<Run, Error> {
        self.require_agent(agent)?;
        self.0.session.verify(agent)?;
        Ok(Run::new(self.0.session.clone(), agent.clone(), Some(self.clone())))
    }
}
