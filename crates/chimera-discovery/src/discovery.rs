use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Environment, Settings};
use chimera_model::{Host, Kind};

use crate::layout::Layout;
use crate::scan::Scan;
use crate::{Cache, Catalog, agents, plugins, skills};

/// Scans one project for one host.
#[derive(Clone, Debug)]
pub struct Discovery {
    project: Utf8PathBuf,
    pub(crate) host: Host,
    pub(crate) environment: Environment,
    pub(crate) plugin_dirs: Vec<Utf8PathBuf>,
    pub(crate) memory_anchor: Option<Utf8PathBuf>,
    cache: Cache,
}

impl Discovery {
    /// Searches `project`, its parents up to the repository root, and the environment's home.
    pub fn new(project: impl Into<Utf8PathBuf>, host: Host, environment: Environment) -> Discovery {
        Discovery {
            project: project.into(),
            host,
            environment,
            plugin_dirs: Vec::new(),
            memory_anchor: None,
            cache: Cache::default(),
        }
    }

    /// Adds an active plugin, besides those that Claude Code has installed.
    #[must_use]
    pub fn with_plugin(mut self, dir: impl Into<Utf8PathBuf>) -> Discovery {
        self.plugin_dirs.push(dir.into());
        self
    }

    /// Uses `cache`, which other projects may share, in place of one of its own.
    #[must_use]
    pub fn with_cache(mut self, cache: Cache) -> Discovery {
        self.cache = cache;
        self
    }

    /// Keeps project and local memory under `dir` in place of the repository root.
    ///
    /// Pass the main checkout when the project is a temporary worktree, so that notes outlive it.
    #[must_use]
    pub fn with_memory_anchor(mut self, dir: impl Into<Utf8PathBuf>) -> Discovery {
        self.memory_anchor = Some(dir.into());
        self
    }

    /// The project folder.
    pub fn project(&self) -> &Utf8Path {
        &self.project
    }

    /// Finds skills and agents. This blocks on the disk.
    pub fn scan(&self, settings: &Settings) -> Catalog {
        self.scan_kinds(Kind::ALL, settings)
    }

    /// Finds one kind of definition, and touches no folder of the other kind.
    pub fn scan_only(&self, kind: Kind, settings: &Settings) -> Catalog {
        self.scan_kinds(&[kind], settings)
    }

    fn scan_kinds(&self, kinds: &[Kind], settings: &Settings) -> Catalog {
        self.run(settings, |scan, layout| {
            let plugins = plugins::Active::new(self, layout);
            if kinds.contains(&Kind::Agent) {
                agents::search(self, layout, &plugins, scan);
            }
            if kinds.contains(&Kind::Skill) {
                skills::search_native(self, layout, scan);
                skills::search_foreign(self, layout, scan);
            }
        })
    }

    /// Finds other harnesses' skills alone, so that no native skill shadows them.
    pub fn scan_foreign_skills(&self, settings: &Settings) -> Catalog {
        self.run(settings, |scan, layout| skills::search_foreign(self, layout, scan))
    }

    fn run(&self, settings: &Settings, search: impl FnOnce(&mut Scan<'_>, &Layout)) -> Catalog {
        let _span = tracing::debug_span!("scan", project = ?self.project).entered();
        let mut scan = Scan::new(settings, &self.cache);
        let layout = Layout::of(&self.project, &self.environment).unwrap_or_else(|diagnostic| {
            scan.diagnostics.push(diagnostic);
            Layout::default()
        });
        search(&mut scan, &layout);
        scan.finish(agents::Placement::new(self, &layout))
    }
}
