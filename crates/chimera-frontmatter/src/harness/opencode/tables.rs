//! The tables of OpenCode's settings whose entries are agents and commands.

use chimera_model::Kind;

/// One such table.
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) key: &'static str,
    pub(crate) kind: Kind,
    /// The key of an entry's instructions.
    pub(crate) body: &'static str,
}

/// Version 1's come first, since they win a name from version 2's.
pub(crate) const TABLES: &[Table] = &[
    Table { key: "agent", kind: Kind::Agent, body: "prompt" },
    Table { key: "agents", kind: Kind::Agent, body: "system" },
    Table { key: "command", kind: Kind::Skill, body: "template" },
    Table { key: "commands", kind: Kind::Skill, body: "template" },
];

/// The agents that OpenCode has by itself, with instructions and limits that no file shows.
pub(crate) const BUILT_IN: [&str; 7] =
    ["build", "plan", "general", "explore", "title", "summary", "compaction"];
