//! The record of approvals, kept from one scan to the next.

use std::sync::{Arc, Mutex, PoisonError};

use camino::Utf8Path;
use chimera_config::ApprovedSet;
use chimera_fs::{FileSystem, Metadata};
use chimera_model::Diagnostic;

/// One file as it was last read. Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct KnownApprovals(Arc<Mutex<Option<Reading>>>);

type Reading = (Metadata, Arc<ApprovedSet>);

impl KnownApprovals {
    /// What the file at `path` holds now. It is parsed again only if it has changed.
    pub(crate) fn read(
        &self,
        fs: &dyn FileSystem,
        path: &Utf8Path,
    ) -> Result<Arc<ApprovedSet>, Diagnostic> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = fs.follow(path).ok();
        if let (Some(now), Some((before, approvals))) = (now, &*known)
            && now.is_unchanged_since(before)
        {
            return Ok(Arc::clone(approvals));
        }
        let approvals = Arc::new(ApprovedSet::read(fs, path)?);
        *known = now.map(|now| (now, Arc::clone(&approvals)));
        Ok(approvals)
    }
}
