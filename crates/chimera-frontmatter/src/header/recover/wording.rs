//! Telling a restriction from prose by its words alone.

use chimera_model::{ToolRule, text};

use super::tool_list;
use crate::header::schema::fold;

/// Whether a key speaks of what an agent may do, as `tool_policy` does and `toolchain` does not.
pub(crate) fn speaks_of_restriction(key: &str) -> bool {
    const TOPICS: [&str; 6] = ["tool", "permis", "sandbox", "readonly", "disallow", "deny"];
    const OTHER_WORDS: [&str; 3] = ["toolchain", "tooling", "tooltip"];
    let mut key = fold(key);
    for word in OTHER_WORDS {
        key = key.replace(word, " ");
    }
    TOPICS.iter().any(|topic| key.contains(topic))
}

/// Whether only a restriction would have this value: `Read, my_tool`, `[]`, `plan` or `true`.
pub(crate) fn is_restriction_value(value: &str) -> bool {
    let value = without_comment(value);
    let lists_tools = |rules: Vec<ToolRule>| {
        rules.iter().any(ToolRule::is_known)
            && (rules.iter().all(ToolRule::is_known) || !has_phrase(value))
    };
    value == "[]"
        || matches!(fold(value).as_str(), "plan" | "readonly")
        || text::switch(value) == Some(true)
        || tool_list::allowances(value).is_ok_and(lists_tools)
}

/// Whether a value has words in a row, as `whichever fit` has and `a, b(c d)` has not.
pub(crate) fn has_phrase(value: &str) -> bool {
    let mut items = without_comment(value).split(',');
    items.any(|item| item.split('(').next().unwrap_or_default().trim().contains(' '))
}

/// Whether a value has a tool's name in it, as `all but Bash` has and `to read logs` has not.
pub(crate) fn mentions_tool(value: &str) -> bool {
    let mut words = value.split(|c: char| !c.is_alphanumeric());
    words.any(|word| is_capitalised(word) && ToolRule::named(word).is_known())
}

pub(crate) fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

pub(crate) fn without_comment(value: &str) -> &str {
    if value.starts_with('#') { "" } else { value.split(" #").next().unwrap_or(value).trim_end() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorts(test: fn(&str) -> bool, yes: &[&str], no: &[&str]) {
        yes.iter().for_each(|text| assert!(test(text), "{text}"));
        no.iter().for_each(|text| assert!(!test(text), "{text}"));
    }

    #[test]
    fn a_topic_shows_through_case_punctuation_and_invisible_characters() {
        let yes = ["tool_policy", "Read Only", "sand\u{AD}box", "x.PERMISSIONS"];
        sorts(speaks_of_restriction, &yes, &["toolchain", "model", "readme"]);
    }

    #[test]
    fn a_restrictions_value_is_tools_or_a_switch() {
        let yes = ["Read # only", "read grep", "Read, my_tool", "[]", "plan", "read_only", "true"];
        sorts(is_restriction_value, &yes, &["", "Bash runs it", "make, docker", "false"]);
    }

    #[test]
    fn a_scope_or_a_comment_is_no_phrase() {
        sorts(has_phrase, &["whichever fit", "a, b c"], &["a, b(c d)", "a # b c", ""]);
    }

    #[test]
    fn a_verb_is_no_tool() {
        sorts(mentions_tool, &["all but Bash", "(Read)"], &["to read logs", "Reading"]);
    }
}
