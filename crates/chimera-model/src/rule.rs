//! One entry of a tool list, and the tools that it names.

use std::borrow::Cow;
use std::fmt;

use unicode_normalization::UnicodeNormalization;

use crate::{CanonicalTool, Kind, Name, Vocabulary, text};

/// The tools that a rule names. Names match without case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToolPattern {
    /// `*`: every tool.
    All,
    /// One tool, by its canonical name or the host's.
    Named(String),
    /// Tools of an MCP server. Either part may hold `*`.
    #[non_exhaustive]
    Mcp {
        /// The server.
        server: String,
        /// The tool on that server.
        tool: String,
    },
    /// Every tool that this rule does not name. With it, a list can limit one tool and no other.
    AllBut(Box<ToolRule>),
}

impl ToolPattern {
    /// The tools `tool` of the MCP servers `server`. Either may hold `*`.
    pub fn mcp(server: &str, tool: &str) -> ToolPattern {
        ToolPattern::Mcp { server: server.to_owned(), tool: tool.to_owned() }
    }

    /// Reads one name as Claude Code spells it: `Read`, `*`, `mcp__db` or `mcp__db__query`.
    pub fn new(name: &str) -> ToolPattern {
        let mcp = name.split_at_checked(5).filter(|(head, _)| head.eq_ignore_ascii_case("mcp__"));
        match mcp {
            None if name == "*" => ToolPattern::All,
            None => ToolPattern::Named(name.to_owned()),
            Some((_, rest)) => {
                let whole_server = rest.strip_suffix("__*").map(|server| (server, "*"));
                let (server, tool) = whole_server.or(rest.split_once("__")).unwrap_or((rest, "*"));
                ToolPattern::mcp(server, tool)
            }
        }
    }
}

/// One entry of a tool list, such as `Read`, `Bash(git *)` or `mcp__db__*`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ToolRule {
    name: String,
    patterns: Vec<ToolPattern>,
    scope: Option<String>,
}

impl ToolRule {
    /// Starts a scope of paths in which `*` is any text, `/` included, as it is in OpenCode.
    pub const WILDCARD_PATH: &str = "wildcard:";

    /// The rule for one name, with no scope.
    pub fn named(name: &str) -> ToolRule {
        ToolRule { name: name.to_owned(), patterns: vec![ToolPattern::new(name)], scope: None }
    }

    pub(crate) fn with_scope(self, scope: Option<&str>) -> ToolRule {
        ToolRule { scope: scope.map(|scope| scope.trim().to_owned()), ..self }
    }

    /// Keeps the rule's spelling but makes it stand for `patterns`.
    ///
    /// This is how another harness's name, such as `editFiles`, gets its meaning.
    #[must_use]
    pub fn with_patterns(mut self, patterns: Vec<ToolPattern>) -> ToolRule {
        self.patterns = patterns;
        self
    }

    /// In an `Agent(…)` or `Skill(…)`, replaces each name for which `own` has a full one.
    pub(crate) fn qualify_names(&mut self, own: &impl Fn(Kind, &Name) -> Option<Name>) {
        let kind = match CanonicalTool::named(&self.name) {
            Some(CanonicalTool::Agent) => Kind::Agent,
            Some(CanonicalTool::Skill) => Kind::Skill,
            _ => return,
        };
        let Some(scope) = &mut self.scope else { return };
        let qualify = |entry: &str| {
            let name = entry.strip_suffix(" *").unwrap_or(entry);
            own(kind, &name.into()).map_or_else(|| entry.to_owned(), |full| full.to_string())
        };
        *scope = scope.split(',').map(str::trim).map(qualify).collect::<Vec<_>>().join(", ");
    }

    /// Whether it names MCP tools, or a tool of a ready-made [`Vocabulary`].
    pub fn is_known(&self) -> bool {
        let [ToolPattern::Named(name)] = self.patterns() else { return true };
        name.contains('*') || CanonicalTool::named(name).is_some()
    }

    /// The same rule under a plainer name, if it has one. A denial holds under both.
    ///
    /// ```
    /// use chimera_model::ToolRule;
    ///
    /// assert_eq!(ToolRule::named("Ｂａｓｈ").plainer(), Some(ToolRule::named("Bash")));
    /// assert_eq!(ToolRule::named("web/fetch").plainer(), Some(ToolRule::named("fetch")));
    /// assert_eq!(ToolRule::named("Bash").plainer(), None);
    /// ```
    pub fn plainer(&self) -> Option<ToolRule> {
        let plain = plain_form(&self.name);
        // Copilot puts a tool after the name of its group, and `group/*` is the group.
        let is_group = CanonicalTool::is_named_anywhere;
        let name = match plain.split_once('/') {
            Some((group, "*")) if is_group(group) => group,
            Some((group, tool)) if is_group(group) && !tool.contains(['/', '*']) => tool,
            _ => &plain,
        };
        (name != self.name).then(|| ToolRule::named(name).with_scope(self.scope()))
    }

    /// The known tool that an unknown name is probably a slip for, to suggest in a message.
    ///
    /// ```
    /// use chimera_model::ToolRule;
    ///
    /// assert_eq!(ToolRule::named("WebFech").nearest_known(), Some("WebFetch"));
    /// assert_eq!(ToolRule::named("all").nearest_known(), Some("*"));
    /// assert_eq!(ToolRule::named("WebFetch").nearest_known(), None);
    /// ```
    pub fn nearest_known(&self) -> Option<&'static str> {
        if self.is_known() {
            return None;
        }
        if ["all", "any", "inherit"].iter().any(|word| self.name.eq_ignore_ascii_case(word)) {
            return Some("*");
        }
        let known = Vocabulary::ALL.iter().flat_map(|vocabulary| vocabulary.names());
        text::near(&self.name, known).first().copied()
    }

    /// The name as written, without its scope.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tools that it stands for.
    pub fn patterns(&self) -> &[ToolPattern] {
        &self.patterns
    }

    /// The text between its parentheses.
    pub fn scope(&self) -> Option<&str> {
        self.scope.as_deref()
    }
}

/// `name` with full-width letters and their like made ordinary.
pub(crate) fn plain_form(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfkc().collect::<String>().into() }
}

impl fmt::Display for ToolRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.scope {
            Some(scope) => write!(f, "{}({scope})", self.name),
            None => f.write_str(&self.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mcp_names_are_split_into_server_and_tool() {
        let mcp = ToolPattern::mcp;
        assert_eq!(ToolPattern::new("mcp__db"), mcp("db", "*"));
        assert_eq!(ToolPattern::new("mcp__*"), mcp("*", "*"));
        assert_eq!(ToolPattern::new("mcp__a__b"), mcp("a", "b"));
        assert_eq!(ToolPattern::new("mcp__a__b__*"), mcp("a__b", "*"));
    }
}
