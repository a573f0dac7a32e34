//! Tells an owner or a publisher about the files that a scan loads, and about those that it does not.
//!
//! An [`Audit`] checks files for problems, compares what each harness loads, reviews what third parties
//! ask for, and exports agents to other harnesses. A host that only loads definitions needs none of
//! it. Every call blocks on the disk.
//!
//! ```
//! use std::sync::Arc;
//!
//! use chimera_audit::{Audit, CheckOptions, Code, Config, Discovery, Environment, Host, MemoryFs};
//!
//! let files = MemoryFs::new().with_file("/kit/ship/SKILL.md", "---\ndescription: Ships: now\n---\n");
//! let config = Config::new(Host::default(), Environment::new());
//! let discovery = Discovery::new("/kit", Host::default(), Environment::new());
//! let discovery = discovery.with_file_system(Arc::new(files));
//!
//! let report = Audit::new(&discovery, &config).check(&CheckOptions::new().with_paths(["."]));
//! assert_eq!(report.diagnostics()[0].code(), Code::YamlInvalid);
//! ```

mod audit;
mod check;
mod compare;
mod export;
mod review;
mod survey;
pub mod view;

pub use audit::Audit;
pub use camino::{Utf8Path, Utf8PathBuf};
pub use check::{CheckOptions, CheckReport};
pub use chimera_config::{Actor, Config, Environment};
pub use chimera_discovery::{Catalog, Discovery};
pub use chimera_frontmatter::{Dialect, Strictness};
pub use chimera_fs::MemoryFs;
pub use chimera_model::{
    Ask, AskKind, Code, Diagnostic, Digest, Harness, Host, Kind, Name, Refusal, Skill,
};
pub use compare::{ComparedFile, Comparison, Hindrance, HindranceKind, Likeness};
pub use export::{ExportOptions, ExportPlan};
pub use survey::Exclusion;
