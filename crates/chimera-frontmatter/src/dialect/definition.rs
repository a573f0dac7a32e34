//! What a dialect consists of.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::RefUnwindSafe;

use camino::Utf8Path;
use chimera_model::{
    Agent, Diagnostic, Harness, Kind, ToolNames, ToolPattern, ToolRule, Vocabulary,
};

use super::file::AgentFile;
use super::keys::KEYS;
use super::naming::Naming;
use crate::header::{COMMON, Schema};

type ReadTool = dyn Fn(&str) -> Option<Vec<ToolPattern>> + Sync + RefUnwindSafe;
type ReadFile = dyn Fn(&mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic> + Sync + RefUnwindSafe;
type Narrow = fn(Agent, &mut AgentFile<'_, '_>) -> Result<Agent, Diagnostic>;

/// The canonical names that `name`, in any case, stands for in `table`.
pub(crate) fn canonical(table: ToolNames, name: &str) -> Option<&'static [&'static str]> {
    let row = table.iter().find(|(own, _)| own.iter().any(|own| own.eq_ignore_ascii_case(name)));
    row.map(|(_, canonical)| *canonical)
}

/// Whose format a dialect is.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Harness(Harness),
    /// The host's, under this name.
    Host(&'static str),
}

/// One harness's format for agent files, and where it keeps them.
///
/// [`Dialect::of`] and [`Dialect::named`] give a built-in one, and [`Dialect::builder`] makes a host's own.
pub struct Dialect {
    pub(crate) owner: Owner,
    pub(crate) extension: &'static str,
    pub(crate) naming: Naming,
    pub(crate) schema: Schema,
    pub(crate) telltale_keys: &'static [&'static str],
    /// Whether `schema` has every key and spelling that the format's own program reads.
    pub(crate) knows_all_keys: bool,
    /// Whether a tool that is not known here is likely a mistake, and not one of the harness's own.
    pub(crate) knows_all_tools: bool,
    /// Whether the harness's own `tools` is a table, where Claude Code's is a list of names.
    pub(crate) has_table_of_tools: bool,
    pub(crate) tool_names: ToolNames,
    /// Reads a name that is not in `tool_names`, such as an MCP tool's.
    pub(crate) other_tool: &'static ReadTool,
    /// The remedy for a restriction that cannot be applied, in the harness's own spelling.
    pub(crate) how_to_restrict: &'static str,
    /// Reads the file and the keys that are the harness's own.
    pub(crate) read: &'static ReadFile,
    /// Reads those of its own keys that the harness's settings can set for an agent too.
    pub(crate) read_settings: Narrow,
    /// The part of `read` that applies the restrictions that are the harness's own.
    pub(crate) narrow: Narrow,
}

impl Dialect {
    /// Claude Code's kind of file, for a dialect to state only how it differs.
    pub(crate) const fn base(owner: Owner, read: &'static ReadFile) -> Dialect {
        Dialect {
            owner,
            extension: "md",
            naming: Naming::HeaderOrFile,
            schema: Schema(&[KEYS, COMMON]),
            telltale_keys: &[],
            knows_all_keys: false,
            knows_all_tools: false,
            has_table_of_tools: false,
            tool_names: &[],
            other_tool: &|_| None,
            how_to_restrict: "write `tools:` with the only tools that it may use, \
                `disallowedTools:` with those that it may not, or `permissionMode: plan`",
            read,
            read_settings: |agent, _| Ok(agent),
            narrow: |agent, _| Ok(agent),
        }
    }

    /// The harness's name, in lower case, or the name that the host gave it.
    pub fn name(&self) -> &'static str {
        match self.owner {
            Owner::Harness(harness) => harness.as_str(),
            Owner::Host(name) => name,
        }
    }

    /// The harness whose format this is. The host's own format has none.
    pub fn harness(&self) -> Option<Harness> {
        if let Owner::Harness(harness) = self.owner { Some(harness) } else { None }
    }

    /// Its agents folders in a project.
    pub fn project_dirs(&self) -> &'static [&'static str] {
        self.harness().map_or(&[], |harness| harness.project_dirs(Kind::Agent))
    }

    /// Its agents folders in the home, each starting with `~`.
    pub fn user_dirs(&self) -> &'static [&'static str] {
        self.harness().map_or(&[], |harness| harness.user_dirs(Kind::Agent))
    }

    /// The extension of its files.
    pub fn extension(&self) -> &'static str {
        self.extension
    }

    /// Keys that no other harness gives an agent in Markdown, and that so tell whose a file is.
    pub fn telltale_keys(&self) -> &'static [&'static str] {
        self.telltale_keys
    }

    /// The name that a file at `path` gives its agent, where nothing else names it.
    pub fn name_of_file<'a>(&self, path: &'a Utf8Path) -> &'a str {
        self.naming.name_of_file(path)
    }

    /// How many of `rules` name a tool that this format does not know.
    pub fn count_unknown(&self, rules: &[ToolRule]) -> usize {
        rules.iter().filter(|&rule| !self.translate(rule.clone()).is_known()).count()
    }

    /// The harness's own names for tools.
    pub(crate) fn own_tool_names(&self) -> impl Iterator<Item = &'static str> {
        self.tool_names.iter().flat_map(|(own, _)| own.iter().copied())
    }

    /// The canonical names that the harness's own `name` stands for.
    pub(crate) fn meaning(&self, name: &str) -> Option<Vec<ToolPattern>> {
        Some(canonical(self.tool_names, name)?.iter().copied().map(ToolPattern::new).collect())
    }

    /// Whether `name` is one of the harness's own tools, or one that every dialect knows.
    pub(crate) fn knows_tool(&self, name: &str) -> bool {
        self.meaning(name).is_some() || self.translate(ToolRule::named(name)).is_known()
    }

    /// Gives `rule` the meaning that it has in this harness. Claude Code's names keep theirs.
    pub(crate) fn translate(&self, rule: ToolRule) -> ToolRule {
        let name = rule.name();
        if Vocabulary::Claude.canonical(name) == Some(name) || name.starts_with("mcp__") {
            return rule;
        }
        match self.meaning(name).or_else(|| (self.other_tool)(name)) {
            Some(patterns) => rule.with_patterns(patterns),
            None => rule,
        }
    }
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Dialect) -> bool {
        // Each dialect exists once, and two may share a name.
        std::ptr::eq(self, other)
    }
}

impl Eq for Dialect {}

impl Hash for Dialect {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Debug for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Dialect").field(&self.name()).finish()
    }
}
