//! Finds skills and agents, decides which wins each name, and says what became of the rest.
//!
//! A scan has three steps: a [`Plan`] gives an ordered list of [`Root`]s, a walk of each root gives
//! its [`Candidate`]s, and ranking them gives a [`Catalog`].
//!
//! A scan never fails as a whole. It gives a [`Catalog`] of what loaded, every
//! [`Candidate`] with its [`Outcome`], and diagnostics. Scans block on the disk.
//!
//! ```
//! use chimera_discovery::{Discovery, Environment, Host, Settings};
//!
//! let host = Host::default();
//! let settings = Settings::new(&host);
//! // `Environment::from_process()` would add the owner's home.
//! let catalog = Discovery::new(".", host, Environment::new()).scan(&settings);
//!
//! assert_eq!(catalog.skill("algo-bfs")?.source().as_str(), "chimera");
//! for diagnostic in catalog.diagnostics() {
//!     eprintln!("{diagnostic}");
//! }
//! # Ok::<(), chimera_discovery::LookupError>(())
//! ```

mod catalog;
mod discovery;
mod files;
mod format;
mod neighbours;
mod pin;
mod plan;
mod rank;
mod scanner;
mod site;
mod skill;
mod standalone;
pub mod steps;
mod switches;
mod walk;

pub use camino::{Utf8Path, Utf8PathBuf};
pub use catalog::Catalog;
pub use catalog::candidate::{Candidate, Outcome};
pub use catalog::changes::Changes;
pub use catalog::findings::ScanStats;
pub use catalog::found::Found;
pub use catalog::lookup::LookupError;
pub use catalog::place::{Place, PlaceState};
pub use chimera_config::{Environment, Key, Settings};
pub use chimera_frontmatter::{Dialect, Strictness};
pub use chimera_fs::FileSystem;
pub use chimera_model::{
    Agent, Cause, Code, Definition, Diagnostic, Fingerprint, Form, Harness, Host, Kind, Name,
    Origin, Plugin, Resource, Scope, Skill, Source,
};
pub use discovery::Discovery;
pub use files::touched::Touched;
pub use plan::Plan;
pub use plan::root::Root;
pub use plan::sources::Sources;
pub use skill::body::read_skill;
pub use skill::resources::{list_resources, read_resource};
pub use standalone::{ScanOptions, read_agent_at, read_skill_at, scan_roots, scan_roots_with};
pub use walk::cache::Cache;
