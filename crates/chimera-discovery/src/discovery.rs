//! The three steps of a scan, put together.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{ApprovedSet, Environment, Settings};
use chimera_fs::{Disk, FileSystem, unreadable};
use chimera_model::limits::FILE_BYTES;
use chimera_model::{
    Agent, Diagnostic, Harness, Host, Kind, Origin, Resource, Review, Scope, Skill, Source,
    ToolRule,
};

use crate::catalog::Catalog;
use crate::catalog::findings::Findings;
use crate::files::layout::Layout;
use crate::pin;
use crate::pin::record::Record;
use crate::plan::locate::{Located, Locator};
use crate::plan::root::Root;
use crate::plan::sources::Sources;
use crate::plan::{Plan, standard};
use crate::rank::{self, Ranker};
use crate::site::{Part, Site};
use crate::skill::{body, resources};
use crate::walk::Walker;
use crate::walk::cache::Cache;

/// Says what is wrong with one rule that a definition lists.
pub(crate) type RuleLint = fn(&ToolRule, Kind, &Origin) -> Option<Diagnostic>;

/// Scans one project for one host.
#[derive(Clone, Debug)]
pub struct Discovery {
    project: Utf8PathBuf,
    /// Why `project` is only an approximation of the path that was given.
    pub(crate) unusable_project: Option<Diagnostic>,
    host: Host,
    environment: Environment,
    pub(crate) fs: Arc<dyn FileSystem>,
    pub(crate) sources: Sources,
    plan: Plan,
    memory_anchor: Option<Utf8PathBuf>,
    pub(crate) rule_lint: RuleLint,
    pub(crate) heeds_switches: bool,
    client: Option<Harness>,
    cache: Cache,
    record: Record,
}

// A file system is only read, so a panic cannot leave it half changed.
impl UnwindSafe for Discovery {}
impl RefUnwindSafe for Discovery {}

impl Discovery {
    /// Searches `project`, its parents up to the repository root, and the environment's home.
    pub fn new(project: impl Into<Utf8PathBuf>, host: Host, environment: Environment) -> Discovery {
        Discovery {
            project: project.into(),
            unusable_project: None,
            host,
            environment,
            fs: Disk::shared(),
            sources: Sources::new(),
            plan: Plan::standard(),
            memory_anchor: None,
            rule_lint: |_, _, _| None,
            heeds_switches: true,
            client: None,
            cache: Cache::default(),
            record: Record::default(),
        }
    }

