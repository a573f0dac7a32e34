//! Writing the agents that a scan loads in another harness's format.
//!
//! The `planner` takes each `source` to its `base`, whose `folder` is the target's there. Unless the
//! `target` has the agent already, a `job` has `translate` give its text. `reconcile` holds those
//! texts against the folder's files, of which some are `stale`. That gives a `plan`, which alone may
//! `write`.

mod base;
mod folder;
mod job;
mod options;
mod plan;
mod planner;
mod reconcile;
mod source;
mod stale;
mod target;
mod translate;
mod write;

use chimera_discovery::Cache;
use chimera_discovery::steps::Scanner;
use chimera_fs::tidy;
use chimera_model::{Kind, Refusal};

use self::base::Bases;
pub use self::options::ExportOptions;
pub use self::plan::ExportPlan;
use self::planner::Planner;
use self::target::Target;
use crate::audit::Audit;
use crate::compare::agents_of;

impl Audit<'_> {
    /// Works out the export that `options` ask for. It only reads.
    ///
    /// It fails only for a name that finds no agent, or several.
    pub fn plan_export(&self, options: &ExportOptions) -> Result<ExportPlan, Refusal> {
        // Each base has a scan of its own, which should parse no file again.
        let discovery = &self.discovery.clone().with_cache(Cache::default());
        let scan = discovery.scan_only(Kind::Agent, &self.config.load());
        let scanner = Scanner::new(discovery);
        let (layout, harness) = (scanner.layout(), options.target);
        let out = options.out.as_ref().map(|dir| tidy(&layout.project.join(dir)));
        let target =
            Target { harness, agents: out.is_none().then(|| agents_of(harness, &scanner, &scan)) };
        Planner::new(options, &Bases::new(discovery, layout, &scan, out), &target).plan()
    }
}
