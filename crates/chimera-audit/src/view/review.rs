use camino::Utf8PathBuf;
use chimera_config::Approved;
use chimera_model::{Ask, Code, Diagnostic, Digest, Kind, Name, Scope, Source};
use serde::Serialize;

/// What third parties ask for, and what the owner has approved: `review`, and `approve`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewReport {
    /// The definitions: changed, then new, then approved, and each by the first kind that it asks for.
    pub items: Vec<ReviewItem>,
    /// What other files ask of other harnesses. None of it is acted on here, or can be approved.
    pub elsewhere: Vec<ElsewhereEntry>,
    /// The problems of the settings and of the record.
    pub diagnostics: Vec<Diagnostic>,
    /// Where a relative path starts, when it is given as a name.
    #[serde(skip)]
    pub(crate) project: Utf8PathBuf,
}

/// How a definition stands to the record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReviewStatus {
    /// It was approved with other content.
    Changed,
    /// It has not been approved.
    New,
    /// It is approved as it is.
    Approved,
}

/// A definition of a repository, a plugin or a foreign folder.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewItem {
    /// Whether it is a skill or an agent.
    pub kind: Kind,
    /// Its name.
    pub name: Name,
    /// Whose it is.
    pub scope: Scope,
    /// Where it was found.
    pub source: Source,
    /// Its file, unless it has none.
    pub path: Option<Utf8PathBuf>,
    /// How it stands to the record.
    pub status: ReviewStatus,
    /// The digest of all its files, unless there is a `problem`.
    pub digest: Option<Digest>,
    /// Why it cannot be approved.
    pub problem: Option<Diagnostic>,
    /// All that it asks for, of any harness.
    pub asks: Vec<Ask>,
    /// If it is changed, each file that was `added`, `changed` or `removed`, after that word.
    pub changes: Vec<String>,
    /// If it is changed, those of its `asks` that it did not have when it was approved.
    pub new_asks: Vec<Ask>,
    /// What approving it records.
    #[serde(skip)]
    pub(crate) approval: Option<Approved>,
    /// The entries of the record that are about it, oldest first.
    #[serde(skip)]
    pub(crate) history: Vec<Approved>,
}

/// Something that a file which is no definition asks for.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ElsewhereEntry {
    /// What it asks for.
    #[serde(flatten)]
    pub ask: Ask,
    /// Its plugin or its path in the repository; or else `templates` or `unread`.
    pub source: Source,
}

impl ReviewItem {
    /// Whether it is new or changed.
    pub fn is_pending(&self) -> bool {
        self.status != ReviewStatus::Approved
    }
}

impl ReviewReport {
    /// Whether every definition was seen, and is approved as it is, by a record that can be read.
    pub fn passes(&self) -> bool {
        !self.items.iter().any(ReviewItem::is_pending)
            && !self.diagnostics.iter().any(|problem| {
                matches!(problem.code(), Code::ApprovalsUnreadable | Code::ScanLimit)
            })
    }
}

/// The approvals that were taken back: `revoke`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Revocation {
    /// Each entry that was removed from the record.
    pub revoked: Vec<RevokedEntry>,
    /// The problems of the settings.
    pub diagnostics: Vec<Diagnostic>,
}

/// An approval that was taken back.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RevokedEntry {
    /// Whether it was of a skill or an agent.
    pub kind: Kind,
    /// Its name.
    pub name: Name,
    /// The label of its source.
    pub source: String,
    /// The digest that was approved.
    pub digest: Digest,
}
