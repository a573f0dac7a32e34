//! Checking, comparing and reviewing, which are all the work of `chimera-audit`.

use chimera_audit::view::{HarnessTable, ReviewReport, Revocation};
use chimera_audit::{Audit, CheckOptions, CheckReport, Comparison, Strictness};
use chimera_config::Actor;
use chimera_discovery::Catalog;
use chimera_model::{Harness, Refusal, Skill};

use crate::Interop;
use crate::view::Why;

/// These need the default feature `audit`. They read files whole, and block on the disk.
impl Interop {
    fn audit(&self) -> Audit<'_> {
        Audit::new(&self.discovery, self.config())
    }

    /// Every problem in all that a scan finds.
    pub fn check(&self, strictness: Strictness) -> CheckReport {
        self.check_with(&CheckOptions::new().with_strictness(strictness))
    }

    /// Every problem that `options` ask for.
    pub fn check_with(&self, options: &CheckOptions) -> CheckReport {
        self.audit().check(options)
    }

    /// Which harness loads which skill.
    ///
    /// It reads every harness's folders and settings, whatever the owner has switched on.
    pub fn compare_harnesses(&self) -> Comparison {
        self.audit().compare_harnesses()
    }

    /// What became of each file that bears `name`, here and in every harness.
    pub fn why(&self, name: &str) -> Why {
        let catalog = self.scan();
        let harnesses = HarnessTable::new(&self.audit().compare_bearers(name, &catalog));
        Why { harnesses: Some(harnesses), ..Why::new(name, &catalog) }
    }

    /// The skills of `catalog` that `harness` has neither loaded nor switched off.
    ///
    /// It reads that harness's folders and settings, unless the foreign scan is off.
    pub fn skills_lacked_by(&self, harness: Harness, catalog: &Catalog) -> Vec<Skill> {
        self.audit().skills_lacked_by(harness, catalog)
    }

    /// What each third-party definition asks for, and whether it is approved. Nothing is run.
    ///
    /// This reads every harness's folders and the whole project, whatever is switched on.
    pub fn review(&self) -> ReviewReport {
        self.audit().review()
    }

    /// Approves the items of `report` exactly as they were reviewed, and marks them so.
    ///
    /// One with a `problem` stays pending. Only the owner may approve.
    pub fn approve(&self, actor: Actor, report: &mut ReviewReport) -> Result<(), Refusal> {
        self.audit().approve(actor, report)
    }

    /// Takes back the approvals of what `names` [mean](ReviewReport::only).
    ///
    /// A name or source that is no longer here is looked for in the record. A bridge may do this too.
    pub fn revoke(&self, names: &[impl AsRef<str>]) -> Result<Revocation, Refusal> {
        self.audit().revoke(names)
    }
}
