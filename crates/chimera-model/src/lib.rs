//! The words that every `chimera-interop` layer shares.
//!
//! This crate holds values and the rules that define them. It touches neither
//! the disk nor the environment. Each layer re-exports the types that its API takes or
//! returns, and `chimera-interop` has those that a host needs.
//!
//! ```
//! use chimera_model::{Handle, Origin, Scope, Skill, Source};
//!
//! let origin = Origin::new(Scope::User, Source::foreign("~/.codex/skills"));
//! let skill = Skill::new(Handle::new("triage-flake")?, "Bisect a flaky test", origin);
//!
//! assert_eq!(skill.name(), "Triage-Flake"); // Names are compared without case.
//! assert_eq!(skill.source().as_str(), "~/.codex/skills");
//! # Ok::<(), chimera_model::InvalidHandle>(())
//! ```

mod agent;
mod ask;
mod code;
mod definition;
mod diagnostic;
mod digest;
mod directories;
mod harness;
mod header;
mod host;
mod keyword;
mod kind;
pub mod limits;
mod memory;
mod models;
mod name;
mod opt_in;
mod origin;
mod plugin;
mod posture;
mod refusal;
mod rule;
mod severity;
mod skill;
mod skill_file;
pub mod text;
mod tool;
mod tool_list;
mod value;
mod vocabulary;

pub use agent::{Agent, Color, Effort, Isolation, ToolAccess};
pub use ask::{Ask, AskKind};
pub use camino::{Utf8Path, Utf8PathBuf};
pub use code::Code;
pub use definition::Definition;
pub use diagnostic::{Diagnostic, Location, drop_repeats};
pub use digest::{Digest, Fingerprint, InvalidDigest};
pub use directories::{Directories, PLUGIN_ROOT};
pub use harness::{
    AgentPlace, AskValue, Commands, ConvertedCommands, DirVariable, Files, ForkKey, Harness, Keys,
    Manifest, ManualOnly, McpSpelling, Paths, PerHarness, PluginFormat, Plugins, Precedence,
    Prefixing, Reading, Reviewed, Row, SettingsFile, SkillRule, ToolNames, Words,
};
pub use header::{Header, HeaderError, Node, ScalarKind};
pub use host::{Conventions, Host, SkillsFolder};
pub use keyword::UnknownKeyword;
pub use kind::Kind;
pub use memory::{MemoryDir, MemoryScope};
pub use models::{Alias, Models, Role};
pub use name::{Handle, InvalidHandle, Name};
pub use opt_in::OptIn;
pub use origin::{Origin, Scope, Source};
pub use plugin::Plugin;
pub use posture::{Approval, Reach, Review};
pub use refusal::{Cause, EXPORT_REMEDY, PLACING_REMEDY, Refusal, WITHHELD_SWITCH};
pub use rule::{ToolPattern, ToolRule};
pub use severity::Severity;
pub use skill::{Form, Invocation, Resource, Skill, ToolList};
pub use skill_file::{SIDECAR_FILE, SKILL_FILE, is_skill_file, skill_folder};
pub use tool::{Tool, ToolKind};
pub use tool_list::InvalidToolList;
pub use value::Value;
pub use vocabulary::{CanonicalTool, Vocabulary};
