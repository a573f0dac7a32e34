//! What a harness's module says of its own loader of agents.

use camino::Utf8Path;
use chimera_model::{Diagnostic, Location, Node, ToolRule};

use super::file::SkillFile;
use crate::header::{fold, same_key};
use crate::syntax::line::lines;

/// How one harness itself reads an agent's file.
pub(crate) struct AgentLoader {
    /// Gives the agent, or the first reason that there is none.
    pub(crate) load: fn(&Offered<'_>) -> Result<Loaded, Diagnostic>,
    /// What to do about a restriction that it does not have. Other harnesses may read the same
    /// file, so this never says to remove one.
    pub(crate) how_to_restrict: &'static str,
}

/// A file that a harness has found.
pub(crate) struct Offered<'a> {
    pub(crate) file: SkillFile<'a>,
    /// Its path below the agents folder.
    pub(crate) path: &'a Utf8Path,
    pub(crate) is_in_plugin: bool,
    pub(crate) role: Option<&'a CodexRole>,
}

/// A table `[agents.NAME]` of Codex's settings, which supplies what its `config_file` lacks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CodexRole {
    /// The table's key.
    pub name: String,
    /// Whether it has a `description`.
    pub has_description: bool,
}

/// An agent as a harness has it.
pub(crate) struct Loaded {
    pub(crate) name: String,
    /// The keys that its own parser found.
    pub(crate) fields: Node,
    /// The only restrictions that it applies.
    pub(crate) applies: &'static [Applied],
    /// Why its parser lost some of the header, or all.
    pub(crate) loss: Option<Diagnostic>,
}

impl Loaded {
    pub(crate) fn new(name: String, fields: Node, applies: &'static [Applied]) -> Loaded {
        Loaded { name, fields, applies, loss: None }
    }
}

/// A restriction that a harness has: its exact key, and what it passes over in a value.
pub(crate) type Applied = (&'static str, fn(&Seen<'_>) -> Option<Gap>);

/// A restriction that a harness's parser has found.
pub(crate) struct Seen<'a> {
    pub(crate) value: &'a Node,
    /// All the keys that it found.
    pub(crate) header: &'a Node,
    /// The tools that the restriction lists, in our reading.
    pub(crate) listed: &'a [ToolRule],
}

/// The part of a restriction that a harness passes over.
pub(crate) struct Gap {
    /// The key inside the restriction, if only that one is passed over.
    pub(crate) inner: Option<String>,
    /// Ends the sentence that starts with the restriction's key.
    pub(crate) problem: String,
    pub(crate) remedy: String,
}

impl Gap {
    pub(crate) fn new(problem: impl Into<String>, remedy: impl Into<String>) -> Gap {
        Gap { inner: None, problem: problem.into(), remedy: remedy.into() }
    }

    pub(crate) fn at(inner: &str, remedy: impl Into<String>) -> Gap {
        Gap { inner: Some(inner.to_owned()), ..Gap::new("is not applied", remedy) }
    }

    /// The first filter of an MCP server's tools that is not spelled as one of `applied`.
    pub(crate) fn in_servers(servers: &Node, applied: &[&str], remedy: &str) -> Option<Gap> {
        servers.fields().find_map(|(server, settings)| {
            let (key, _) = settings.fields().find(|&(key, value)| {
                let is_off = same_key(key, "enabled") && value.as_switch() != Some(true);
                (is_off || fold(key).ends_with("tools")) && !applied.contains(&key)
            })?;
            Some(Gap::at(&format!("{server}.{key}"), remedy))
        })
    }
}

impl Offered<'_> {
    /// The file's name without its last ending.
    pub(crate) fn stem(&self) -> &str {
        self.path.file_stem().unwrap_or_default()
    }

    /// Points `refusal` at the line of the top-level `key` of a Markdown file's header.
    pub(crate) fn at_key(&self, key: &str, refusal: Diagnostic) -> Diagnostic {
        let text = self.file.text();
        let is_its_line = |line: &str| {
            line.split_once(':')
                .is_some_and(|(own, _)| own.trim_end().trim_matches(['"', '\'']) == key)
        };
        let span = lines(text, 0..text.len()).find(|line| is_its_line(line.text));
        let span = span.map_or(0..0, |line| line.start..line.end());
        refusal.with_location(Location::new(text, span).with_credentials_masked())
    }
}
