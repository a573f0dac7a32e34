use std::fmt;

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

/// A tool list whose meaning is in doubt.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct InvalidToolList(Doubt);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Doubt {
    #[error("its parentheses do not pair up")]
    Unbalanced,
    #[error("a scope in parentheses has no tool before it")]
    LoneScope,
    #[error("`{0}` reads as an exception, which a tool list cannot hold")]
    Negation(String),
    #[error("a `*` stands beside other words, so it may not mean every tool")]
    LooseStar,
    #[error("`{0}` is not a tool name")]
    NotAName(String),
    #[error("it has over {0} rules")]
    TooMany(usize),
}

impl ToolRule {
    /// The rule for one name, with no scope.
    pub fn named(name: &str) -> ToolRule {
        ToolRule { name: name.to_owned(), patterns: vec![ToolPattern::new(name)], scope: None }
    }

    /// Parses a list, split at commas and spaces outside parentheses.
    ///
    /// ```
    /// use chimera_model::ToolRule;
    ///
    /// let rules = ToolRule::parse_list("Read, Bash(git add *) Agent(a, b)")?;
    /// assert_eq!(rules[1].name(), "Bash");
    /// assert_eq!(rules[2].scope(), Some("a, b"));
    /// # Ok::<(), chimera_model::InvalidToolList>(())
    /// ```
    pub fn parse_list(list: &str) -> Result<Vec<ToolRule>, InvalidToolList> {
        ToolRule::parse_at_most(list, usize::MAX)
    }

    /// As [`parse_list`](Self::parse_list), but gives up on a list of over `most` rules.
    pub fn parse_at_most(list: &str, most: usize) -> Result<Vec<ToolRule>, InvalidToolList> {
        // Brackets and quotes are left over when a header had to be recovered.
        let separates = |c: char| c.is_whitespace() || ",，、[]\"'`".contains(c);
        let mut rules = Vec::new();
        let mut rest = list.trim_start_matches(separates);
        while !rest.is_empty() {
            let end = rest.find(|c| separates(c) || c == '(').unwrap_or(rest.len());
            let (name, after) = (rest[..end].trim_end_matches('.'), &rest[end..]);
            // `Bash (git *)` is one rule: read as two, it would allow all of Bash.
            let (scope, after) = match after.trim_start().strip_prefix('(') {
                Some(inside) => close_scope(inside).map(|(scope, after)| (Some(scope), after))?,
                None => (None, after),
            };
            let before = &list[..list.len() - rest.len()];
            if !name.is_empty() && after.starts_with('[') {
                return Err(InvalidToolList(Doubt::NotAName(format!("{name}["))));
            }
            // A list's bullets and a sentence's full stop are not names.
            let is_name = if name == "*" {
                star_is_a_name(before, after)?
            } else {
                !matches!(name, "-" | "")
            };
            if is_name || scope.is_some() {
                rules.push(ToolRule::new(name, scope)?);
            }
            if rules.len() > most {
                return Err(InvalidToolList(Doubt::TooMany(most)));
            }
            // An unclosed quote has swallowed the next key, and what follows is that key's.
            if name.ends_with(':') {
                break;
            }
            rest = after.trim_start_matches(separates);
        }
        Ok(rules)
    }

    /// Parses a list of denials.
    ///
    /// This is stricter than [`parse_list`](Self::parse_list), because a name
    /// that matches nothing is harmless in an allowance but loses a denial.
    pub fn parse_denials(list: &str) -> Result<Vec<ToolRule>, InvalidToolList> {
        let rules = ToolRule::parse_list(list)?;
        let plain = |c: char| c.is_alphanumeric() || "_-./*".contains(c);
        let is_name = |name: &str| {
            let is_yaml_alias =
                name.strip_prefix('*').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
            let is_two_tools = name.contains('/')
                && name.split('/').any(|part| Vocabulary::Claude.canonical(part) == Some(part));
            let is_a_yes = text::switch(name) == Some(true) || name.eq_ignore_ascii_case("all");
            name.chars().all(plain) && !(is_yaml_alias || is_two_tools || is_a_yes)
        };
        match rules.iter().find(|rule| !is_name(&rule.name)) {
            Some(rule) => Err(InvalidToolList(Doubt::NotAName(rule.name.clone()))),
            None => Ok(rules),
        }
    }

