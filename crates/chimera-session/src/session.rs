use std::sync::{Arc, PoisonError, RwLock};

use camino::Utf8Path;
use chimera_config::Settings;

use chimera_model::{Agent, Approval, Invocation, Kind, Name, Origin, Reach, Scope};
use chimera_policy::{Call, Decision, Grant, Offer, Policy, Taint, TaintKind, TaintLedger};

use crate::disk::Disk;
use crate::{Error, ErrorKind, Run};

/// One conversation: the host's tools under the owner's settings, and what it has been told.
///
/// A session is live. When its tools or posture change, its running agents follow.
/// Clones are the same session.
#[derive(Clone, Debug)]
pub struct Session(pub(crate) Arc<Shared>);

#[derive(Debug)]
pub(crate) struct Shared {
    state: RwLock<Arc<State>>,
    taint: TaintLedger,
    /// Repository text that has gone into prompts. It becomes taint if trust is withdrawn later.
    repository_text: TaintLedger,
    pub(crate) disk: Disk,
}

/// Replaced whole on each change, so that a run can tell by its address whether it has changed.
#[derive(Debug)]
pub(crate) struct State {
    pub(crate) policy: Policy,
    pub(crate) main: Grant,
    trusts_workspace: bool,
}

impl State {
    fn new(policy: Policy, trusts_workspace: bool) -> Arc<State> {
        Arc::new(State { main: policy.main_grant(), policy, trusts_workspace })
    }

    fn under(policy: Policy, settings: &Settings) -> Arc<State> {
        let policy = policy
            .with_reach(settings.reach())
            .with_approval(settings.approval())
            .with_denylist(settings.deny().to_vec())
            .with_models(settings.models().clone())
            .with_plugin_tools(settings.plugin_tools().clone());
        State::new(policy, settings.trust_workspace())
    }
}

impl Session {
    pub(crate) fn new(project: &Utf8Path, offer: Offer, settings: &Settings) -> Session {
        Session(Arc::new(Shared {
            state: RwLock::new(State::under(Policy::new(offer), settings)),
            taint: TaintLedger::new(),
            repository_text: TaintLedger::new(),
            disk: Disk::new(project),
        }))
    }

    pub(crate) fn state(&self) -> Arc<State> {
        Arc::clone(&self.0.state.read().unwrap_or_else(PoisonError::into_inner))
    }

    fn replace(&self, change: impl FnOnce(&State) -> Arc<State>) {
        let mut state = self.0.state.write().unwrap_or_else(PoisonError::into_inner);
        *state = change(&state);
        if !state.trusts_workspace {
            self.0.taint.restore(self.0.repository_text.save());
        }
    }

    fn change_policy(&self, change: impl FnOnce(Policy) -> Policy) {
        self.replace(|state| State::new(change(state.policy.clone()), state.trusts_workspace));
    }

    /// Replaces the host's tools, as when an MCP server joins or leaves.
    pub fn set_offer(&self, offer: impl Into<Offer>) {
        self.change_policy(|policy| policy.with_offer(offer));
    }

    /// Changes when the owner is asked, as when they turn on Manual mode.
    pub fn set_approval(&self, approval: Approval) {
        self.change_policy(|policy| policy.with_approval(approval));
    }

    /// Changes how far tools may reach.
    pub fn set_reach(&self, reach: Reach) {
        self.change_policy(|policy| policy.with_reach(reach));
    }

    /// Takes the posture, denylist, models and trust from `settings`, such as a newer catalog's.
    pub fn set_settings(&self, settings: &Settings) {
        self.replace(|state| State::under(state.policy.clone(), settings));
    }

    /// The ledger that this session shares with its agents. The host adds its own entries to it.
    pub fn taint(&self) -> &TaintLedger {
        &self.0.taint
    }

    /// Records that text from `origin` goes into a prompt.
    pub(crate) fn expose(&self, kind: TaintKind, origin: &Origin) {
        if origin.scope() == Scope::Project {
            self.expose_repository_text(Taint::new(kind, origin.to_string()));
        }
    }

    pub(crate) fn expose_repository_text(&self, taint: Taint) {
        self.0.repository_text.record(taint.clone());
        if !self.state().trusts_workspace {
            self.0.taint.record(taint);
        }
    }

    /// What the main agent may use now.
    pub fn main_grant(&self) -> Grant {
        self.state().main.clone()
    }

    /// What `agent` would get now. This starts nothing and reads nothing.
    pub fn grant(&self, agent: &Agent) -> Grant {
        let state = self.state();
        state.policy.grant_under(&state.main, agent)
    }

    /// Decides one call of the main agent. This resolves the call's paths on the disk.
    pub fn authorize(&self, call: &Call) -> Decision {
        self.main_grant().authorize(call, self.taint(), &self.0.disk)
    }

    /// Starts `agent` for the model. This blocks on its memory and its preloaded skills.
    pub fn start(&self, agent: &Agent) -> Result<Run, Error> {
        refuse_manual_only(Kind::Agent, agent.name(), agent.invocation())?;
        Ok(self.start_as_owner(agent))
    }

    /// Starts `agent` because the owner asked for it, even if it is manual-only.
    pub fn start_as_owner(&self, agent: &Agent) -> Run {
        Run::new(self.clone(), agent.clone(), None)
    }
}

pub(crate) fn refuse_manual_only(
    kind: Kind,
    name: &Name,
    invocation: Invocation,
) -> Result<(), Error> {
    if invocation == Invocation::ManualOnly {
        return Err(Error::new(
            ErrorKind::Denied,
            format!("the {kind} `{name}` is manual-only, so only the owner can use it"),
        ));
    }
    Ok(())
}
