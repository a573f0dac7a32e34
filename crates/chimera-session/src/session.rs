use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Config, Settings};
use chimera_discovery::{Catalog, Discovery};
use chimera_model::{Agent, Approval, Effort, Origin, Reach, Scope, Skill, Tool};
use chimera_policy::{
    Call, Decision, Grant, Offer, Policy, Reason, Removal, SkillNarrowing, Taint, TaintKind,
    TaintLedger,
};

use crate::paths::ProjectPaths;
use crate::{Cause, Error};

/// One conversation: the host's tools under the owner's settings, and what it has been told.
///
/// A session is live. When its tools or posture change, its running agents follow.
/// Clones are the same session.
#[derive(Clone, Debug)]
pub struct Session(pub(crate) Arc<Inner>);

#[derive(Debug)]
pub(crate) struct Inner {
    state: RwLock<Arc<SessionState>>,
    /// Held while the next state is made, so that no change is lost.
    changing: Mutex<()>,
    taint: TaintLedger,
    workspace: Option<Workspace>,
    pub(crate) variables: Mutex<HostValues>,
    pub(crate) paths: ProjectPaths,
    pub(crate) discovery: Discovery,
    pub(crate) config: Config,
    /// Present if its activations share one scan. A live session scans anew for each that needs one.
    pub(crate) shared_scan: Option<Arc<OnceLock<Catalog>>>,
}

/// The values that the host gives to variables in a skill's text.
#[derive(Clone, Debug, Default)]
pub(crate) struct HostValues {
    pub(crate) session_id: Option<String>,
    pub(crate) effort: Option<Effort>,
}

/// The files that whoever commits to the repository can write. Links are resolved.
#[derive(Clone, Debug)]
struct Workspace {
    root: Utf8PathBuf,
    main_checkout: Option<Utf8PathBuf>,
    /// The owner's home, if the work is done at or above it.
    except: Option<Utf8PathBuf>,
}

impl Workspace {
    fn of(discovery: &Discovery, home: Option<&Utf8Path>) -> Option<Workspace> {
        let root = discovery.project_root()?;
        let home = home.and_then(|home| discovery.file_system().resolve(home).ok());
        Some(Workspace {
            except: home.filter(|home| home.starts_with(&root)),
            root,
            main_checkout: discovery.main_checkout(),
        })
    }

    fn holds(&self, path: &Utf8Path) -> bool {
        self.main_checkout.iter().chain([&self.root]).any(|root| path.starts_with(root))
            && !self.except.iter().any(|home| path.starts_with(home))
    }
}

/// Replaced whole on each change, so that a run can tell by its address whether it has changed.
#[derive(Clone, Debug)]
pub(crate) struct SessionState {
    pub(crate) settings: Arc<Settings>,
    pub(crate) policy: Policy,
    pub(crate) narrowers: Vec<Arc<Narrower>>,
    /// The main agent's grant, which follows from the policy and the narrowers.
    pub(crate) main: Grant,
}

/// An active skill, and the agent that it narrows.
#[derive(Debug)]
pub(crate) struct Narrower {
    pub(crate) holder: Holder,
    pub(crate) skill: Skill,
    pub(crate) how: SkillNarrowing,
}

/// The main agent, or one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Holder(u64);

impl Holder {
    pub(crate) const MAIN: Holder = Holder(0);

