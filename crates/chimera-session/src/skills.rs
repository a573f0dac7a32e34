//! One-call functions for a host that wants only skills.

use std::path::Path;

use chimera_config::{Environment, Key};
use chimera_discovery::Catalog;
use chimera_model::{Diagnostic, Host, Kind};

use crate::Interop;

/// Options for [`discover_all_skills`]. Whatever is not set comes from the config chain.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DiscoverOptions {
    host: Host,
    environment: Option<Environment>,
    include_foreign: Option<bool>,
    foreign_dirs: Option<Vec<String>>,
}

impl DiscoverOptions {
    /// Options that leave everything to the config chain.
    pub fn new() -> DiscoverOptions {
        DiscoverOptions::default()
    }

    /// Names the host, which gives its folders, variables and source label. The default is Chimera.
    pub fn host(mut self, host: Host) -> DiscoverOptions {
        self.host = host;
        self
    }

    /// Uses this home and these variables, and never reads the process's.
    pub fn environment(mut self, environment: Environment) -> DiscoverOptions {
        self.environment = Some(environment);
        self
    }

    /// Switches the foreign scan on or off, whatever the config says.
    pub fn include_foreign(mut self, include: bool) -> DiscoverOptions {
        self.include_foreign = Some(include);
        self
    }

    /// Replaces the allowlist, whatever the config says. This does not switch the scan on.
    pub fn foreign_dirs(mut self, dirs: impl IntoIterator<Item: Into<String>>) -> DiscoverOptions {
        self.foreign_dirs = Some(dirs.into_iter().map(Into::into).collect());
        self
    }

    fn interop(&self, project: impl AsRef<Path>) -> Interop {
        let mut builder = Interop::builder(project).host(self.host.clone());
        if let Some(environment) = &self.environment {
            builder = builder.environment(environment.clone());
        }
        if let Some(include) = self.include_foreign {
            builder = builder.argument(Key::ScanForeign, include);
        }
        if let Some(dirs) = &self.foreign_dirs {
            builder = builder
                .argument(Key::ForeignDirs, dirs.iter().collect::<chimera_config::SettingValue>());
        }
        builder.build()
    }
}

/// Native skills, and foreign ones if the scan is on. This blocks on the disk.
pub fn discover_all_skills(project: impl AsRef<Path>, options: &DiscoverOptions) -> Catalog {
    options.interop(project).scan_only(Kind::Skill)
}

/// Foreign skills only, each tagged with its source. This blocks on the disk.
///
/// Calling this is the opt-in: it searches the allowlist even if the config has the scan off.
pub fn discover_foreign_skills(project: impl AsRef<Path>, options: &DiscoverOptions) -> Catalog {
    let interop =
        options.clone().include_foreign(options.include_foreign.unwrap_or(true)).interop(project);
    interop.discovery.scan_foreign_skills(&interop.settings())
}

/// Whether the foreign scan is on, and its allowlist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForeignConfig(chimera_config::Settings);

impl ForeignConfig {
    /// Whether the scan is on.
    pub fn enabled(&self) -> bool {
        self.0.scan_foreign()
    }

    /// The allowlist, as configured.
    pub fn dirs(&self) -> &[String] {
        self.0.foreign_dirs()
    }

    /// The problems met in the config chain.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.0.diagnostics()
    }
}

/// Resolves the foreign scan's settings from the config chain. This blocks on `config.toml`.
pub fn resolve_foreign_config(options: &DiscoverOptions) -> ForeignConfig {
    ForeignConfig(options.interop(".").settings())
}
