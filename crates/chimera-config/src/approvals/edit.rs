//! Approving and revoking.

use std::collections::{BTreeSet, HashSet};

use chimera_model::Cause;

use super::entry::{Approved, Revoked};
use super::format::{self, Change};
use super::set::ApprovedSet;
use crate::write::{edit_file, refusal};
use crate::{Actor, Config, Refusal};

/// The record is written as `config.toml` is, and one that cannot be read is never overwritten.
impl Config {
    /// Records approvals, each in place of an earlier one of the same file. Only the owner may.
    pub fn approve(&self, actor: Actor, approved: &[Approved]) -> Result<(), Refusal> {
        if actor != Actor::Owner {
            let message = "approving is owner-only: a bridge may only revoke";
            return Err(refusal(Cause::OwnerOnly, message));
        }
        let places: HashSet<_> = approved.iter().map(|new| (&new.label, &new.path)).collect();
        let is_replaced = |old: &Approved| places.contains(&(&old.label, &old.path));
        self.edit_approvals(is_replaced, approved, &[]).map(drop)
    }

    /// Removes the approvals that `which` picks, and gives them. A bridge may do this too.
    ///
    /// Those that stay no longer hold in the projects of `revoked`.
    pub fn revoke(
        &self,
        which: impl Fn(&Approved) -> bool,
        revoked: &[Revoked],
    ) -> Result<Vec<Approved>, Refusal> {
        self.edit_approvals(which, &[], revoked)
    }

    fn edit_approvals(
        &self,
        is_removed: impl Fn(&Approved) -> bool,
        added: &[Approved],
        revoked: &[Revoked],
    ) -> Result<Vec<Approved>, Refusal> {
        let path = ApprovedSet::path(self.host(), self.environment()).ok_or_else(|| {
            let message = "there is no record of approvals to change: no usable home is known";
            refusal(Cause::File, message)
        })?;
        edit_file(&path, "approve fewer, or revoke some", |document| {
            let contents = format::read(document).map_err(|flaw| {
                refusal(Cause::File, format!("{path} was not changed: {}", flaw.message()))
            })?;
            let stays = Vec::from_iter(contents.entries.iter().map(|entry| !is_removed(entry)));
            let entries = contents.entries.into_iter().zip(&stays);
            let removed = Vec::from_iter(entries.filter(|(_, stays)| !**stays).map(|(old, _)| old));
            let known = BTreeSet::from_iter(contents.revoked);
            let revoked = Vec::from_iter(revoked.iter().filter(|new| !known.contains(new)));
            if !(removed.is_empty() && added.is_empty() && revoked.is_empty()) {
                format::write(document, Change { stays, added, revoked });
            }
            Ok(removed)
        })
    }
}
