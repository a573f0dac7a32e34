//! What a harness's module has to say.

use crate::dialect::Dialect;
use crate::header::{COMMON, Key, Schema, Shape};
use crate::loaders::Loader;
use crate::loaders::agent::AgentLoader;

/// How one harness's files are written and read.
pub(crate) struct Formats {
    pub(crate) agents: &'static Dialect,
    pub(crate) agent_loader: AgentLoader,
    pub(crate) skills: Loader,
    /// Its [row](chimera_model::Row) says whether it has commands, and which files they are.
    pub(crate) commands: CommandFormat,
}

/// How a harness's slash commands are named, split and offered.
pub(crate) struct CommandFormat {
    pub(crate) layout: CommandLayout,
    pub(crate) schema: Schema,
    /// Whether a command has all of a skill's fields, and so is offered to the model too.
    pub(crate) is_skill: bool,
    /// Whether a `name` in the header replaces the one that the path gives.
    pub(crate) may_rename: bool,
    /// Whether a character of the path becomes `_` in the name.
    pub(crate) is_replaced: fn(char) -> bool,
    /// Whether it reads `argument-hint: [a] [b]` as meant, though that is not valid YAML.
    pub(crate) forgives_hint: bool,
}

/// Where a command's instructions are.
#[derive(Clone, Copy)]
pub(crate) enum CommandLayout {
    /// They follow a header, which may be left out.
    Markdown,
    /// They are under this key of a TOML file.
    Toml(&'static str),
}

impl CommandFormat {
    /// Markdown that its path names, and that only the owner may run.
    pub(super) const PLAIN: CommandFormat = CommandFormat {
        layout: CommandLayout::Markdown,
        schema: Schema(&[COMMON, PLAIN_KEYS]),
        is_skill: false,
        may_rename: false,
        is_replaced: |_| false,
        forgives_hint: false,
    };
}

/// People copy commands between harnesses, so each of these is known in all that are not skills.
const PLAIN_KEYS: &[Key] = &[
    Key::new("prompt", Shape::Opaque),
    Key::new("argument-hint", Shape::Word),
    Key::new("agent", Shape::Word),
    Key::new("mode", Shape::Word),
    Key::new("subtask", Shape::Word),
    Key::new("subagent", Shape::Word),
    Key::new("tools", Shape::Nested),
];
