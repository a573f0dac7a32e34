//! Where a host's settings come from, and the order in which they are read.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use camino::Utf8PathBuf;
use chimera_fs::{Disk, FileSystem};
use chimera_model::{Host, Name};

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
        let settings = self.given.clone().unwrap_or_else(|| self.defaults());
        let is_chimeras = self.host.is_chimera() && self.given.is_none();
        let mut chain = Chain { settings, is_chimeras, denials_lost: false };
        chain.settings.file = self.path();
        chain.settings.env_file = chimera::env_path(&self.environment).filter(|_| is_chimeras);
        let env_path = chain.settings.env_file().filter(|path| !self.fs.is_missing(path));
        let read = env_path.map(|path| EnvFile::read(&*self.fs, path, &chimera::variables()));
        let env_problem = read.as_ref().and_then(|read| read.as_ref().err()).cloned();
        let env_file = read.and_then(Result::ok).unwrap_or_default();
        if is_chimeras {
            match chimera::data_dir(&self.environment, &env_file) {
                Ok(dir) => chain.settings.data_dir = dir,
                Err(warning) => chain.settings.diagnostics.push(warning),
            }
        }
        if let Some(path) = self.path().filter(|path| !self.fs.is_missing(path)) {
            tracing::debug!(?path, "reading the config file");
            config_file::read(&mut chain, &*self.fs, &path);
        }
        if is_chimeras {
            match chimera::policy_path(&self.environment, &env_file, &chain.settings) {
                Ok(Some(path)) if !self.fs.is_missing(&path) => {
                    policy_file::read(&mut chain, &*self.fs, &path);
                }
                Ok(_) => {}
                Err(problem) => chain.lose_file(problem),
            }
        }
        if let Some(problem) = env_problem {
            chain.give_up(problem);
            chain.narrow(&Key::Review);
        }
        chain.settings.diagnostics.extend(self.environment.unusable_moves());
        for diagnostic in self.environment.unusable_homes(&self.host) {
            match self.given {
                // Settings that the host gave depend on no folder, so none of them was lost.
                Some(_) => chain.settings.diagnostics.push(diagnostic),
                None => chain.lose_file(diagnostic),
            }
        }
        if self.given.is_none() {
            chain.read_variables(&self.host, &env_file, &self.environment);
        }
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
        if is_chimeras {
            let found = chimera::differences(&*self.fs, &self.environment, &chain.settings);
            chain.settings.diagnostics.extend(found);
        }
        chain.settings
    }
}
