//! Loads the skills, slash commands and subagents that people keep for coding-agent harnesses.
//!
//! It loads what the author meant, says what became of every file, and lets a
//! file only narrow what the session allows.
//!
//! ```
//! use chimera_interop::{Call, Decision, Environment, Interop, Offer, Vocabulary};
//!
//! // A project with one agent, whose header is not even valid YAML.
//! let project = std::env::temp_dir().join(format!("interop-example-{}", std::process::id()));
//! std::fs::create_dir_all(project.join(".claude/agents"))?;
//! std::fs::write(
//!     project.join(".claude/agents/reviewer.md"),
//!     "---\nname: reviewer\ndescription: Reviews: code\ntools: Read, Bash(git *)\n---\nBe brief.",
//! )?;
//!
//! // Without `environment`, the owner's home, variables and config.toml are used.
//! let interop = Interop::builder(&project).environment(Environment::new()).build();
//! let catalog = interop.scan();
//! let tools = Vocabulary::Claude.tools(["Read", "Edit", "Bash"]);
//! let session = interop.session(Offer::new(tools).authorizing_each_call());
//!
//! assert!(session.skills_prompt(&catalog).starts_with("## Available Skills"));
//! let instructions = session.activate(catalog.skill("algo-bfs")?, "")?;
//! assert!(instructions.text().contains("invariant"));
//!
//! let run = session.start(catalog.agent("reviewer")?)?;
//! assert_eq!(run.grant().labels(), ["Read", "Bash(git *)"]);
//! assert_eq!(run.authorize(&Call::new("Bash").with_command("git diff")), Decision::Allow);
//! assert!(matches!(run.authorize(&Call::new("Edit")), Decision::Deny(_)));
//! std::fs::remove_dir_all(project)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to start
//!
//! The harness that embeds this library is the **host**, and its user is the **owner**.
//!
//! | Type | Is |
//! |---|---|
//! | [`Interop`] | one project, as one host sees it |
//! | [`Plan`] | the [`Root`]s that it searches, highest-ranked first, on the disk or another [`FileSystem`] |
//! | [`Catalog`] | what one scan found, with a [`Diagnostic`] for each problem |
//! | [`Session`] | one conversation: the host's [`Offer`] of tools, under the owner's settings |
//! | [`Run`] | an agent in a session, with its system prompt and its [`Grant`] |
//! | [`Skill`], [`Agent`] | one definition, with its whole [`Header`] for serde; a command is a skill of another [`Form`] |
//! | [`Call`], [`Decision`] | a tool call that a model wants to make, and the answer: allow, ask or deny |
//! | [`Dialect`] | a format of agent files: a [`Harness`]'s, or the host's own |
//! | [`SearchIndex`] | skills, ready to be ranked against a query |
//!
//! A host that wants only skills can call [`discover_all_skills`] and
//! [`format_skills_for_prompt`]. One that has its own folders can call [`scan_roots`] and read
//! [`Catalog::skill_files`], and one that has its own walk, [`parse_skill`] and [`parse_agent`].
//!
//! All that the command line shows is in [`view`], as values that serialise to its JSON.
//!
//! The types that most hosts need are at the top level. The rest are under the
//! name of their layer, and each layer is also a crate that works alone. A few methods take or
//! return a type that this crate does not export, such as `Node`. Those methods are for the layers
//! themselves, and may change in any release.
//!
//! The default feature `audit` has what `check`, `harnesses`, `review` and `agents export` do. A host
//! that only loads definitions can leave it out with `default-features = false`.
//!
//! Nothing here is async. A call that waits for the disk says that it blocks.
//! The MCP server needs an async runtime, so it is a crate apart, `chimera-mcp`.

// Each name is listed, since a layer also exports what only the other layers need. List a name if a
// user page shows it, or if it is the input or result of something that a page shows.

pub use camino::{Utf8Path, Utf8PathBuf};

#[cfg(feature = "audit")]
pub use chimera_audit::{CheckOptions, ExportOptions};
pub use chimera_config::{
    Actor, Environment, Key, SettingValue, Settings, default_foreign_skill_dirs,
};
pub use chimera_discovery::{
    Cache, Catalog, Found, LookupError, Plan, Root, ScanOptions, Sources, Touched, list_resources,
    read_agent_at, read_resource, read_skill, read_skill_at, scan_roots, scan_roots_with,
};
pub use chimera_frontmatter::{Dialect, Strictness, parse_agent, parse_skill};
pub use chimera_fs::{FileSystem, MemoryFs};
pub use chimera_model::{
    Agent, Approval, Cause, Code, Definition, Diagnostic, Form, Handle, Harness, Header,
    HeaderError, Host, Invocation, Kind, Name, Origin, Reach, Scope, Severity, Skill, Source, Tool,
    ToolKind, ToolList, ToolRule, Vocabulary,
};
pub use chimera_policy::{
    Call, Decision, Grant, Offer, Reason, Removal, SavedLedger, SkillNarrowing, Taint, TaintKind,
    TaintLedger,
};
pub use chimera_prompt::{
    Activation, Arguments, Format, Listing, Section, Snippet, ToolSchema, format_skills_for_prompt,
};
pub use chimera_search::SearchIndex;
pub use chimera_session::{
    ActiveSkill, DiscoverOptions, Error, ForeignConfig, Interop, InteropBuilder, Matches, Run,
    Session, discover_all_skills, discover_foreign_skills, is_memory_path, memory_pathspecs,
    resolve_foreign_config,
};

