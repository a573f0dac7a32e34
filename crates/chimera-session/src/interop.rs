use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_config::{Config, Environment, Key, SettingValue, Settings};
use chimera_discovery::{Cache, Catalog, Dialect, Discovery, Plan, Root, Sources, Touched};
use chimera_fs::{Disk, FileSystem};
use chimera_model::{Harness, Host, Kind};
use chimera_policy::Offer;

use crate::Session;

/// One project, as one host sees it. This is where an embedding starts.
#[derive(Clone, Debug)]
pub struct Interop {
    config: Config,
    pub(crate) discovery: Discovery,
}

/// Builds an [`Interop`].
#[derive(Clone, Debug)]
#[must_use]
pub struct InteropBuilder {
    project: PathBuf,
    host: Option<Host>,
    environment: Option<Environment>,
    wants_all_sources: bool,
    arguments: Vec<(Key, SettingValue)>,
    settings: Option<Settings>,
    sources: Sources,
    memory_anchor: Option<Utf8PathBuf>,
    touched: Option<Touched>,
    cache: Cache,
    plan: Plan,
    fs: Arc<dyn FileSystem>,
}

// A file system is only read, so a panic cannot leave it half changed.
impl UnwindSafe for InteropBuilder {}
impl RefUnwindSafe for InteropBuilder {}

impl Interop {
    /// Starts from the defaults: Chimera, with this process's home and variables.
    pub fn builder(project: impl AsRef<Path>) -> InteropBuilder {
        InteropBuilder {
            project: project.as_ref().to_owned(),
            host: None,
            environment: None,
            wants_all_sources: false,
            arguments: Vec::new(),
            settings: None,
            sources: Sources::new(),
            memory_anchor: None,
            touched: None,
            cache: Cache::default(),
            plan: Plan::standard(),
            fs: Disk::shared(),
        }
    }

    /// Where the settings come from.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The file system that it reads through.
    pub fn file_system(&self) -> &Arc<dyn FileSystem> {
        self.discovery.file_system()
    }

    /// The settings as they are now. This blocks on `config.toml`.
    pub fn settings(&self) -> Settings {
        self.config.load()
    }

    /// The roots that a scan would search now, highest-ranked first. This blocks on the disk.
    pub fn roots(&self) -> Vec<Root> {
        self.discovery.roots(&self.settings())
    }

    /// Rereads the settings, and finds skills and agents.
    ///
    /// This blocks on the disk. It is cheap to repeat, because unchanged files are not opened.
    pub fn scan(&self) -> Catalog {
        self.discovery.scan(&self.settings())
    }

    /// Like [`scan`](Self::scan), for one kind of definition.
    pub fn scan_only(&self, kind: Kind) -> Catalog {
        self.discovery.scan_only(kind, &self.settings())
    }

    /// The root of the project's repository, or else the project folder. This blocks on the disk.
    pub fn project_root(&self) -> Option<Utf8PathBuf> {
        self.discovery.project_root()
    }

    /// The same project, for serving the model of `harness`.
    ///
    /// A name that the settings of `harness` switch off is then off in every folder, not only in its own.
    #[must_use]
    pub fn with_switches_of(self, harness: Harness) -> Interop {
        Interop { discovery: self.discovery.with_switches_of(harness), ..self }
    }

    /// The same project, without the bundled skills unless the owner has set `skills.bundled`.
    #[must_use]
    pub fn with_bundled_only_if_set(self) -> Interop {
        Interop { config: self.config.with_bundled_only_if_set(), ..self }
    }

    /// The same project, for the conversation whose files are in `touched`.
    #[must_use]
    pub fn with_touched(self, touched: Touched) -> Interop {
        Interop { discovery: self.discovery.with_touched(touched), ..self }
    }

    /// Starts a conversation with the host's tools, under the settings as they are now.
    ///
    /// This blocks on `config.toml`.
    pub fn session(&self, offer: impl Into<Offer>) -> Session {
        Session::new(&self.discovery, &self.config, offer.into())
    }
}

impl InteropBuilder {
    /// Names the host, which gives its folders, variables and source label.
    pub fn host(mut self, host: Host) -> InteropBuilder {
        self.host = Some(host);
        self
    }

    /// Uses this home and these variables, and never reads the process's.
    pub fn environment(mut self, environment: Environment) -> InteropBuilder {
        self.environment = Some(environment);
        self
    }

    /// Sets one setting above the file and the variables. A bad value gives a diagnostic.
    pub fn argument(mut self, key: Key, value: impl Into<SettingValue>) -> InteropBuilder {
        self.arguments.push((key, value.into()));
        self
    }

    /// Switches on every source of every harness, but for those that a broken setting keeps off.
    pub fn all_sources(mut self) -> InteropBuilder {
        self.wants_all_sources = true;
        self
    }

    /// Uses these settings, and reads neither `config.toml` nor the settings' variables.
    ///
    /// The host that they were made for is the host, unless [`host`](Self::host) names another.
    pub fn settings(mut self, settings: Settings) -> InteropBuilder {
        self.settings = Some(settings);
        self
    }

    /// Searches a list of the host's own roots, or an edited [`Plan`], in place of the standard one.
    pub fn plan(mut self, plan: impl Into<Plan>) -> InteropBuilder {
        self.plan = plan.into();
        self
    }

    /// Reads through `fs`. Memory directories and changes to the settings stay on the real disk.
    pub fn file_system(mut self, fs: Arc<dyn FileSystem>) -> InteropBuilder {
        self.fs = fs;
        self
    }

    /// Adds the host's own folders, plugins, and definitions from memory.
    pub fn sources(mut self, sources: Sources) -> InteropBuilder {
        self.sources = sources;
        self
    }

    /// Keeps project and local memory under `dir`, such as a temporary worktree's main checkout.
    pub fn memory_anchor(mut self, dir: impl Into<Utf8PathBuf>) -> InteropBuilder {
        self.memory_anchor = Some(dir.into());
        self
    }

    /// Tells each scan which files the conversation has worked on, so that it finds the nested folders
    /// above them and the skills whose `paths` match. Files that are added later count in later scans.
    pub fn touched(mut self, touched: Touched) -> InteropBuilder {
        self.touched = Some(touched);
        self
    }

    /// Shares a cache of parsed files with other projects.
    pub fn cache(mut self, cache: Cache) -> InteropBuilder {
        self.cache = cache;
        self
    }

    /// Finishes. Nothing is read from the disk yet.
    pub fn build(self) -> Interop {
        let environment = self.environment.unwrap_or_else(Environment::from_process);
        let host = self.host.or_else(|| Some(self.settings.as_ref()?.host().clone()));
        let host = host.unwrap_or_default();
        let mut config = Config::new(host.clone(), environment.clone())
            .with_file_system(Arc::clone(&self.fs))
            .with_known_harnesses(Dialect::harnesses().iter().map(|dialect| dialect.name()));
        if let Some(settings) = self.settings {
            config = config.with_settings(settings);
        }
        if self.wants_all_sources {
            config = config.with_all_sources();
        }
        for (key, value) in self.arguments {
            config = config.with_argument(key, value);
        }
        let mut discovery = Discovery::new(self.project, host, environment)
            .with_cache(self.cache)
            .with_file_system(self.fs)
            .with_plan(self.plan)
            .with_sources(self.sources);
        if let Some(dir) = self.memory_anchor {
            discovery = discovery.with_memory_anchor(dir);
        }
        if let Some(touched) = self.touched {
            discovery = discovery.with_touched(touched);
        }
        Interop { config, discovery }
    }
}
