//! The whole record, and whether it approves something.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{Decoded, FileSystem};
use chimera_model::{Code, Diagnostic, Digest, Host};

use super::entry::{Approved, Label, Revoked, Subject};
use super::format::{self, Contents};
use crate::write::LOCK_FILE;
use crate::{Environment, toml_file};

const FILE: &str = "approved.toml";

/// All that the owner has approved. The default approves nothing.
///
/// One label can have many approvals, since many repositories have a `.claude/agents/reviewer.md`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ApprovedSet {
    entries: Vec<Approved>,
    /// The positions of the entries, sorted by [`Content`].
    by_content: Vec<usize>,
    /// The positions of those of files, sorted by path and label.
    files_by_path: Vec<usize>,
    /// Sorted.
    revoked: Vec<Revoked>,
}

type Content<'a> = (Digest, &'a Label, Option<&'a Utf8Path>);

fn content(entry: &Approved) -> Content<'_> {
    (entry.fingerprint.digest(), &entry.label, entry.path.as_deref())
}

fn place(entry: &Approved) -> (Option<&Utf8Path>, &Label) {
    (entry.path.as_deref(), &entry.label)
}

impl ApprovedSet {
    /// The names of the files that approving writes: the record, and the lock beside it.
    pub const FILES: [&'static str; 2] = [FILE, LOCK_FILE];

    /// Where the record is, or would be: beside `config.toml`.
    pub fn path(host: &Host, environment: &Environment) -> Option<Utf8PathBuf> {
        Some(environment.host_dir(host)?.join(FILE))
    }

    /// Reads the record, which is empty if there is no such file. This blocks on the disk.
    pub fn read(fs: &dyn FileSystem, path: &Utf8Path) -> Result<ApprovedSet, Diagnostic> {
        if fs.is_missing(path) {
            return Ok(ApprovedSet::default());
        }
        let unreadable = |problem: &str| {
            let problem = format!("{problem}, so nothing is approved");
            Diagnostic::new(Code::ApprovalsUnreadable, problem).with_path(path)
        };
        let relabel = |cause: Diagnostic| match cause.location() {
            Some(at) => unreadable(cause.problem()).with_location(at.clone()),
            None => unreadable(cause.problem()),
        };
        let bytes = toml_file::read(fs, path).map_err(relabel)?;
        let document = toml_file::document(&Decoded::new(&bytes), path).map_err(relabel)?;
        format::read(&document).map(ApprovedSet::new).map_err(|flaw| {
            unreadable(flaw.problem()).with_remedy(flaw.remedy().unwrap_or_default())
        })
    }

    fn new(Contents { entries, mut revoked }: Contents) -> ApprovedSet {
        let mut by_content = Vec::from_iter(0..entries.len());
        by_content.sort_unstable_by_key(|&at| content(&entries[at]));
        revoked.sort_unstable();
        let mut files_by_path = Vec::from_iter(
            (0..entries.len()).filter(|&at| entries[at].label.subject == Subject::File),
        );
        files_by_path.sort_unstable_by_key(|&at| place(&entries[at]));
        ApprovedSet { entries, by_content, files_by_path, revoked }
    }

    /// Each approval, oldest first.
    pub fn entries(&self) -> &[Approved] {
        &self.entries
    }

    /// Whether the content with `digest` is approved under `label`, where it lies at `path`.
    pub fn approves(&self, label: &Label, digest: Digest, path: Option<&Utf8Path>) -> bool {
        // Many projects have the same few settings, so another's approval must not hide a change in this one's.
        if let Ok(at) =
            self.files_by_path.binary_search_by_key(&(path, label), |&at| place(&self.entries[at]))
        {
            return self.entries[self.files_by_path[at]].fingerprint.digest() == digest;
        }
        let project = path.and_then(|path| self.revoked_around(label, path));
        let at = self
            .by_content
            .partition_point(|&at| content(&self.entries[at]) < (digest, label, project));
        // Paths sort by their parts, so those inside the project come right after the project's own.
        self.by_content.get(at).map(|&at| content(&self.entries[at])).is_some_and(|found| {
            let is_inside = |project| found.2.is_some_and(|path| path.starts_with(project));
            (found.0, found.1) == (digest, label) && project.is_none_or(is_inside)
        })
    }

    /// Whether [it approves](Self::approves) what `wanted` would.
    pub fn has(&self, wanted: &Approved) -> bool {
        self.approves(&wanted.label, wanted.fingerprint.digest(), wanted.path.as_deref())
    }

    /// The nearest project around `path` in which `label` has been revoked.
    fn revoked_around<'p>(&self, label: &Label, path: &'p Utf8Path) -> Option<&'p Utf8Path> {
        if self.revoked.is_empty() {
            return None;
        }
        path.ancestors().find(|&dir| {
            let order = |other: &Revoked| (&other.label, &*other.project).cmp(&(label, dir));
            self.revoked.binary_search_by(order).is_ok()
        })
    }
}
