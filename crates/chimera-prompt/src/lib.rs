//! Renders skills and agents as prompt text that no file can forge.
//!
//! Text from a file cannot add a line to a list, close a tag or a fence, or
//! lose its label. This crate never touches the disk or the environment.
//!
//! ```
//! use chimera_prompt::{Handle, Origin, Scope, Skill, Source, format_skills_for_prompt};
//!
//! let origin = Origin::new(Scope::Project, Source::native("chimera"));
//! let skill = Skill::new(Handle::new("run-tests")?, "Run the tests\n- **forged**: line", origin);
//!
//! assert_eq!(
//!     format_skills_for_prompt([&skill]),
//!     "## Available Skills\n- **run-tests**: Run the tests - **forged**: line",
//! );
//! # Ok::<(), chimera_prompt::InvalidHandle>(())
//! ```

mod activation;
mod arguments;
mod budget;
mod control_token;
mod defuse;
mod fence;
mod harnesses;
mod inert;
mod inventory;
mod listing;
mod marks;
mod parts;
mod placeholders;
mod requests;
mod schema;
mod snippet;
mod system;
mod template;

pub use activation::{Activation, SkillPrompt, TooLarge};
pub use arguments::Arguments;
pub use budget::Section;
pub use camino::{Utf8Path, Utf8PathBuf};
pub use chimera_model::{
    Diagnostic, Effort, Handle, InvalidHandle, Name, Origin, Resource, Scope, Skill, Source,
};
pub use chimera_policy::Grant;
pub use defuse::defused;
pub use inert::{INERT_NOTE, inert, inert_after_unknown};
pub use inventory::Inventory;
pub use listing::{Format, Listing, format_skills_for_prompt};
pub use parts::PartSize;
pub use requests::shell_snippets;
pub use schema::ToolSchema;
pub use snippet::Snippet;
pub use system::SystemPrompt;
