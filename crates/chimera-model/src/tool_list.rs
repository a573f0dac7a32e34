//! Parsing a list of tool rules. A list whose meaning is in doubt is refused whole.

use crate::rule::{ToolRule, plain_form};
use crate::text;
use crate::vocabulary::Vocabulary;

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
    /// Parses a list, split at commas, semicolons and spaces outside parentheses.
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
        // A setting may hold a list as a program prints one, in brackets and quotes.
        let separates = |c: char| c.is_whitespace() || ",，、;；[]\"'`".contains(c);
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
            if name == "*" && !stands_alone(before, after) {
                return Err(InvalidToolList(Doubt::LooseStar));
            }
            // A dash between items and a sentence's full stop are not names.
            if !matches!(name, "-" | "") || scope.is_some() {
                rules.push(ToolRule::new(name, scope)?);
            }
            if rules.len() > most {
                return Err(InvalidToolList(Doubt::TooMany(most)));
            }
            rest = after.trim_start_matches(separates);
            // In `never: Bash`, the label may change what the names after it mean.
            if name.ends_with(':') && !rest.is_empty() {
                return Err(InvalidToolList(Doubt::NotAName(name.to_owned())));
            }
        }
        Ok(rules)
    }

    /// Parses a list of denials.
    ///
    /// This is stricter than [`parse_list`](Self::parse_list), because a name
    /// that matches nothing is harmless in an allowance but loses a denial.
    pub fn parse_denials(list: &str) -> Result<Vec<ToolRule>, InvalidToolList> {
        let mut rules = ToolRule::parse_list(list)?;
        // In `Bash & Write` or `Bash | Write`, the sign only joins two names.
        rules.retain(|rule| rule.scope().is_some() || !["&", "+", "|", "/"].contains(&rule.name()));
        let plain = |c: char| c.is_alphanumeric() || "_-./*".contains(c);
        let is_name = |name: &str| {
            let is_yaml_alias =
                name.strip_prefix('*').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
            let is_two_tools = name.contains('/')
                && name.split('/').any(|part| Vocabulary::Claude.canonical(part) == Some(part));
            let is_a_yes = text::switch(name) == Some(true) || name.eq_ignore_ascii_case("all");
            name.chars().all(plain) && !(is_yaml_alias || is_two_tools || is_a_yes)
        };
        match rules.iter().find(|rule| !is_name(&plain_form(rule.name()))) {
            Some(rule) => Err(InvalidToolList(Doubt::NotAName(rule.name().to_owned()))),
            None => Ok(rules),
        }
    }

    fn new(name: &str, scope: Option<&str>) -> Result<ToolRule, InvalidToolList> {
        const NEGATIONS: [&str; 7] =
            ["but", "except", "excluding", "never", "no", "not", "without"];
        let rule = ToolRule::named(name).with_scope(scope);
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
}

/// Whether the text between `before` and `after` has a line or a place between commas to itself.
fn stands_alone(before: &str, after: &str) -> bool {
    let padding = |c: char| " \t[]\"'`-".contains(c);
    let (before, after) = (before.trim_end_matches(padding), after.trim_start_matches(padding));
    (before.is_empty() || before.ends_with([',', '\n']))
        && (after.is_empty() || after.starts_with([',', '\n']))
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
            "* Read",
            "Read, never: Bash",
        ] {
            assert!(ToolRule::parse_list(list).is_err(), "{list}");
        }
        assert!(ToolRule::parse_denials("Bash/Write").is_err());
    }

    #[test]
    fn denials_may_be_joined_by_a_sign() {
        for list in ["Bash; Write", "Bash;Write;", "Bash & Write", "Bash | Write"] {
            assert_eq!(
                ToolRule::parse_denials(list),
                ToolRule::parse_list("Bash, Write"),
                "{list}"
            );
        }
    }
}
