//! From a grant and a call to a decision.

use std::fmt::Display;

use camino::Utf8Path;
use chimera_model::{Approval, MemoryDir};

use crate::grant::{Grant, Holding, Permit, Removal};
use crate::matching::current;
use crate::scope::path::leads_only_to;
use crate::scope::{Limit, each};
use crate::{Call, Decision, PathResolver, Reason, TaintLedger};

impl Grant {
    /// Decides one call.
    ///
    /// It is denied if it falls outside the grant, a scope or the memory fence, or if an
    /// exception may cover it. If not, a tool that is not read-only needs approval in Manual
    /// mode, and under [`Approval::Suspicious`] once `taint` has an entry.
    pub fn authorize(
        &self,
        call: &Call,
        taint: &TaintLedger,
        resolver: &dyn PathResolver,
    ) -> Decision {
        let denied =
            |why: &dyn Display| Decision::Deny(Reason::new(&format!("{}: {why}", call.tool())));
        let Some(holding) = self.holding(call.tool()) else { return denied(&Removal::NotOffered) };
        if let Err(why) = self.check(holding, call, resolver) {
            return denied(&why);
        }
        let why = match self.0.approval {
            _ if holding.tool.kind().is_read_only() => None,
            Approval::Never => None,
            Approval::Suspicious => {
                taint.first().map(|taint| format!("the session is tainted by {taint}"))
            }
            _ => Some("Manual mode is on".to_owned()),
        };
        why.map_or(Decision::Allow, |why| {
            Decision::Ask(Reason::new(&format!("{} needs approval: {why}", call.tool())))
        })
    }

    fn check(
        &self,
        holding: &Holding,
        call: &Call,
        resolver: &dyn PathResolver,
    ) -> Result<(), String> {
        // A call that does not say which capability it exercises must pass in all of them.
        let by_canonical_name =
            Some(call.tool()).filter(|name| !name.eq_ignore_ascii_case(holding.tool.name()));
        let exercised = call.exercises.as_deref().or(by_canonical_name).map_or("", current);
        let permit = holding.permits.iter().find(|permit| {
            holding.per_call && permit.capability.canonical.eq_ignore_ascii_case(exercised)
        });
        let permits = permit.map_or(&holding.permits[..], std::slice::from_ref);
        permits.iter().try_for_each(|permit| self.check_permit(permit, call, resolver))
    }

    fn check_permit(
        &self,
        permit: &Permit,
        call: &Call,
        resolver: &dyn PathResolver,
    ) -> Result<(), String> {
        self.0.exceptions.check(&permit.capability, call, resolver)?;
        let within = |limits: &[Limit], call: &Call| {
            limits.iter().try_for_each(|limit| limit.check(call, resolver))
        };
        let held = |call: &Call| within(permit.access.as_ref().map_err(Removal::to_string)?, call);
        let (Some(memory_limits), Some(dir)) = (&permit.in_memory, self.memory_dir()) else {
            return held(call);
        };
        if held(call).is_ok() {
            return Ok(());
        }
        // A call may touch paths both in and out of the memory directory, so each is judged alone.
        each(&call.paths, "path", |path| {
            let one = Call::new(call.tool()).with_path(path);
            if is_in_memory(dir, path, resolver) {
                held(&one).or_else(|_| within(memory_limits, &one))
            } else if permit.access.is_ok() {
                held(&one)
            } else {
                Err(format!(
                    "it works only inside {}, and `{path}` does not lead there",
                    dir.path()
                ))
            }
        })
    }
}

/// Whether `path` leads into `dir`.
///
/// Links are followed only up to the base of `dir`, so if a folder below that is one, no path does.
fn is_in_memory(dir: &MemoryDir, path: &Utf8Path, resolver: &dyn PathResolver) -> bool {
    let Some(base) = resolver.resolve(&resolver.project().join(dir.base())) else { return false };
    let fence = base.join(dir.relative());
    // A repository planted in the directory would run its hooks for the owner's next git command there.
    let inside = |real: &Utf8Path| {
        real.strip_prefix(&fence).is_ok_and(|rest| {
            !rest.as_str().is_empty() && !rest.iter().any(|part| part.eq_ignore_ascii_case(".git"))
        })
    };
    leads_only_to(path, resolver, inside)
}
