//! The built-in dialects, one module each, and the table that lists them.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod native;
mod opencode;

use super::definition::Dialect;

/// The harnesses that `agents.harnesses` can name, in the order of their precedence.
static HARNESSES: &[&Dialect] =
    &[&codex::DIALECT, &gemini::DIALECT, &opencode::DIALECT, &copilot::DIALECT, &cursor::DIALECT];

impl Dialect {
    /// Claude Code's format.
    pub fn claude() -> &'static Dialect {
        &claude::DIALECT
    }

    /// The format of the host's own agents folder. A file with a `name` is read as Claude Code's.
    pub fn native() -> &'static Dialect {
        &native::DIALECT
    }

    /// The other harnesses' formats: Codex, Gemini CLI, OpenCode, Copilot and Cursor.
    pub fn harnesses() -> &'static [&'static Dialect] {
        HARNESSES
    }
}
