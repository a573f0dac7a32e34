//! Loads the skills and subagents that people keep for coding-agent harnesses.
//!
//! ```
//! use chimera_interop::{DiscoverOptions, Environment, discover_all_skills, format_skills_for_prompt};
//!
//! let options = DiscoverOptions::new().environment(Environment::new());
//! let catalog = discover_all_skills(".", &options);
//! assert!(format_skills_for_prompt(catalog.skills()).starts_with("## Available Skills"));
//! ```

pub use camino::{Utf8Path, Utf8PathBuf};
pub use chimera_config as config;
pub use chimera_config::{Environment, Key, Settings, default_foreign_skill_dirs};
pub use chimera_discovery as discovery;
pub use chimera_discovery::{Cache, Catalog, Sources, Strictness};
pub use chimera_frontmatter as frontmatter;
pub use chimera_model as model;
pub use chimera_model::{
    Agent, Approval, Code, Diagnostic, Host, Kind, Origin, Reach, Scope, Severity, Skill, Source,
    Tool, ToolKind, ToolRule, Vocabulary,
};
pub use chimera_policy as policy;
pub use chimera_policy::{Call, Decision, Grant, Offer};
pub use chimera_prompt as prompt;
pub use chimera_prompt::{
    Activation, Format, Listing, Section, ToolSchema, format_skills_for_prompt,
};
pub use chimera_session::{
    DiscoverOptions, Error, ErrorKind, ForeignConfig, Interop, InteropBuilder, Run, Session,
    discover_all_skills, discover_foreign_skills, is_memory_path, memory_pathspecs,
    resolve_foreign_config,
};