    fn new(name: &str, scope: Option<&str>) -> Result<ToolRule, InvalidToolList> {
        const NEGATIONS: [&str; 7] =
            ["but", "except", "excluding", "never", "no", "not", "without"];
        let rule =
            ToolRule { scope: scope.map(|scope| scope.trim().to_owned()), ..ToolRule::named(name) };
        let negates = name.starts_with(['!', '-'])
            || rule.scope().is_some_and(|scope| scope.starts_with('!'))
            || NEGATIONS.iter().any(|word| name.eq_ignore_ascii_case(word));
        if name.contains(')') {
            Err(InvalidToolList(Doubt::Unbalanced))
        } else if name.is_empty() && scope.is_some() {
            Err(InvalidToolList(Doubt::LoneScope))
        } else if negates {
            Err(InvalidToolList(Doubt::Negation(rule.to_string())))
        } else {
            Ok(rule)
        }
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
        name.contains('*')
            || Vocabulary::ALL.iter().any(|vocabulary| vocabulary.canonical(name).is_some())
    }

    /// The known tool that an unknown name is probably a slip for.
    #[doc(hidden)]
    pub fn nearest_known(&self) -> Option<&'static str> {
        if self.is_known() {
            return None;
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

/// A `*` means every tool only as an item of its own. At the start of a line, it is a bullet.
fn star_is_a_name(before: &str, after: &str) -> Result<bool, InvalidToolList> {
    let padding = |c: char| " \t[]\"'`-".contains(c);
    let (before, after) = (before.trim_end_matches(padding), after.trim_start_matches(padding));
    let starts_line = before.is_empty() || before.ends_with('\n');
    match (starts_line || before.ends_with(','), after.is_empty() || after.starts_with([',', '\n']))
    {
        (true, true) => Ok(true),
        _ if starts_line => Ok(false),
        _ => Err(InvalidToolList(Doubt::LooseStar)),
    }
}

/// Splits the text after a `(` at the `)` that pairs with it.
fn close_scope(text: &str) -> Result<(&str, &str), InvalidToolList> {
    let mut depth = 0_usize;
    for (at, c) in text.char_indices() {
        match c {
            '(' => depth += 1,
            ')' if depth == 0 => return Ok((&text[..at], &text[at + 1..])),
            ')' => depth -= 1,
            _ => {}
        }
    }
    Err(InvalidToolList(Doubt::Unbalanced))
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

    fn parse(list: &str) -> Vec<String> {
        ToolRule::parse_list(list).unwrap().iter().map(ToString::to_string).collect()
    }

    #[test]
    fn lists_split_outside_parentheses_only() {
        assert_eq!(
            parse("Bash(git add *) Bash(a, (b)),Read"),
            ["Bash(git add *)", "Bash(a, (b))", "Read"]
        );
        assert_eq!(parse("[\"Read\", 'Grep'"), ["Read", "Grep"]);
        assert_eq!(parse("- Read\n- Grep."), ["Read", "Grep"]);
    }

    #[test]
    fn a_space_does_not_part_a_tool_from_its_scope() {
        assert_eq!(parse("Bash (git *)"), ["Bash(git *)"]);
    }

    #[test]
    fn a_doubtful_list_is_refused_whole() {
        for list in [
            "Bash(git *",
            "Bash git *)",
            "Bash, (git *)",
            "*, !Bash",
            "all except Bash",
            "Read(!.env)",
        ] {
            assert!(ToolRule::parse_list(list).is_err(), "{list}");
        }
        assert!(ToolRule::parse_denials("Bash; Write").is_err());
    }

    #[test]
    fn mcp_names_are_split_into_server_and_tool() {
        let mcp = ToolPattern::mcp;
        assert_eq!(ToolPattern::new("mcp__db"), mcp("db", "*"));
        assert_eq!(ToolPattern::new("mcp__*"), mcp("*", "*"));
        assert_eq!(ToolPattern::new("mcp__a__b"), mcp("a", "b"));
        assert_eq!(ToolPattern::new("mcp__a__b__*"), mcp("a__b", "*"));
    }
}