/// Checks files for problems, compares what each harness loads, reviews third parties, and exports agents.
#[cfg(feature = "audit")]
pub mod audit {
    pub use chimera_audit::{
        Audit, CheckOptions, CheckReport, ComparedFile, Comparison, Exclusion, ExportOptions,
        ExportPlan, Hindrance, HindranceKind, Likeness,
    };
}

/// Settings, each with the layer that set it.
pub mod config {
    pub use chimera_config::{
        Actor, Config, DisabledList, Environment, InvalidSetting, Key, Layer, SettingValue,
        Settings, UnknownKey, all_sources, default_foreign_skill_dirs,
    };
}

/// Where files are, which one wins each name, and what became of the rest.
pub mod discovery {
    pub use chimera_discovery::{
        Cache, Candidate, Catalog, Changes, Discovery, Found, LookupError, Outcome, Place,
        PlaceState, Plan, Root, ScanOptions, ScanStats, Sources, Touched, list_resources,
        read_agent_at, read_resource, read_skill, read_skill_at, scan_roots, scan_roots_with,
    };
}

/// Turns the bytes of one file into a skill or an agent, and lints it.
pub mod frontmatter {
    pub use chimera_frontmatter::{
        Dialect, DialectBuilder, Field, Naming, Parsed, Strictness, Syntax, UnknownDialect,
        found_by, lint_agent, lint_skill, loads_in, parse_agent, parse_skill,
    };
}

/// The file system that every layer reads through, and what it takes to implement one.
pub mod fs {
    pub use chimera_fs::{Disk, Entries, FileKind, FileSystem, MemoryFs, Metadata, OpenFile};
}

/// The types that the layers share.
pub mod model {
    pub use chimera_model::{
        Agent, Alias, Approval, Ask, AskKind, Cause, Code, Color, Definition, Diagnostic, Digest,
        Effort, Form, Handle, Harness, Header, HeaderError, Host, InvalidDigest, InvalidHandle,
        InvalidToolList, Invocation, Isolation, Kind, Location, MemoryDir, MemoryScope, Models,
        Name, Origin, Plugin, Reach, Refusal, Resource, Review, Role, Scope, Severity, Skill,
        SkillRule, Source, Tool, ToolAccess, ToolKind, ToolList, ToolPattern, ToolRule,
        UnknownKeyword, Value, Vocabulary,
    };

    /// How many results a search gives, and how large a file may be.
    pub mod limits {
        pub use chimera_model::limits::{FILE_BYTES, MOST_SEARCH_RESULTS, SEARCH_RESULTS};
    }

    /// Shows text from a file without letting it act on a terminal.
    pub mod text {
        pub use chimera_model::text::one_line;
    }
}

/// Narrows an agent to its session, and decides each tool call.
pub mod policy {
    pub use chimera_policy::{
        Call, Decision, Grant, ModelChoice, Offer, PathResolver, Policy, Reason, Removal,
        SavedLedger, SkillNarrowing, Taint, TaintKind, TaintLedger,
    };
}

/// Prompt text that no file can forge.
pub mod prompt {
    pub use chimera_prompt::{
        Activation, Arguments, Format, Listing, PartSize, Section, Snippet, ToolSchema,
        format_skills_for_prompt,
    };
}

/// Ranks skills against a query.
pub mod search {
    pub use chimera_search::SearchIndex;
}

/// What the command line shows, as owned values that a host can read, keep or serialise.
///
/// A view serialises to the JSON of the command that it names. Keys and fields are only ever added.
/// Text from files is as it was written, so it is not yet safe for a terminal or a prompt.
pub mod view {
    #[cfg(feature = "audit")]
    pub use chimera_audit::view::{
        Check, Checked, Cut, ElsewhereEntry, ExportReport, ExportedAgent, HarnessEntry,
        HarnessTable, KeptExport, ListedSkill, Namesake, RepeatedSkill, ReviewItem, ReviewReport,
        ReviewStatus, Revocation, RevokedEntry, RevokedFile, Sighting, SkillListing, SourceSummary,
        Spot, Step, UnexportedAgent,
    };
    pub use chimera_session::view::{
        AgentDetail, AgentEntry, AgentList, CandidateEntry, Cause, FullAgentList, FullSkillList,
        Memory, Model, Overview, PromptSection, Refusal, RefusedEntry, RemovedTool, ResourceFile,
        SettingDetail, SettingEntry, SettingList, SkillDetail, SkillEntry, SkillList, SkillMatches,
        SkillTokens, SourceEntry, TaintList, UnapprovedEntry, Verdict, Why,
    };
}
