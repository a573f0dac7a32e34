//! Where a host's settings come from, and the order in which they are read.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_fs::{Disk, FileSystem};
use chimera_model::{Conventions, Host, Name};

use crate::chain::Chain;
use crate::env_file::EnvFile;
use crate::{
    Environment, Key, Layer, SettingValue, Settings, all_sources, chimera, config_file, policy_file,
};

/// Where a host's settings come from.
#[derive(Clone, Debug)]
pub struct Config {
    host: Host,
    environment: Environment,
    given: Option<Settings>,
    known_harnesses: Option<Vec<Name>>,
    wants_all_sources: bool,
    bundled_only_if_set: bool,
    arguments: Vec<(Key, SettingValue)>,
    fs: Arc<dyn FileSystem>,
}

// A file system is only read, so a panic cannot leave it half changed.
impl UnwindSafe for Config {}
impl RefUnwindSafe for Config {}

impl Config {
    /// The chain of `host` in `environment`.
    pub fn new(host: Host, environment: Environment) -> Config {
        Config {
            host,
            environment,
            given: None,
            known_harnesses: None,
            wants_all_sources: false,
            bundled_only_if_set: false,
            arguments: Vec::new(),
            fs: Disk::shared(),
        }
    }

    /// Reads `config.toml` through `fs`. Changes are still written to the real disk.
    #[must_use]
    pub fn with_file_system(self, fs: Arc<dyn FileSystem>) -> Config {
        Config { fs, ..self }
    }

    /// Uses `settings` in place of the defaults, the file and the variables.
    #[must_use]
    pub fn with_settings(mut self, settings: Settings) -> Config {
        self.given = Some(settings);
        self
    }

    /// Makes `agents.harnesses` accept only these names. This layer does not know the dialects.
    #[must_use]
    pub fn with_known_harnesses<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Config {
        self.known_harnesses = Some(names.into_iter().map(Name::from).collect());
        self
    }

    pub(crate) fn defaults(&self) -> Settings {
        let mut settings = Settings::new(&self.host);
        settings.known_harnesses.clone_from(&self.known_harnesses);
        settings.bundled &= !self.bundled_only_if_set;
        settings
    }

    /// Adds an explicit argument, which outranks the file and the variables.
    #[must_use]
    pub fn with_argument(mut self, key: Key, value: impl Into<SettingValue>) -> Config {
        self.arguments.push((key, value.into()));
        self
    }

    /// Switches on [every source](all_sources), but for those that an error has switched off.
    #[must_use]
    pub fn with_all_sources(self) -> Config {
        Config { wants_all_sources: true, ..self }
    }

    /// Makes `skills.bundled` off by default, whatever the host.
    #[must_use]
    pub fn with_bundled_only_if_set(self) -> Config {
        Config { bundled_only_if_set: true, ..self }
    }

    /// The host.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// The owner's home and variables.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Where `config.toml` is, or would be. There is none without a home, or with given settings.
    pub fn path(&self) -> Option<Utf8PathBuf> {
        let dir = self.environment.host_dir(&self.host).filter(|_| self.given.is_none())?;
        Some(dir.join(self.host.config_file()))
    }

    /// Reads the chain. This blocks on one or two small files.
    pub fn load(&self) -> Settings {
        let _span = tracing::debug_span!("settings").entered();
        let mut chain = match &self.given {
            Some(settings) => self.start_from(settings),
            None => self.read_layers(),
        };
        let mut sources = if self.wants_all_sources { all_sources() } else { Vec::new() };
        sources.retain(|(key, _)| chain.settings.layers(key) != [Layer::Fallback]);
        for (key, value) in sources.iter().chain(&self.arguments) {
            if let Err(error) = chain.settings.assign(key, value, Layer::Argument) {
                let diagnostic = chain.reject(&error, "an argument");
                chain.settings.diagnostics.push(diagnostic);
            }
        }
        // Denials add up, so no later layer can make up for ones that were lost.
        if chain.denials_lost {
            chain.settings.narrow(&Key::Reach);
        }
        if self.given.is_none() && chain.conventions.has_data_folder {
            let found = chimera::differences(&*self.fs, &self.environment, &chain.settings);
            chain.settings.diagnostics.extend(found);
        }
        chain.settings
    }

    fn chain(&self, mut settings: Settings) -> Chain {
        (settings.file, settings.env_file) = (self.path(), None);
        Chain { settings, conventions: Conventions::of(&self.host), denials_lost: false }
    }

    /// Settings that the host gave depend on no folder, so an unusable one loses none of them.
    fn start_from(&self, given: &Settings) -> Chain {
        let mut chain = self.chain(given.clone());
        chain.settings.diagnostics.extend(self.environment.unusable_moves());
        chain.settings.diagnostics.extend(self.environment.unusable_homes(&self.host));
        chain
    }

    /// Reads the files and then the variables, over the defaults.
    fn read_layers(&self) -> Chain {
        let (fs, environment) = (&*self.fs, &self.environment);
        let mut chain = self.chain(self.defaults());

        // The `.env` ranks above the other files, but it can say where they are.
        let (mut env_file, mut env_problem) = (EnvFile::default(), None);
        if let Some(name) = chain.conventions.env_file {
            chain.settings.env_file = chimera::env_path(name, environment);
        }
        if let Some(path) = chain.settings.env_file().filter(|path| !fs.is_missing(path)) {
            match EnvFile::read(fs, path, &chimera::variables()) {
                Ok(file) => env_file = file,
                Err(problem) => env_problem = Some(problem),
            }
        }
        let mut lost_data_dir = None;
        if chain.conventions.has_data_folder {
            match chimera::data_dir(environment, &env_file) {
                Ok(dir) => chain.settings.data_dir = dir,
                Err(problem) if chimera::hides_data_dir(&env_file) => lost_data_dir = Some(problem),
                Err(warning) => chain.settings.diagnostics.push(warning),
            }
        }

        if let Some(path) = self.path().filter(|path| !fs.is_missing(path)) {
            tracing::debug!(?path, "reading the config file");
            config_file::read(&mut chain, fs, &path);
        }
        if let Some(name) = chain.conventions.policy_file {
            match chimera::policy_path(name, environment, &env_file, &chain.settings) {
                Ok(Some(path)) if !fs.is_missing(&path) => policy_file::read(&mut chain, fs, &path),
                Ok(_) => {}
                Err(problem) => chain.lose_file(problem),
            }
        }

        if let Some(problem) = env_problem {
            chain.give_up(problem);
            chain.narrow(&Key::Review);
        }
        chain.settings.diagnostics.extend(environment.unusable_moves());
        for problem in lost_data_dir.into_iter().chain(environment.unusable_homes(&self.host)) {
            chain.lose_file(problem);
        }
        chain.read_variables(&self.host, &env_file, environment);
        chain
    }
}