    /// Reads through `fs` in place of the real disk.
    #[must_use]
    pub fn with_file_system(self, fs: Arc<dyn FileSystem>) -> Discovery {
        Discovery { fs, record: Record::default(), ..self }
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

    /// Holds every definition to the switches of `harness`, as if it lay in that harness's folders.
    ///
    /// This is for serving skills to that harness's model.
    #[must_use]
    pub fn with_switches_of(self, harness: Harness) -> Discovery {
        Discovery { client: Some(harness), ..self }
    }

    /// Makes a check ask `lint` about each tool rule that a skill or agent lists.
    ///
    /// This layer does not know what a scope means. `chimera_policy::lint_rule` does.
    #[must_use]
    pub fn with_rule_lint(
        self,
        lint: fn(&ToolRule, Kind, &Origin) -> Option<Diagnostic>,
    ) -> Discovery {
        Discovery { rule_lint: lint, ..self }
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

    /// The roots that a scan would search, highest-ranked first. This looks for the repository root.
    pub fn roots(&self, settings: &Settings) -> Vec<Root> {
        self.roots_in(&self.layout(), settings)
    }

    /// Finds skills and agents. This blocks on the disk.
    pub fn scan(&self, settings: &Settings) -> Catalog {
        self.scan_where(&Part::ALL, settings, Root::has)
    }

    /// Finds one kind of definition.
    ///
    /// It touches no folder of the other kind, unless an agent names skills or a plugin may lie
    /// among them.
    pub fn scan_only(&self, kind: Kind, settings: &Settings) -> Catalog {
        self.scan_where(Part::of(kind), settings, Root::has)
    }

    /// Finds other harnesses' skills alone, so that no native skill shadows them.
    pub fn scan_foreign_skills(&self, settings: &Settings) -> Catalog {
        self.scan_where(Part::of(Kind::Skill), settings, |root, part| {
            let is_foreign = root.source().is_some_and(Source::is_foreign);
            root.has(part) && (is_foreign || root.scope() == Some(Scope::Plugin))
        })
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
        resources::read(&*self.fs, skill, None, path, FILE_BYTES)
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

    fn roots_in(&self, layout: &Layout<'_>, settings: &Settings) -> Vec<Root> {
        self.plan.roots(|| standard::roots(layout, settings, &self.sources))
    }

    /// Searches for each of `parts` in the roots that `keep` picks for it.
    pub(crate) fn scan_where(
        &self,
        parts: &[Part],
        settings: &Settings,
        keep: fn(&Root, Part) -> bool,
    ) -> Catalog {
        tracing::debug!(project = ?self.project, "scanning");
        let layout = self.layout();
        let mut findings = Findings {
            diagnostics: settings.diagnostics().iter().chain(&layout.problem).cloned().collect(),
            consulted: settings
                .file()
                .into_iter()
                .chain(settings.env_file())
                .map(Into::into)
                .collect(),
            ..Findings::default()
        };
        let plan = self.roots_in(&layout, settings);
        let mut locator = Locator::new(&layout, settings, &plan);
        let mut located = Vec::new();
        for &part in parts {
            for root in plan.iter().filter(|root| keep(root, part)) {
                located.extend(locator.locate(root, part, &mut findings));
            }
        }
        let walker = self.walker(settings.max_agent_files(), settings);
        walk_by_trust(&walker, located, &layout)
            .into_iter()
            .for_each(|walked| findings.append(walked));
        let lacks_skills = parts.iter().all(|part| part.kind() != Kind::Skill)
            && rank::needs_skills(&findings.candidates);
        let skills = lacks_skills.then(|| self.scan_only(Kind::Skill, settings));
        self.ranker(&layout, settings, &mut findings).rank(findings, skills.as_ref())
    }

    /// Walks and ranks `sites` alone, without the problems of the settings or the project.
    pub(crate) fn scan_sites(
        &self,
        sites: &[Site],
        layout: &Layout<'_>,
        settings: &Settings,
    ) -> Catalog {
        // `agents.max-files` bounds what one owner loads, and an author wants every file read.
        let walker = self.walker(usize::MAX, settings);
        let mut findings = Findings::default();
        for (rank, site) in sites.iter().enumerate() {
            findings.append(walker.walk(site, rank));
        }
        let ranker = self.ranker(layout, settings, &mut findings);
        Ranker { heeds_switches: false, ..ranker }.rank(findings, None)
    }

    pub(crate) fn walker(&self, max_agent_files: usize, settings: &Settings) -> Walker<'_> {
        Walker::new(&self.fs, &self.cache, max_agent_files, settings.review())
    }

    pub(crate) fn ranker<'a>(
        &'a self,
        layout: &'a Layout<'a>,
        settings: &'a Settings,
        findings: &mut Findings,
    ) -> Ranker<'a> {
        // A record that cannot be read approves nothing.
        let approvals = (settings.review() == Review::Required).then(|| {
            let path = ApprovedSet::path(&self.host, &self.environment);
            let read = path.as_ref().map(|path| self.record.read(&*self.fs, path));
            findings.consulted.extend(path);
            let read = read.and_then(|it| it.map_err(|why| findings.diagnostics.push(why)).ok());
            read.unwrap_or_default()
        });
        let memory_anchor = self.memory_anchor.as_deref();
        let Discovery { heeds_switches, client, .. } = *self;
        Ranker { settings, layout, memory_anchor, heeds_switches, client, approvals }
    }
}

/// What each of `located` holds, in their order.
///
/// They are walked in order of trust, so that a repository cannot spend the owner's budget.
fn walk_by_trust(walker: &Walker<'_>, located: Vec<Located>, layout: &Layout<'_>) -> Vec<Findings> {
    let mut walked: Vec<Findings> = located.iter().map(|_| Findings::default()).collect();
    let mut sites = Vec::new();
    for (rank, located) in located.into_iter().enumerate() {
        match located {
            Located::Site(site) => sites.push((rank, site)),
            Located::Settled(place, files) => walked[rank].add(place, files),
        }
    }
    sites.sort_by_key(|(_, site)| {
        let scope = site.origin.scope();
        let is_in_repository = scope == Scope::Project
            || layout.own_top().is_some_and(|top| site.dir.starts_with(top));
        (!scope.is_trusted(), is_in_repository)
    });
    for (rank, site) in sites {
        walked[rank] = walker.walk(&site, rank);
    }
    walked
}
