//! Telling from its words whether an unknown key limits an agent, as `can_write: false` does.

use chimera_model::{CanonicalTool, Node, text};

use crate::dialect::Dialect;
use crate::header::{Entry, Shape, fold, speaks_of_restriction};

/// Words that make a key a restriction, whatever it lists.
const LIMITS: &str = "allow allowed allowlist whitelist blacklist blocklist forbid forbidden \
    restrict restricted restriction restrictions prohibit prohibited banned denied";
/// Words that make a key a restriction only if it lists tools: `capabilities` is often prose.
const SELECTORS: &str = "capabilities capability abilities access actions grants only except \
    include included exclude excluded enable enabled disable disabled block blocked can cannot \
    may never no without use uses";
/// Words for a key that takes something away when it is on.
const NEGATIVES: &str = "no never cannot disable disabled block blocked deny denied disallow \
    forbid forbidden restrict restricted restriction restrictions prohibit prohibited banned \
    blacklist blocklist denylist sandbox sandboxed sandboxing";
/// What tools do, in the words of someone who does not know their names.
const ACTS: &str = "read write writes writable edit edits modify delete bash shell terminal exec \
    execute execution run network internet web grep glob";
/// Words that change nothing in the name of a switch.
const FILLERS: &str =
    "can may is has use enable enabled access mode file files code commands tools";
/// Words for how far something may go.
const DEGREES: &str = "none ask strict minimal limited safe readonly plan";
/// Words for a number that sets a budget.
const BUDGETS: &str = "max maximum limit timeout budget retries calls concurrency";

/// Whether `entry` restricts in words other than the usual "tools" and "permissions".
pub(super) fn limits_in_other_words(entry: &Entry, dialect: &Dialect) -> bool {
    let words = words(&entry.written);
    let has = |list| words.iter().any(|word| is_in(list, word));
    let is_switch = has(ACTS) && are_all_in(&words, &[ACTS, FILLERS, NEGATIVES]);
    (has(LIMITS) && !has("model models"))
        || (has(SELECTORS) && names_tools(entry, dialect))
        || (is_switch && is_on(&entry.value) == Some(has(NEGATIVES)))
}

/// Whether `entry` takes no tool away, whatever it speaks of: `sandbox: false`, `max_tool_calls: 5`.
pub(super) fn is_idle(entry: &Entry) -> bool {
    let words = words(&entry.written);
    let count = |list| words.iter().filter(|word| is_in(list, word)).count();
    let number =
        entry.value.as_str().and_then(|text| text.trim_end_matches(['m', 's']).parse().ok());
    if count(BUDGETS) > 0 && number.is_some_and(|number: f64| number > 0.0) {
        return true;
    }
    match is_on(&entry.value) {
        // Two negatives, as in `disable_sandbox: false`, do restrict.
        Some(false) => count(NEGATIVES) == 1 && are_all_in(&words, &[NEGATIVES, FILLERS, ACTS]),
        Some(true) => count("allow") == 1 && count(NEGATIVES) + count("only readonly") == 0,
        None => false,
    }
}

/// Whether `key` has a plain meaning that is no restriction, though it may speak of tools.
///
/// Either a harness defines it as a mere setting, or it tells what the work is done with.
pub(super) fn means_something_else(key: &str, values: &[&str]) -> bool {
    let mut defined = Dialect::harnesses().iter().flat_map(|dialect| dialect.schema.keys());
    let is_setting = defined.any(|own| own.name == key && own.shape == Shape::Word);
    (is_setting && speaks_of_restriction(key)) || names_a_product(key, values)
}

/// Whether `key` ends in one tool or kit, and nothing else in it or in `values` could restrict.
///
/// So `build_tool: cargo` names a product, and `only_tool: deploy` and `toolkit: [Read]` do not.
fn names_a_product(key: &str, values: &[&str]) -> bool {
    let key = words(key);
    let Some((noun, qualifiers)) = key.split_last() else { return false };
    let could_restrict = |word: &str| {
        let mut lists = [LIMITS, SELECTORS, NEGATIVES, ACTS, DEGREES].into_iter();
        lists.any(|list| is_in(list, word)) || speaks_of_restriction(word) || is_a_tool(word)
    };
    let is_product = |value: &str| {
        value.starts_with(char::is_alphabetic)
            && text::switch(value).is_none()
            && value.chars().all(|c| c.is_alphanumeric() || " .-+#".contains(c))
            && !words(value).iter().any(|word| could_restrict(word))
            && !is_a_tool(value)
    };
    (noun == "toolkit" || (noun == "tool" && !qualifiers.is_empty()))
        && !qualifiers.iter().any(|word| could_restrict(word))
        && !values.is_empty()
        && values.iter().flat_map(|value| value.split(',')).map(str::trim).all(is_product)
}

fn is_a_tool(name: &str) -> bool {
    CanonicalTool::is_named_anywhere(name)
}

fn is_on(value: &Node) -> Option<bool> {
    let is_off_word = |text| is_in("none disabled never", &fold(text));
    if let Some([_]) = value.as_map() {
        value.get("enabled")?.as_switch()
    } else if value.as_list().is_some_and(<[Node]>::is_empty)
        || value.as_str().is_some_and(is_off_word)
    {
        Some(false)
    } else {
        value.as_switch()
    }
}

/// Whether at least half of the items are tools, or a map switches one off.
fn names_tools(entry: &Entry, dialect: &Dialect) -> bool {
    let is_tool = |item: &str| {
        let name = item.split('(').next().unwrap_or_default().trim();
        // In lower case, `agent` and `workflow` are only words.
        let is_word = name.chars().all(|c| c.is_lowercase() || c == '*');
        let words = words(name);
        (!is_word && dialect.knows_tool(name))
            || (words.iter().any(|word| is_in(ACTS, word))
                && are_all_in(&words, &[ACTS, FILLERS, "no only"]))
    };
    if entry.value.as_map().is_some() {
        return entry.value.fields().any(|(name, on)| is_tool(name) && is_on(on) == Some(false));
    }
    let items = entry.items().unwrap_or_default();
    let items: Vec<&str> = items.iter().flat_map(|item| item.split(',')).collect();
    !items.is_empty() && 2 * items.iter().filter(|item| is_tool(item)).count() >= items.len()
}

/// The words of `can_write`, `can-write` or `canWrite`, in lower case.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lower) = (String::new(), false);
    for c in name.chars() {
        if after_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(c);
        after_lower = c.is_lowercase();
    }
    spaced.split([' ', '_', '-', '.']).map(fold).filter(|word| !word.is_empty()).collect()
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn are_all_in(words: &[String], lists: &[&str]) -> bool {
    words.iter().all(|word| lists.iter().any(|list| is_in(list, word)))
}
