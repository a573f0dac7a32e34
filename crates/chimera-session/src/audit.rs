//! Checking, comparing, reviewing and exporting, which are all the work of `chimera-audit`.

use chimera_audit::view::{HarnessTable, ReviewReport, Revocation};
use chimera_audit::{
    Audit, CheckOptions, CheckReport, Comparison, ExportOptions, ExportPlan, Strictness,
};
use chimera_config::Actor;
use chimera_discovery::Catalog;
use chimera_discovery::steps::foreseeing;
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

    /// Which harness loads which skill and agent.
    ///
    /// It reads every harness's folders and settings, whatever the owner has switched on.
    pub fn compare_harnesses(&self) -> Comparison {
        self.audit().compare_harnesses()
    }

    /// What became of each skill or agent called `name`, in a scan and in every harness.
    ///
    /// This also searches the nested folders that the conversation has not touched.
    pub fn why(&self, name: &str) -> Why {
        let settings = self.settings();
        let (discovery, cut_short) = foreseeing(&self.discovery, &settings);
        let catalog = discovery.scan(&settings);
        let comparison = Audit::new(&discovery, self.config()).compare_bearers(name, &catalog);
        let mut why = Why::new(name, &catalog);
        if why.candidates.is_empty() {
            let elsewhere = comparison.near_names().iter().filter(|name| !why.near.contains(name));
            why.near.extend(Vec::from_iter(elsewhere.cloned()));
        }
        why.harnesses = Some(HarnessTable::new(&comparison));
        why.diagnostics.extend(cut_short);
        why
    }

    /// The skills of `catalog` that are worth serving to `harness`: its model has no such skill in its
    /// list, and the harness has not switched the skill off or made it manual-only.
    ///
    /// It reads that harness's folders and settings, unless the foreign scan is off.
    pub fn skills_lacked_by(&self, harness: Harness, catalog: &Catalog) -> Vec<Skill> {
        self.audit().skills_lacked_by(harness, catalog)
    }

    /// Works out the export of agents that `options` ask for. Nothing is written until it is applied.
    ///
    /// It fails only for a name that finds no agent, or several.
    pub fn plan_export(&self, options: &ExportOptions) -> Result<ExportPlan, Refusal> {
        self.audit().plan_export(options)
    }

    /// What third parties ask for, and whether it is approved. Nothing is run.
    ///
    /// This reads every harness's folders and the whole project, whatever is switched on.
    pub fn review(&self) -> ReviewReport {
        self.audit().review()
    }

    /// A [review](Self::review) that reads enough to cover `names`. It may hold more, so call
    /// [`only`](ReviewReport::only) on it before you show or approve it.
    ///
    /// If the names are all paths in the project, such as `.`, the home is not read. A folder outside
    /// the project and the home is reviewed as a project of its own.
    pub fn review_for(&self, names: &[impl AsRef<str>]) -> ReviewReport {
        self.audit().review_for(names)
    }

    /// Approves all in `report` exactly as it was reviewed, and marks it so.
    ///
    /// What has no digest stays pending. Only the owner may approve.
    pub fn approve(&self, actor: Actor, report: &mut ReviewReport) -> Result<(), Refusal> {
        self.audit().approve(actor, report)
    }

    /// Takes back the approvals of what `names` [mean](ReviewReport::only).
    ///
    /// Another project's approval stays, and no longer holds in this one. A name that
    /// is no longer here is looked for among this project's approvals. A bridge may do this too.
    pub fn revoke(&self, names: &[impl AsRef<str>]) -> Result<Revocation, Refusal> {
        self.audit().revoke(names)
    }
}
