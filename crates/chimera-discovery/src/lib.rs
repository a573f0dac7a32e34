//! Finds skills and agents, decides which wins each name, and says what became of the rest.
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

mod agents;
mod bundled;
mod cache;
mod candidate;
mod catalog;
mod changes;
mod check;
mod claims;
mod discovery;
mod folders;
mod layout;
mod links;
mod names;
mod parallel;
mod plugins;
mod rank;
mod root;
mod scan;
mod skills;
mod sources;
mod tree;
mod weight;

pub use cache::Cache;
pub use camino::{Utf8Path, Utf8PathBuf};
pub use candidate::{Candidate, Outcome};
pub use catalog::{Catalog, LookupError, LookupErrorKind, ScanStats};
pub use changes::Changes;
pub use check::CheckReport;
pub use chimera_config::{Config, Environment, Key, Settings};
pub use chimera_frontmatter::{Dialect, Strictness};
pub use chimera_model::{
    Agent, Code, Diagnostic, Handle, Host, InvalidHandle, Invocation, Kind, Location, Name, Origin,
    Plugin, Resource, Scope, Severity, Skill, Source, ToolRule,
};
pub use discovery::Discovery;
pub use root::{Place, PlaceState};
pub use skills::{list_resources, read_resource, read_skill};
pub use sources::Sources;
