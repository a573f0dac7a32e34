//! The config chain: settings, each with the layer that set it.
//!
//! From lowest to highest, the layers are the defaults, the owner's
//! `config.toml`, Chimera's `.env`, environment variables and explicit arguments.
//! A repository's own config file is never read. Loading cannot fail: a value that
//! cannot be read takes its narrowest setting and leaves a diagnostic.
//!
//! ```
//! use chimera_config::{Config, Environment, Host, Key, Layer};
//!
//! // `Environment::from_process()` gives the real home and variables.
//! let environment = Environment::new().with_variable("CHIMERA_SKILLS_FOREIGN", "yes");
//! let settings = Config::new(Host::default(), environment).load();
//!
//! assert!(settings.scan_foreign());
//! assert_eq!(settings.layers(&Key::ScanForeign), [Layer::Variable("CHIMERA_SKILLS_FOREIGN".into())]);
//! assert_eq!(settings.layers(&Key::Reach), [Layer::Default]);
//! ```

mod approvals;
mod chain;
mod chimera;
mod config;
mod config_file;
mod disabled;
mod entry;
mod env_file;
mod environment;
mod key;
mod misplaced;
mod policy_file;
mod salvage;
mod settings;
mod slips;
mod toml_file;
mod value;
mod write;

pub use approvals::{Approved, ApprovedSet, Label, Revoked, Subject};
pub use camino::{Utf8Path, Utf8PathBuf};
pub use chimera_fs::FileSystem;
pub use chimera_model::{
    Alias, Approval, Diagnostic, Digest, Fingerprint, Harness, Host, Kind, Models, Name, OptIn,
    Origin, Reach, Refusal, Review, Role, Source, ToolRule,
};
pub use config::Config;
pub use disabled::DisabledList;
pub use environment::Environment;
pub use key::{Key, UnknownKey};
pub use settings::{Layer, Settings, all_sources, default_foreign_skill_dirs};
pub use value::{InvalidSetting, SettingValue};
pub use write::Actor;
