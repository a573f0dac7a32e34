//! What a host sets up once, and scans with again and again.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Environment;
use chimera_fs::{Disk, FileSystem, not_utf8, unreadable};
use chimera_model::{Agent, Diagnostic, Harness, Host, Resource, Skill};

use crate::files::layout::Layout;
use crate::files::touched::Touched;
use crate::pin;
use crate::pin::approvals::KnownApprovals;
use crate::plan::Plan;
use crate::plan::sources::Sources;
use crate::skill::{body, resources};
use crate::walk::cache::Cache;

/// Scans one project for one host.
#[derive(Clone, Debug)]
pub struct Discovery {
    project: Utf8PathBuf,
    /// Why `project` is only an approximation of the path that was given.
    unusable_project: Option<Diagnostic>,
    pub(crate) host: Host,
    pub(crate) environment: Environment,
    pub(crate) fs: Arc<dyn FileSystem>,
    pub(crate) sources: Sources,
    pub(crate) plan: Plan,
    pub(crate) memory_anchor: Option<Utf8PathBuf>,
    /// Absent unless the host says which files are touched.
    pub(crate) touched: Option<Touched>,
    /// The nested folders that are searched for an explanation, although nothing there is touched.
    pub(crate) foreseen: Vec<Utf8PathBuf>,

    pub(crate) heeds_switches: bool,
    pub(crate) client: Option<Harness>,
    pub(crate) cache: Cache,
    pub(crate) approvals: KnownApprovals,
}

// A file system is only read, so a panic cannot leave it half changed.
impl UnwindSafe for Discovery {}
impl RefUnwindSafe for Discovery {}

impl Discovery {
    /// Searches `project`, its parents up to the repository root, and the environment's home.
    pub fn new(project: impl AsRef<Path>, host: Host, environment: Environment) -> Discovery {
        let project = project.as_ref();
        Discovery {
            project: project.to_string_lossy().into_owned().into(),
            unusable_project: project.to_str().is_none().then(|| not_utf8(project)),
            host,
            environment,
            fs: Disk::shared(),
            sources: Sources::new(),
            plan: Plan::standard(),
            memory_anchor: None,
            touched: None,
            foreseen: Vec::new(),

            heeds_switches: true,
            client: None,
            cache: Cache::default(),
            approvals: KnownApprovals::default(),
        }
    }

    /// Reads through `fs` in place of the real disk.
    #[must_use]
    pub fn with_file_system(self, fs: Arc<dyn FileSystem>) -> Discovery {
        Discovery { fs, approvals: KnownApprovals::default(), ..self }
    }

    /// Searches the roots of `plan` in place of the standard ones.
    #[must_use]
    pub fn with_plan(self, plan: impl Into<Plan>) -> Discovery {
        Discovery { plan: plan.into(), ..self }
    }

    /// Sets what the host adds to the standard folders.
    #[must_use]
    pub fn with_sources(self, sources: Sources) -> Discovery {
        Discovery { sources, ..self }
    }

    /// Uses `cache`, which other projects may share, in place of one of its own.
    #[must_use]
    pub fn with_cache(self, cache: Cache) -> Discovery {
        Discovery { cache, ..self }
    }

    /// Keeps project and local memory under `dir` in place of the repository root.
    ///
    /// Pass the main checkout when the project is a temporary worktree, so that notes outlive it.
    #[must_use]
    pub fn with_memory_anchor(self, dir: impl Into<Utf8PathBuf>) -> Discovery {
        Discovery { memory_anchor: Some(dir.into()), ..self }
    }

    /// Has each scan follow the files that are in `touched` by then.
    #[must_use]
    pub fn with_touched(self, touched: Touched) -> Discovery {
        Discovery { touched: Some(touched), ..self }
    }

    /// Holds every definition to the switches of `harness`, as if it lay in that harness's folders.
    ///
    /// This is for serving skills to that harness's model.
    #[must_use]
    pub fn with_switches_of(self, harness: Harness) -> Discovery {
        Discovery { client: Some(harness), ..self }
    }

    /// The same host and sources, with the project in `dir` and no record of touched files.
    #[must_use]
    pub fn at(&self, dir: &Utf8Path) -> Discovery {
        let (unusable_project, touched, foreseen) = Default::default();
        Discovery { project: dir.to_owned(), unusable_project, touched, foreseen, ..self.clone() }
    }

    /// The project folder.
    pub fn project(&self) -> &Utf8Path {
        &self.project
    }

    /// The file system that it reads through.
    pub fn file_system(&self) -> &Arc<dyn FileSystem> {
        &self.fs
    }

    /// The root of the project's repository, or else the project folder, with links resolved.
    ///
    /// This blocks on the disk, and gives `None` if the project cannot be read.
    pub fn project_root(&self) -> Option<Utf8PathBuf> {
        let layout = self.layout();
        layout.problem.is_none().then_some(layout.top)
    }

    /// The main checkout, if the project is in a linked git worktree. This blocks on the disk.
    ///
    /// A scan takes from there the harness folders that the worktree lacks.
    pub fn main_checkout(&self) -> Option<Utf8PathBuf> {
        self.layout().main
    }

    /// Reads a listed skill as it is now, with its body. This blocks on the disk.
    ///
    /// The file is checked afresh, so one that was deleted, grew past its limit or
    /// became a forbidden link gives an error. So does a skill whose files no longer match its
    /// fingerprint. A skill held in memory comes back as it is.
    pub fn read_skill(&self, skill: &Skill) -> Result<Skill, Diagnostic> {
        body::read(&*self.fs, skill)
    }

    /// The files in a skill's folder, nearest first. This blocks on the disk.
    ///
    /// It gives at most one more than a prompt lists, so that a caller can tell that there are more.
    pub fn list_resources(&self, skill: &Skill) -> Vec<Resource> {
        resources::list(&*self.fs, skill, None, resources::MOST_LISTED)
    }

    /// Reads a file of at most 1 MiB in a skill's folder or its plugin. This blocks on the disk.
    ///
    /// `path` is absolute, or relative to the skill's folder.
    pub fn read_resource(&self, skill: &Skill, path: &Utf8Path) -> Result<Vec<u8>, Diagnostic> {
        resources::read_for_host(&*self.fs, skill, path)
    }

    /// Fails if `agent` has a fingerprint that its files no longer match. This blocks on the disk.
    pub fn verify_agent(&self, agent: &Agent) -> Result<(), Diagnostic> {
        pin::verify(&*self.fs, agent.into(), None)
    }

    pub(crate) fn layout(&self) -> Layout<'_> {
        let real = match &self.unusable_project {
            Some(problem) => Err(problem.clone()),
            None => {
                self.fs.resolve(&self.project).map_err(|error| unreadable(&self.project, &error))
            }
        };
        Layout::new(&*self.fs, &self.host, &self.environment, &self.project, real)
    }
}
