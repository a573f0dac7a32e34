//! Memory that lies in a repository is a third party's text until the owner approves it.

use std::io;

use camino::Utf8Path;
use chimera_config::{Actor, Approved};
use chimera_discovery::steps;
use chimera_fs::{Disk, FileKind, FileSystem, is_clutter, list};
use chimera_model::limits::REVIEW_BYTES;
use chimera_model::{Code, Diagnostic, MemoryDir, MemoryScope, Refusal, Review};

use super::store::{MemoryFile, Missing};
use crate::Session;

/// How far below a memory directory its files are looked at. A review looks further.
const DEPTH: usize = 12;

/// The approvals of one memory directory.
pub(super) struct Approvals<'a> {
    pub(super) session: &'a Session,
    pub(super) dir: &'a MemoryDir,
}

impl Approvals<'_> {
    /// Where the work is done in the home, a project's memory is the owner's own.
    fn are_kept(&self) -> bool {
        self.dir.scope() != MemoryScope::User && !self.session.is_in_home(&self.dir.path())
    }

    pub(super) fn are_required(&self) -> bool {
        self.are_kept() && self.session.state().settings.review() == Review::Required
    }

    fn of(&self, file: &Utf8Path, bytes: &[u8]) -> Approved {
        Approved::of_memory(self.dir.base(), &self.dir.relative().join(file), bytes)
    }

    fn have(&self, file: &Utf8Path, bytes: &[u8]) -> bool {
        steps::approvals(&self.session.0.discovery)
            .is_ok_and(|record| record.has(&self.of(file, bytes)))
    }

    /// Fails if `bytes`, which are those of `file`, need an approval that they lack.
    pub(super) fn require(&self, file: &Utf8Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        if self.are_required() && !self.have(file, bytes) { Err(self.withheld()) } else { Ok(()) }
    }

    /// The same for every file of the directory, any of which the host's own tools may read.
    pub(super) fn require_all(&self) -> Result<(), Diagnostic> {
        let disk: &dyn FileSystem = &Disk;
        if !self.are_required() || disk.is_missing(&self.dir.path()) {
            return Ok(());
        }
        let record = steps::approvals(&self.session.0.discovery).unwrap_or_default();
        let is_approved = |file: &Utf8Path| -> io::Result<bool> {
            let bytes = MemoryFile::open(self.dir, file, Missing::Fail)?.read(REVIEW_BYTES + 1)?;
            Ok(record.has(&self.of(file, &bytes)))
        };
        let tree = list(disk, &self.dir.path(), DEPTH, |_, name, _| !is_clutter(name));
        let mut files = tree.entries.iter().filter(|(_, kind)| *kind == FileKind::File);
        let are_approved = files.all(|(file, _)| is_approved(file).unwrap_or(false));
        if are_approved && tree.diagnostics.is_empty() { Ok(()) } else { Err(self.withheld()) }
    }

    /// A model may read this, and a new file's name is unreviewed too, so it names only the directory.
    fn withheld(&self) -> Diagnostic {
        let problem = format!(
            "memory is off: the notes in {} are new, or have changed since they were approved",
            self.dir.path()
        );
        Diagnostic::new(Code::Unapproved, problem)
    }

    /// Approves what a run has itself written over `old`, if that was approved or was not there.
    ///
    /// With review off, nothing is recorded for notes that the owner has never approved.
    pub(super) fn carry_forward(
        &self,
        file: &Utf8Path,
        old: Option<&[u8]>,
        new: &[u8],
    ) -> Result<(), Refusal> {
        let is_due = old.map_or(self.are_required(), |old| self.are_kept() && self.have(file, old));
        if is_due {
            self.session.0.config.approve(Actor::Owner, &[self.of(file, new)])
        } else {
            Ok(())
        }
    }
}
