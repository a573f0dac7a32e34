//! The built-in dialects, one module each, and the table that lists them.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod native;
mod opencode;

use chimera_model::text;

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

    /// The built-in dialect that has this [`name`](Self::name), in any case.
    ///
    /// ```
    /// use chimera_frontmatter::Dialect;
    ///
    /// assert_eq!(Dialect::named("codex")?.extension(), "toml");
    /// # Ok::<(), chimera_frontmatter::UnknownDialect>(())
    /// ```
    pub fn named(name: &str) -> Result<&'static Dialect, UnknownDialect> {
        let found = built_in().find(|dialect| dialect.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| UnknownDialect(text::shorten(name, 40).to_string()))
    }
}

fn built_in() -> impl Iterator<Item = &'static Dialect> {
    [Dialect::native(), Dialect::claude()].into_iter().chain(HARNESSES.iter().copied())
}

/// A name that no built-in dialect has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no dialect is called `{}`; use one of {}", .0.escape_debug(), names())]
pub struct UnknownDialect(String);

fn names() -> String {
    built_in().map(Dialect::name).collect::<Vec<_>>().join(", ")
}
