//! What the command line shows, as owned values that a host can read, keep or serialise.
//!
//! A view serialises to the JSON of the command that it names. Keys and fields are only ever added.
//! Text from files is as it was written, so it is not yet safe for a terminal or a prompt.
//!
//! ```
//! use chimera_session::{Environment, Interop, view};
//!
//! let catalog = Interop::builder(".").environment(Environment::new()).build().scan();
//! let why = view::Why::new("algo-bfs", &catalog);
//! assert_eq!(why.candidates[0].reason, "nothing ranks above it");
//! ```

mod agents;
mod full;
mod problems;
mod resource;
mod section;
mod settings;
mod skills;
mod sources;
mod taint;
mod unapproved;
mod verdict;
mod why;

pub use agents::{AgentDetail, AgentEntry, AgentList, Memory, Model, RemovedTool};
#[cfg(feature = "audit")]
pub use chimera_audit::view::*;
pub use chimera_model::{Cause, Refusal};
pub use full::{FullAgentList, FullSkillList, RefusedEntry};
pub use resource::ResourceFile;
pub use section::PromptSection;
pub use settings::{SettingDetail, SettingEntry, SettingList};
pub use skills::{SkillDetail, SkillEntry, SkillList, SkillMatches, SkillTokens};
pub use sources::{Overview, SourceEntry};
pub use taint::TaintList;
pub use unapproved::UnapprovedEntry;
pub use verdict::Verdict;
pub use why::{CandidateEntry, Why};