    pub(crate) fn next() -> Holder {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Holder(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl SessionState {
    /// What the skills that are active for `holder` leave of its `grant`.
    pub(crate) fn under_skills(&self, holder: Holder, mut grant: Grant) -> Grant {
        for narrower in self.narrowers.iter().filter(|narrower| narrower.holder == holder) {
            grant = self.policy.narrow_by(&grant, &narrower.skill, narrower.how);
        }
        grant
    }
}

fn under_settings(policy: Policy, settings: &Settings) -> Policy {
    policy
        .with_allowlist(settings.allow().map(<[_]>::to_vec))
        .with_denylist(settings.deny().to_vec())
        .with_models(settings.models().clone())
        .with_plugin_tools(settings.plugin_tools().clone())
}

impl Session {
    pub(crate) fn new(discovery: &Discovery, config: &Config, offer: Offer) -> Session {
        let (home, settings) = (config.environment().home(), &config.load());
        let taint = TaintLedger::new();
        taint.set_trust_workspace(settings.trust_workspace());
        let policy =
            Policy::new(offer).with_reach(settings.reach()).with_approval(settings.approval());
        let policy = under_settings(policy, settings);
        let settings = Arc::new(settings.clone());
        let state =
            SessionState { settings, main: policy.main_grant(), policy, narrowers: Vec::new() };
        Session(Arc::new(Inner {
            state: RwLock::new(Arc::new(state)),
            changing: Mutex::default(),
            taint,
            workspace: Workspace::of(discovery, home),
            variables: Mutex::default(),
            paths: ProjectPaths::new(
                Arc::clone(discovery.file_system()),
                discovery.project(),
                home,
            ),
            discovery: discovery.clone(),
            config: config.clone(),
            shared_scan: None,
        }))
    }

    /// A copy of this session as it is now, with an empty ledger, for one of many that share `scan`.
    pub(crate) fn apart(&self, scan: &Arc<OnceLock<Catalog>>) -> Session {
        let (state, taint) = (self.state(), TaintLedger::new());
        taint.set_trust_workspace(state.settings.trust_workspace());
        Session(Arc::new(Inner {
            state: RwLock::new(state),
            changing: Mutex::default(),
            taint,
            workspace: self.0.workspace.clone(),
            variables: Mutex::new(self.variables().clone()),
            paths: self.0.paths.clone(),
            discovery: self.0.discovery.clone(),
            config: self.0.config.clone(),
            shared_scan: Some(Arc::clone(scan)),
        }))
    }

    pub(crate) fn state(&self) -> Arc<SessionState> {
        Arc::clone(&self.0.state.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn change(&self, edit: impl FnOnce(&mut SessionState)) {
        let _turn = self.0.changing.lock().unwrap_or_else(PoisonError::into_inner);
        // This runs the host's filters, which may read the session, so the state is not locked yet.
        let mut state = SessionState::clone(&self.state());
        edit(&mut state);
        state.main = state.under_skills(Holder::MAIN, state.policy.main_grant());
        *self.0.state.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(state);
    }

    fn change_policy(&self, edit: impl FnOnce(Policy) -> Policy) {
        self.change(|state| state.policy = edit(state.policy.clone()));
    }

    /// Replaces the host's tools, as when an MCP server joins or leaves. Governance applies to them too.
    pub fn set_tools(&self, tools: impl IntoIterator<Item = Tool>) {
        self.change_policy(|policy| policy.with_tools(tools));
    }

    /// Changes when the owner is asked, as when they turn on Manual mode.
    pub fn set_approval(&self, approval: Approval) {
        self.change_policy(|policy| policy.with_approval(approval));
    }

    /// Changes how far tools may reach.
    pub fn set_reach(&self, reach: Reach) {
        self.change_policy(|policy| policy.with_reach(reach));
    }

    /// Follows `settings`, such as a newer catalog's.
    ///
    /// What they switch off is refused from now on, even if it comes from an older catalog.
    /// A reach or approval that was set on the session stands until that setting itself changes.
    pub fn set_settings(&self, settings: &Settings) {
        self.change(|state| {
            self.0.taint.set_trust_workspace(settings.trust_workspace());
            let mut policy = under_settings(state.policy.clone(), settings);
            if settings.reach() != state.settings.reach() {
                policy = policy.with_reach(settings.reach());
            }
            if settings.approval() != state.settings.approval() {
                policy = policy.with_approval(settings.approval());
            }
            (state.policy, state.settings) = (policy, Arc::new(settings.clone()));
        });
    }

    /// The ledger that this session shares with its agents. The host adds its own entries to it.
    pub fn taint(&self) -> &TaintLedger {
        &self.0.taint
    }

    /// Records that text from `origin` goes into a prompt, if it is the repository's.
    ///
    /// So is that of a plugin that is installed inside the repository.
    pub(crate) fn expose(&self, kind: TaintKind, origin: &Origin) {
        let plugins_file = origin.plugin().map(|plugin| origin.real_path().unwrap_or(plugin.dir()));
        let is_in_workspace =
            |file| self.0.workspace.as_ref().is_some_and(|workspace| workspace.holds(file));
        if origin.scope() == Scope::Project || plugins_file.is_some_and(is_in_workspace) {
            let path = origin.path().map_or_else(|| origin.to_string(), ToString::to_string);
            self.expose_repository_text(Taint::new(kind, path));
        }
    }

    /// Whether `path` is in the owner's home, and the work is done at or above that.
    pub(crate) fn is_in_home(&self, path: &Utf8Path) -> bool {
        let home = self.0.workspace.as_ref().and_then(|workspace| workspace.except.as_ref());
        home.is_some_and(|home| path.starts_with(home))
    }

    pub(crate) fn expose_repository_text(&self, taint: Taint) {
        self.0.taint.record_repository_text(taint);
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
    ///
    /// A call has only the names of its skills and agents. To deny one that is manual-only too, use
    /// [`authorize_in`](Self::authorize_in), which looks the names up.
    pub fn authorize(&self, call: &Call) -> Decision {
        self.decide(&self.main_grant(), call)
    }

    /// Decides a call of the agent that holds `grant`.
    pub(crate) fn decide(&self, grant: &Grant, call: &Call) -> Decision {
        let agent_is_on = grant.agent().map_or(Ok(()), |agent| self.require_on(agent.into()));
        let why = match agent_is_on.and_then(|()| self.require_names_enabled(call)) {
            Err(off) => off.message(),
            Ok(()) => match grant.authorize(call, self.taint(), &self.0.paths) {
                Decision::Deny(why) => why.to_string(),
                allowed => return allowed,
            },
        };
        // A model reads this, and it may quote a file's scope.
        Decision::Deny(Reason::new(&chimera_prompt::defused(&why)))
    }

    /// Fails if `grant` denies `call`.
    pub(crate) fn require(&self, grant: &Grant, call: &Call) -> Result<(), Error> {
        refuse_if_denied(self.decide(grant, call))
    }

    /// Fails if a rule denies the main agent `call`. A host need not offer a tool to do what it does.
    pub(crate) fn require_of_main(&self, call: &Call) -> Result<(), Error> {
        let grant = self.main_grant();
        match grant.why_not(call.tool()) {
            Some(Removal::NotOffered) => Ok(()),
            _ => refuse_if_denied(grant.authorize(call, self.taint(), &self.0.paths)),
        }
    }
}

fn refuse_if_denied(decision: Decision) -> Result<(), Error> {
    match decision {
        Decision::Deny(why) => Err(Error::new(Cause::Denied, why.as_str())),
        Decision::Allow | Decision::Ask(_) => Ok(()),
    }
}
