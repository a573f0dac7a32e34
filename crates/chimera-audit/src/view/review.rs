use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_config::{Approved, Label};
use chimera_model::{Ask, Code, Diagnostic, Digest, Kind, Name, Scope, Source};
use serde::Serialize;

/// Files that run together, such as a script and those that it loads.
pub(crate) type Named = Arc<[Utf8PathBuf]>;

/// What third parties ask for, and what the owner has approved: `review`, and `approve`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewReport {
    /// The definitions: changed, then new, then approved, and each by the first kind that it asks for.
    pub items: Vec<ReviewItem>,
    /// What other files ask of other harnesses, earlier kinds first, and the memory of agents.
    pub elsewhere: Vec<ElsewhereEntry>,
    /// The problems of the settings and of the record.
    pub diagnostics: Vec<Diagnostic>,
    /// Where a relative path starts, when it is given as a name.
    #[serde(skip)]
    pub(crate) project: Utf8PathBuf,
    /// Where each name really leads that the review was made for, and that is the path of something.
    #[serde(skip)]
    pub(crate) existing: HashMap<String, Utf8PathBuf>,
}

/// How a definition, or an entry of another file, stands to the record.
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
    /// Its file, or else the plugin whose manifest holds it.
    #[serde(skip)]
    pub(crate) place: Option<Utf8PathBuf>,
    /// The scripts outside it that it runs.
    #[serde(skip)]
    pub(crate) named: Vec<Named>,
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
    /// How it stands to the record. It has changed too if a script that it runs has.
    pub status: ReviewStatus,
    /// The digest of all that its file asks for, unless that cannot be approved.
    pub digest: Option<Digest>,
    /// The file, which is approved as a whole.
    #[serde(skip)]
    pub file: Utf8PathBuf,
    #[serde(skip)]
    pub(crate) label: Arc<Label>,
    /// What approving its file records.
    #[serde(skip)]
    pub(crate) approval: Option<Arc<Approved>>,
    /// The files that it runs or loads, in groups that other entries may share.
    #[serde(skip)]
    pub(crate) named: Vec<Named>,
}

impl ReviewItem {
    /// Whether it is new or changed.
    pub fn is_pending(&self) -> bool {
        self.status != ReviewStatus::Approved
    }
}

impl ElsewhereEntry {
    /// Whether it is new or changed.
    pub fn is_pending(&self) -> bool {
        self.status != ReviewStatus::Approved
    }
}

impl ReviewReport {
    /// Whether everything was seen, and is approved as it is, by a record that can be read.
    pub fn passes(&self) -> bool {
        !self.items.iter().any(ReviewItem::is_pending)
            && !self.elsewhere.iter().any(ElsewhereEntry::is_pending)
            && !self.diagnostics.iter().any(|problem| {
                matches!(problem.code(), Code::ApprovalsUnreadable | Code::ScanLimit)
            })
    }

    /// Shows each credential in the report whole, not only its start. An approval never stores them.
    pub fn show_secrets(&mut self) {
        let items =
            self.items.iter_mut().flat_map(|item| item.asks.iter_mut().chain(&mut item.new_asks));
        items
            .chain(self.elsewhere.iter_mut().map(|entry| &mut entry.ask))
            .for_each(Ask::show_secrets);
    }

    /// Adds what `other` has of files that this lacks.
    pub(crate) fn merge(&mut self, mut other: ReviewReport) {
        let items = self.items.iter().filter_map(|item| item.place.as_ref());
        let known: HashSet<_> =
            items.chain(self.elsewhere.iter().map(|entry| &entry.file)).collect();
        other.items.retain(|item| item.place.as_ref().is_some_and(|path| !known.contains(path)));
        other.elsewhere.retain(|entry| !known.contains(&entry.file));
        other.diagnostics.retain(|problem| !self.diagnostics.contains(problem));
        self.items.append(&mut other.items);
        self.elsewhere.append(&mut other.elsewhere);
        self.diagnostics.append(&mut other.diagnostics);
    }
}

/// The approvals that were taken back: `revoke`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Revocation {
    /// Each definition's approval that was taken back.
    pub revoked: Vec<RevokedEntry>,
    /// The same for other files.
    pub elsewhere: Vec<RevokedFile>,
    /// Where other projects keep approvals under those names, which no longer hold here.
    pub kept: Vec<Utf8PathBuf>,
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
    /// Where its file was when it was approved.
    pub path: Option<Utf8PathBuf>,
    /// The digest that was approved.
    pub digest: Digest,
}

/// An approval of a file that is no definition, which was taken back.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RevokedFile {
    /// The label of its source.
    pub source: String,
    /// Where it was when it was approved.
    pub path: Option<Utf8PathBuf>,
    /// The digest that was approved.
    pub digest: Digest,
}
