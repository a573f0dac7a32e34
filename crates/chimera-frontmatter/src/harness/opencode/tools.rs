//! OpenCode's built-in permissions, and the tools that each covers.

use chimera_model::{Harness, Row, ToolNames};

use crate::dialect::canonical;

/// Each permission's own name comes first, then its aliases.
pub(super) const NAMES: ToolNames = Row::of(Harness::OpenCode).tool_names;

/// The tools of the built-in permission `action`.
pub(super) fn permission(action: &str) -> Option<&'static [&'static str]> {
    canonical(NAMES, action)
}

/// The name that OpenCode itself has for the permission that `action` stands for.
pub(super) fn own_name(action: &str) -> Option<&'static str> {
    let tools = permission(action)?;
    NAMES.iter().find(|(_, canonical)| *canonical == tools)?.0.first().copied()
}
