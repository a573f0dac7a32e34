//! Tool lists that still hold some of the broken YAML or the Markdown around them.

use chimera_model::limits::TOOL_RULES;
use chimera_model::{InvalidToolList, ToolRule};

pub(crate) fn allowances(list: &str) -> Result<Vec<ToolRule>, InvalidToolList> {
    ToolRule::parse_at_most(&tidy(list), TOOL_RULES)
}

pub(crate) fn denials(list: &str) -> Result<Vec<ToolRule>, InvalidToolList> {
    allowances(list).and_then(|_| ToolRule::parse_denials(&tidy(list)))
}

/// Drops bullets, and the value of a key that an unclosed quote has swallowed.
///
/// The key itself stays, so that it is reported. A scope in parentheses is left as it is.
fn tidy(list: &str) -> String {
    let (mut tidied, mut depth) = (String::new(), 0_usize);
    for line in list.split_inclusive('\n') {
        let line = if depth == 0 { without_bullet(line) } else { line };
        for (at, c) in line.char_indices() {
            tidied.push(c);
            match c {
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                ':' if depth == 0 && line[at + 1..].starts_with(char::is_whitespace) => {
                    return tidied;
                }
                _ => {}
            }
        }
    }
    tidied
}

/// In `* Read`, the star is a bullet. As an item of its own, it means every tool.
fn without_bullet(line: &str) -> &str {
    let item = line.trim_start().strip_prefix('*').filter(|item| item.starts_with([' ', '\t']));
    let starts_with_name = |item: &&str| {
        item.trim_start_matches([' ', '\t', '"', '\'', '`']).starts_with(char::is_alphanumeric)
    };
    item.filter(starts_with_name).unwrap_or(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bullets_and_swallowed_keys_allow_nothing() {
        for (list, rules) in [
            ("* Read\n* `Grep`", "Read Grep"),
            ("* , Read", "* Read"),
            ("\"Read\ndisallowedTools: Bash", "Read disallowedTools:"),
            ("Bash(echo a: b\n* c), Read", "Bash(echo a: b\n* c) Read"),
        ] {
            let found: Vec<_> = allowances(list).unwrap().iter().map(ToString::to_string).collect();
            assert_eq!(found.join(" "), rules);
        }
        assert!(denials("\"Bash\ntools: Read").is_err());
    }
}
