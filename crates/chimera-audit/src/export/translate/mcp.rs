//! Which MCP tools an agent may use, whatever servers a session turns out to have.
//!
//! Each pattern in its rules is offered to the policy as if it were a tool. A rule matches such a
//! tool only if it covers the whole pattern, so what is left is to look for partial overlaps.

use std::collections::BTreeSet;
use std::fmt;

use chimera_model::{CanonicalTool, Tool, ToolKind, ToolPattern, ToolRule};
use chimera_policy::Grant;
use wildmatch::WildMatch;

/// Some tools of some servers. In either name, `*` is any text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct McpTools {
    pub(super) server: String,
    pub(super) tool: String,
}

impl McpTools {
    pub(super) fn all() -> McpTools {
        McpTools { server: "*".to_owned(), tool: "*".to_owned() }
    }

    pub(super) fn as_tool(&self) -> Tool {
        Tool::new(self.to_string(), ToolKind::Unknown).on_mcp_server(&self.server, &self.tool)
    }

    /// Whether it is one tool or one whole server, in letters that every harness takes.
    pub(super) fn is_plain(&self) -> bool {
        let is_plain = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphanumeric())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        };
        is_plain(&self.server) && (self.tool == "*" || is_plain(&self.tool))
    }

    /// Its name where `_` joins the server to the tool.
    pub(super) fn joined(&self) -> String {
        format!("{}_{}", self.server, self.tool)
    }

    pub(super) fn covers(&self, other: &McpTools) -> bool {
        covers(&self.server, &other.server) && covers(&self.tool, &other.tool)
    }

    fn may_overlap(&self, other: &McpTools) -> bool {
        may_overlap(&self.server, &other.server) && may_overlap(&self.tool, &other.tool)
    }
}

/// Shows it as Claude Code spells it.
impl fmt::Display for McpTools {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == McpTools::all() {
            f.write_str("mcp__*")
        } else {
            write!(f, "mcp__{}__{}", self.server, self.tool)
        }
    }
}

/// The patterns in an agent's rules, sorted into those that it holds and those that it does not.
#[derive(Debug, Default)]
pub(super) struct Mcp {
    pub(super) held: Vec<McpTools>,
    pub(super) withheld: BTreeSet<McpTools>,
    /// Denied names that are no known tool's. Each may be an MCP tool's, or a custom one's.
    pub(super) denied_names: BTreeSet<String>,
}

impl Mcp {
    pub(super) fn add_allowance(&mut self, rule: &ToolRule) {
        for pattern in rule.patterns() {
            match pattern {
                ToolPattern::Mcp { server, tool, .. } => {
                    self.withheld.insert(McpTools { server: server.clone(), tool: tool.clone() });
                }
                ToolPattern::AllBut(excepted) => self.add_denial(excepted),
                _ => {}
            }
        }
    }

    pub(super) fn add_denial(&mut self, rule: &ToolRule) {
        self.add_allowance(rule);
        let plainer = rule.plainer();
        for pattern in plainer.as_ref().unwrap_or(rule).patterns() {
            if let ToolPattern::Named(name) = pattern
                && !CanonicalTool::is_named_anywhere(name)
            {
                let name = name.strip_prefix("mcp_").unwrap_or(name);
                self.denied_names.insert(name.replace('/', "_"));
            }
        }
        plainer.iter().for_each(|plainer| self.add_allowance(plainer));
    }

    /// The patterns that the rules have named, but for the one of all MCP tools.
    pub(super) fn named(&self) -> impl Iterator<Item = &McpTools> {
        self.withheld.iter().filter(|tools| **tools != McpTools::all())
    }

    /// Moves what `grant` holds out of what is withheld.
    pub(super) fn sort_out(&mut self, grant: &Grant) {
        self.withheld.insert(McpTools::all());
        let held = grant.tools().filter_map(Tool::mcp);
        self.held =
            Vec::from_iter(held.map(|(server, tool)| McpTools {
                server: server.to_owned(),
                tool: tool.to_owned(),
            }));
        for tools in &self.held {
            self.withheld.remove(tools);
        }
    }

    /// Whether no tool is withheld, of any server.
    pub(super) fn is_whole(&self) -> bool {
        self.withheld.is_empty() && self.denied_names.is_empty()
    }

    /// Whether the agent may have every one of `tools`, which it holds as a pattern.
    pub(super) fn holds_all_of(&self, tools: &McpTools) -> bool {
        let cuts_into = |other: &McpTools| other.may_overlap(tools) && !other.covers(tools);
        let joined = tools.joined();
        let is_cut = || {
            self.withheld.iter().any(cuts_into)
                || self.denied_names.iter().any(|name| may_overlap(name, &joined))
        };
        !(joined.contains('*') && is_cut())
    }
}

/// Whether `pattern` matches every name that `other` does.
pub(super) fn covers(pattern: &str, other: &str) -> bool {
    WildMatch::new_case_insensitive(pattern).matches(other)
}

/// Whether some name may match both patterns.
pub(super) fn may_overlap(a: &str, b: &str) -> bool {
    fn agree(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> bool {
        a.zip(b).take_while(|&(a, b)| a != '*' && b != '*').all(|(a, b)| a.eq_ignore_ascii_case(&b))
    }
    if a.contains('*') && b.contains('*') {
        agree(a.chars(), b.chars()) && agree(a.chars().rev(), b.chars().rev())
    } else {
        covers(a, b) || covers(b, a)
    }
}
