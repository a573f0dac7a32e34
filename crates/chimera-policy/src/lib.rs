//! Narrows an agent to its session, and decides each tool call.
//!
//! ```text
//! session = offered − governance − reach − denylist
//! grant   = session ∩ tools − disallowedTools − (all but read-only, in plan mode)
//! ```
//!
//! Only a [`Policy`] can make a [`Grant`], and nothing in an agent's file can add
//! to one. This crate never touches the disk: its caller resolves paths.
//!
//! ```
//! use chimera_policy::{Agent, Origin, Policy, Reach, Removal, Scope, Source, ToolRule, Vocabulary};
//!
//! let offered = Vocabulary::Claude.tools(["Read", "Edit", "Bash"]);
//! let policy = Policy::new(offered).with_reach(Reach::Workspace);
//!
//! let origin = Origin::new(Scope::Project, Source::native("mine"));
//! let agent = Agent::new("reviewer", "Reviews code", "Be brief.", origin)
//!     .with_tools(ToolRule::parse_list("Read, Bash, WebFetch")?);
//!
//! let grant = policy.grant(&agent);
//! assert_eq!(grant.labels(), ["Read"]);
//! assert_eq!(grant.why_not("Bash"), Some(Removal::Reach));
//! # Ok::<(), chimera_policy::InvalidToolList>(())
//! ```

mod active_skill;
mod authorize;
mod call;
mod command;
mod denial;
mod exceptions;
mod grant;
mod lint;
mod lists;
mod matching;
mod model;
mod narrow;
mod notes;
mod offer;
mod policy;
mod scope;
mod taint;

pub use active_skill::SkillNarrowing;
pub use call::{Call, Decision, PathResolver, Reason};
pub use camino::{Utf8Path, Utf8PathBuf};
pub use chimera_model::{
    Agent, Approval, Diagnostic, Effort, InvalidToolList, Kind, MemoryDir, Models, Name, Origin,
    Reach, Role, Scope, Skill, Source, Tool, ToolKind, ToolRule, Vocabulary,
};
pub use grant::{Grant, Removal};
pub use lint::lint_rule;
pub use model::ModelChoice;
pub use offer::Offer;
pub use policy::Policy;
pub use taint::{SavedLedger, Taint, TaintKind, TaintLedger};
