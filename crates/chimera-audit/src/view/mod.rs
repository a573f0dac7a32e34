//! What `check`, `harnesses`, `review` and `agents export` show, as owned values that serialise to their JSON.

mod check;
mod export;
mod harnesses;
mod namesake;
mod review;
mod selection;
mod summary;

pub use check::{Check, Checked};
pub use export::{ExportReport, ExportedAgent, KeptExport, UnexportedAgent};
pub use harnesses::{HarnessEntry, HarnessTable, Sighting};
pub use namesake::Namesake;
pub(crate) use review::Named;
pub use review::{
    ElsewhereEntry, ReviewItem, ReviewReport, ReviewStatus, Revocation, RevokedEntry, RevokedFile,
};
pub(crate) use selection::path_named;
pub use summary::SourceSummary;

pub use crate::compare::{Cut, ListedSkill, RepeatedSkill, SkillListing, Spot, Step};
