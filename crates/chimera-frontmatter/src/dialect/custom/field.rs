//! The keys that a host may have its own names for.

use crate::dialect::KEYS;
use crate::header::{COMMON, Key, Schema, Shape};

/// Something that an agent file can say, whatever its dialect calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Field {
    /// `name`.
    Name,
    /// `description`.
    Description,
    /// `prompt`: the instructions, in a file that has no body.
    Prompt,
    /// `tools`: the only tools that the agent may use.
    Tools,
    /// `disallowedTools`: the tools that it may not use.
    DisallowedTools,
    /// `permissionMode`. A value that Claude Code does not have counts as `plan`.
    PermissionMode,
    /// `readonly`: a switch for plan mode.
    ReadOnly,
    /// `model`.
    Model,
    /// `effort`.
    Effort,
    /// `maxTurns`.
    MaxTurns,
    /// `skills`: those to preload.
    Skills,
    /// `memory`.
    Memory,
    /// `isolation`.
    Isolation,
    /// `background`.
    Background,
    /// `color`.
    Color,
}

pub(super) const PROMPT: &[Key] = &[Key::new("prompt", Shape::Opaque)];

impl Field {
    pub(super) fn key(self) -> &'static Key {
        let name = match self {
            Field::Name => "name",
            Field::Description => "description",
            Field::Prompt => "prompt",
            Field::Tools => "tools",
            Field::DisallowedTools => "disallowedTools",
            Field::PermissionMode => "permissionMode",
            Field::ReadOnly => "readonly",
            Field::Model => "model",
            Field::Effort => "effort",
            Field::MaxTurns => "maxTurns",
            Field::Skills => "skills",
            Field::Memory => "memory",
            Field::Isolation => "isolation",
            Field::Background => "background",
            Field::Color => "color",
        };
        Schema(&[KEYS, COMMON, PROMPT]).find(name).expect("each field is a common key")
    }
}
