//! The layers at work together: scan, activate a skill, start an agent.
//!
//! Most hosts reach this crate through `chimera-interop`, whose front page
//! shows the whole flow. The default feature `audit` adds the methods of [`Interop`] that check,
//! compare, review and export.
//!
//! ```
//! use chimera_session::{Environment, Interop};
//!
//! // Without `environment`, the process's home and variables are used.
//! let interop = Interop::builder(".").environment(Environment::new()).build();
//! assert!(interop.scan().skill("algo-bfs").is_ok());
//! ```

mod access;
mod activation;
mod active_skill;
#[cfg(feature = "audit")]
mod audit;
mod error;
mod interop;
mod listings;
mod memory;
mod named;
mod paths;
mod resources;
mod run;
mod run_skills;
mod search;
mod session;
mod skills;
pub mod view;

pub use active_skill::ActiveSkill;
pub use camino::{Utf8Path, Utf8PathBuf};
#[cfg(feature = "audit")]
pub use chimera_audit::{CheckOptions, CheckReport, Comparison};
pub use chimera_config::{Actor, Config, Environment, Key, Layer, SettingValue, Settings};
pub use chimera_discovery::{
    Cache, Catalog, FileSystem, LookupError, Outcome, PlaceState, Plan, Root, Sources, Strictness,
};
pub use chimera_model::{
    Agent, Approval, Cause, Definition, Diagnostic, Effort, Form, Handle, Harness, Header, Host,
    Kind, MemoryScope, Name, Reach, Refusal, Resource, Role, Scope, Skill, Source, Tool, ToolList,
};
pub use chimera_policy::{
    Call, Decision, Grant, Offer, Reason, Removal, SkillNarrowing, Taint, TaintKind, TaintLedger,
    ToolKind, Vocabulary,
};
pub use chimera_prompt::{Activation, Arguments, Listing, Section, Snippet};
pub use chimera_search::SearchIndex;
pub use error::Error;
pub use interop::{Interop, InteropBuilder};
pub use memory::{is_memory_path, memory_pathspecs};
pub use run::Run;
pub use search::Matches;
pub use session::Session;
pub use skills::{
    DiscoverOptions, ForeignConfig, discover_all_skills, discover_foreign_skills,
    resolve_foreign_config,
};
