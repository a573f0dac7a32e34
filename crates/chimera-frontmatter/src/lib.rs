//! Turns the bytes of a skill or agent file into a definition.
//!
//! Parsing is tolerant: a header that is not valid YAML is recovered key by
//! key, with a warning. It is also bounded, so no input makes it hang or run
//! out of memory. This crate never touches the disk or the environment.
//!
//! ```
//! use chimera_frontmatter::{Code, Origin, parse_skill};
//!
//! let file = b"---\ndescription: Review on two axes: style and logic\n---\nBe brief.\n";
//! let parsed = parse_skill(file, "review", Origin::default());
//!
//! assert_eq!(parsed.diagnostics()[0].code(), Code::YamlInvalid);
//! let skill = parsed.into_result()?;
//! assert_eq!(skill.description(), "Review on two axes: style and logic");
//! # Ok::<(), chimera_frontmatter::Diagnostic>(())
//! ```

mod agent;
mod any_header;
mod body;
mod command;
mod description;
mod dialect;
mod harness;
mod header;
mod inline;
mod lint;
mod loaders;
mod parsed;
mod skill;
mod skim;
mod syntax;
mod verdict;

pub use agent::parse_agent;
pub use any_header::any_header;
pub use body::load_body;
pub use camino::Utf8Path;
pub use chimera_fs::FileKind;
pub use chimera_model::{
    Agent, Code, Diagnostic, Harness, Header, Name, Node, Origin, Scope, Skill, Source, ToolRule,
    Value,
};
pub use command::{command_name, parse_command, parse_declared_command};
pub use dialect::{Dialect, DialectBuilder, Field, Naming, Syntax};
pub use harness::{NAMES_THAT_STOP_OPENCODE, UnknownDialect, claude_reads_header, loads_in};
pub use inline::{Include, InlineEntry, parse_inline_agent, parse_inline_command};
pub use lint::{
    Strictness, conforming_header, lint_agent, lint_file_name, lint_inline, lint_parsed_agent,
    lint_parsed_skill, lint_refused_agent, lint_skill,
};
pub use loaders::{Blurb, SkillFile, agent_found_by, found_by};
pub use parsed::Parsed;
pub use skill::{apply_sidecar, parse_skill, parse_skill_head};
pub use skim::{Skim, skim_header};
pub use syntax::{DocumentError, DocumentSyntax, parse_document};
pub use verdict::{
    AgentVerdict, CodexRole, Ignored, agent_loads_in, codex_role_loads, inline_agent_loads,
};
