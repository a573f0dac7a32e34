//! All that this crate knows of each harness, in the module of its name.
//!
//! To add a harness, give it a module with its [`Formats`], and a line in [`FORMATS`].

pub(crate) mod claude;
mod codex;
mod copilot;
mod cursor;
mod formats;
mod gemini;
pub(crate) mod opencode;

use std::sync::LazyLock;

use chimera_model::{Diagnostic, Harness, PerHarness, text};

pub use self::claude::claude_reads_header;
use self::formats::Formats;
pub(crate) use self::formats::{CommandFormat, CommandLayout};
pub use self::opencode::NAMES_THAT_STOP_OPENCODE;
use crate::dialect::Dialect;
use crate::loaders::agent::AgentLoader;
use crate::loaders::{Loader, SkillFile};

static FORMATS: PerHarness<&Formats> = PerHarness {
    claude: &claude::FORMATS,
    codex: &codex::FORMATS,
    gemini: &gemini::FORMATS,
    opencode: &opencode::FORMATS,
    copilot: &copilot::FORMATS,
    cursor: &cursor::FORMATS,
};

impl Loader {
    pub(crate) fn of(harness: Harness) -> &'static Loader {
        &FORMATS.get(harness).skills
    }
}

impl AgentLoader {
    pub(crate) fn of(harness: Harness) -> &'static AgentLoader {
        &FORMATS.get(harness).agent_loader
    }
}

impl CommandFormat {
    pub(crate) fn of(harness: Harness) -> &'static CommandFormat {
        &FORMATS.get(harness).commands
    }
}

/// The name under which `harness` itself loads a `SKILL.md` that lies in a folder called `folder`.
///
/// `bytes` is the whole file, as it was saved.
///
/// # Errors
///
/// The first reason that it refuses the file, and what to change. The reason does not name the
/// harness, so equal ones can be shown once.
///
/// ```
/// use chimera_frontmatter::{Harness, loads_in};
///
/// let file = b"---\ndescription: Review a diff\n---\nBe brief.\n";
/// assert_eq!(loads_in(Harness::Codex, file, "review").unwrap(), "review");
///
/// let refusal = loads_in(Harness::Gemini, file, "review").unwrap_err();
/// assert_eq!(refusal.problem(), "it has no `name`");
/// ```
pub fn loads_in(harness: Harness, bytes: &[u8], folder: &str) -> Result<String, Diagnostic> {
    SkillFile::new(bytes, None).loads_in(harness, folder)
}

impl SkillFile<'_> {
    /// What [`loads_in`] says of this file.
    pub fn loads_in(&self, harness: Harness, folder: &str) -> Result<String, Diagnostic> {
        Ok(Loader::of(harness).load(self, harness.skill_rules(), folder)?.0)
    }
}

impl Dialect {
    /// The format of `harness`'s agents.
    pub fn of(harness: Harness) -> &'static Dialect {
        FORMATS.get(harness).agents
    }

    /// Claude Code's format, which is the default.
    pub fn claude() -> &'static Dialect {
        Dialect::of(Harness::Claude)
    }

    /// Every other harness's format, in the order of their precedence.
    pub fn harnesses() -> &'static [&'static Dialect] {
        static OTHERS: LazyLock<Vec<&Dialect>> = LazyLock::new(|| {
            let all = Harness::ALL.iter().map(|&harness| Dialect::of(harness));
            all.filter(|&dialect| dialect != Dialect::claude()).collect()
        });
        &OTHERS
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
    std::iter::once(Dialect::native())
        .chain(Harness::ALL.iter().map(|&harness| Dialect::of(harness)))
}

/// A name that no built-in dialect has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no dialect is called `{}`; use one of {}", .0.escape_debug(), names())]
pub struct UnknownDialect(String);

fn names() -> String {
    built_in().map(Dialect::name).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_of_the_table_is_its_own_harnesses() {
        for &harness in Harness::ALL {
            assert_eq!(Dialect::of(harness).harness(), Some(harness));
        }
    }
}
