//! The changes that an export would make, and making them.

use std::io;
use std::time::Instant;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Actor;
use chimera_fs::parallel;
use chimera_model::{Cause, Name, Refusal};
use foldhash::HashSet;

use super::write::Writer;
use crate::view::{ExportReport, UnexportedAgent};

/// An export that has read all that it needs, and has changed nothing yet.
#[derive(Debug)]
#[must_use]
pub struct ExportPlan {
    pub(super) report: ExportReport,
    pub(super) folders: Vec<FolderChanges>,
}

/// What is to change in the folder at `real`.
#[derive(Debug)]
pub(super) struct FolderChanges {
    pub(super) real: Utf8PathBuf,
    pub(super) removals: Vec<Change>,
    pub(super) writes: Vec<(Change, String)>,
}

/// One agent's file.
#[derive(Debug)]
pub(super) struct Change {
    pub(super) name: Name,
    /// As the report has it.
    pub(super) path: Utf8PathBuf,
    pub(super) real: Utf8PathBuf,
}

impl ExportPlan {
    /// What [`apply`](Self::apply) will do, if the disk lets it.
    pub fn report(&self) -> &ExportReport {
        &self.report
    }

    /// Writes and removes the files, on the real disk. Only the owner may.
    ///
    /// If a file cannot be changed, or was edited after the plan was made, its agent is in the report's
    /// `refused`, and the other agents are still exported.
    pub fn apply(self, actor: Actor) -> Result<ExportReport, Refusal> {
        if actor != Actor::Owner {
            return Err(Refusal::new(Cause::OwnerOnly, "exporting agents is owner-only"));
        }
        let ExportPlan { mut report, folders } = self;
        let mut failed = HashSet::default();
        for (change, reason) in folders.iter().flat_map(FolderChanges::apply) {
            failed.insert(&change.path);
            report.refused.push(UnexportedAgent::new(&change.name, reason));
        }
        report.exported.retain(|agent| !failed.contains(&agent.path));
        report.removed.retain(|path| !failed.contains(path));
        Ok(report)
    }
}

impl FolderChanges {
    /// Gives each change that failed, and why.
    fn apply(&self) -> Vec<(&Change, String)> {
        let all = self.removals.iter().chain(self.writes.iter().map(|(change, _)| change));
        if all.clone().next().is_none() {
            return Vec::new();
        }
        let writer = match Writer::open(&self.real) {
            Ok(writer) => writer,
            Err(error) => {
                return all.map(|change| (change, self.explain(&self.real, &error))).collect();
            }
        };
        // Removals come first, since a new name may differ from an old one only in its case.
        let mut results = parallel::map(&self.removals, |change| writer.remove(&change.real));
        let start = Instant::now();
        results.extend(parallel::map(&self.writes, |(change, text)| {
            chimera_fs::when_free_since(start, || writer.write(&change.real, text))
        }));
        let failures =
            all.zip(results).filter_map(|(change, result)| Some((change, result.err()?)));
        failures.map(|(change, error)| (change, self.explain(&change.path, &error))).collect()
    }

    /// A fault of the whole folder is worded alike for each of its agents, so that it is shown once.
    fn explain(&self, path: &Utf8Path, error: &io::Error) -> String {
        match error.kind() {
            kind @ (io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem) => {
                format!("{} cannot be written: {kind}; check that you may write there", self.real)
            }
            io::ErrorKind::Other => format!("{path} was not changed: {error}"),
            kind => format!("{path} was not changed: {kind}"),
        }
    }
}
