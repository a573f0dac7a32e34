use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Environment, Settings};
use chimera_model::{Diagnostic, Host, Kind, Origin, ToolRule};

use crate::layout::Layout;
use crate::scan::Scan;
use crate::{Cache, Catalog, Sources, agents, plugins, skills};

/// Says what is wrong with one rule that a definition lists.
pub(crate) type RuleLint = fn(&ToolRule, Kind, &Origin) -> Option<Diagnostic>;

/// Scans one project for one host.
#[derive(Clone, Debug)]
pub struct Discovery {
    project: Utf8PathBuf,
    pub(crate) host: Host,
    pub(crate) environment: Environment,
    pub(crate) sources: Sources,
    pub(crate) memory_anchor: Option<Utf8PathBuf>,
    pub(crate) rule_lint: RuleLint,
    cache: Cache,
}

/// What the search for each kind of definition needs to know.
pub(crate) struct Search<'a> {
    pub(crate) discovery: &'a Discovery,
    pub(crate) layout: Layout,
    pub(crate) plugins: plugins::Active,
}

impl Discovery {
    /// Searches `project`, its parents up to the repository root, and the environment's home.
    pub fn new(project: impl Into<Utf8PathBuf>, host: Host, environment: Environment) -> Discovery {
        let (sources, memory_anchor, cache) = Default::default();
        Discovery {
            project: project.into(),
            host,
            environment,
            sources,
            memory_anchor,
            rule_lint: |_, _, _| None,
            cache,
        }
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

    /// The root of the project's repository, or else the project folder, with links resolved.
    ///
    /// This blocks on the disk, and gives `None` if the project cannot be read.
    pub fn project_root(&self) -> Option<Utf8PathBuf> {
        Layout::of(&self.project, &self.environment).ok().map(|layout| layout.top)
    }

    /// Finds skills and agents. This blocks on the disk.
    pub fn scan(&self, settings: &Settings) -> Catalog {
        let (search, mut scan) = self.begin(settings);
        skills::search_native(&search, &mut scan);
        skills::search_foreign(&search, &mut scan);
        agents::search(&search, &mut scan);
        scan.finish(&search, None)
    }

    /// Finds one kind of definition.
    ///
    /// It touches no folder of the other kind, unless an agent names skills to preload.
    pub fn scan_only(&self, kind: Kind, settings: &Settings) -> Catalog {
        let (search, mut scan) = self.begin(settings);
        if kind == Kind::Skill {
            skills::search_native(&search, &mut scan);
            skills::search_foreign(&search, &mut scan);
        } else {
            agents::search(&search, &mut scan);
        }
        let skills = scan.needs_preloads().then(|| self.scan_only(Kind::Skill, settings));
        scan.finish(&search, skills.as_ref())
    }

    /// Finds other harnesses' skills alone, so that no native skill shadows them.
    pub fn scan_foreign_skills(&self, settings: &Settings) -> Catalog {
        let (search, mut scan) = self.begin(settings);
        skills::search_foreign(&search, &mut scan);
        scan.finish(&search, None)
    }

    pub(crate) fn begin<'a>(&'a self, settings: &'a Settings) -> (Search<'a>, Scan<'a>) {
        tracing::debug!(project = ?self.project, "scanning");
        let mut scan = Scan::new(settings, &self.cache);
        let layout = Layout::of(&self.project, &self.environment).unwrap_or_else(|diagnostic| {
            scan.diagnostics.push(diagnostic);
            Layout::default()
        });
        (Search { discovery: self, layout, plugins: plugins::Active::default() }, scan)
    }
}
