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

mod candidate;
mod catalog;
mod changes;
mod check;
mod compare;
mod discovery;
mod findings;
mod found;
mod layout;
mod links;
mod names;
mod native_path;
mod pin;
mod place;
mod plan;
mod rank;
mod review;
mod site;
mod skill;
mod standalone;
mod switch;
mod switches;
mod text_link;
mod tree;
mod walk;
mod worktree;

pub use camino::{Utf8Path, Utf8PathBuf};
pub use candidate::{Candidate, Outcome};
pub use catalog::{Catalog, LookupError, LookupErrorKind};
pub use changes::Changes;
pub use check::{CheckOptions, CheckReport, Exclusion};
pub use chimera_config::{Config, Environment, Key, Settings};
pub use chimera_frontmatter::{Dialect, Strictness};
pub use chimera_fs::{FileSystem, MemoryFs};
pub use chimera_model::{
    Agent, Code, Diagnostic, Fingerprint, Handle, Harness, Host, InvalidHandle, Invocation, Kind,
    Location, Name, Origin, Plugin, Resource, Scope, Severity, Skill, Source, ToolRule,
};
pub use compare::{ComparedSkill, Comparison, Hindrance, HindranceKind};
pub use discovery::Discovery;
pub use findings::ScanStats;
pub use place::{Place, PlaceState};
pub use plan::Plan;
pub use plan::root::Root;
pub use plan::sources::Sources;
pub use review::Inventory;
pub use skill::body::read_skill;
pub use skill::resources::{list_resources, read_resource};
pub use standalone::{read_skill_at, scan_roots};
pub use walk::cache::Cache;
