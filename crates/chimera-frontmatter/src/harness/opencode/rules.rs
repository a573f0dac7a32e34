//! Reading `tools`, `permission` and `permissions` into rules, in the order written.

use chimera_model::{Diagnostic, Node, text};

use super::tools::permission;
use crate::dialect::AgentFile;
use crate::header::Entry;
use crate::syntax::line::MERGE;

/// Each denial is compared with every allowance before it, which takes quadratic time.
const MOST_RULES: usize = 1000;

#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    /// A permission such as `bash`, an MCP tool, or a pattern of either.
    pub(super) action: &'a str,
    /// A pattern of commands, paths or names.
    pub(super) resource: &'a str,
    /// `ask` does not allow, since a file cannot make the host ask.
    pub(super) allows: bool,
    pub(super) entry: &'a Entry,
}

impl<'a> Rule<'a> {
    /// The denial of the permission that is the key of `entry`.
    pub(super) fn denial(entry: &'a Entry) -> Rule<'a> {
        Rule { action: &entry.written, resource: "*", allows: false, entry }
    }

    /// Whether its action spells out the tool `canonical`.
    pub(super) fn names(&self, canonical: &str) -> bool {
        permission(self.action).is_some_and(|tools| tools.contains(&canonical))
    }

    pub(super) fn is_for_any_resource(&self) -> bool {
        matches!(self.resource, "*" | "**" | "**/*")
    }
}

pub(super) fn read<'a>(
    entry: &'a Entry,
    file: &mut AgentFile<'_, '_>,
) -> Result<Vec<Rule<'a>>, Diagnostic> {
    if count(&entry.value) > MOST_RULES {
        let cause = format!("it has over {MOST_RULES} rules");
        let remedy = "deny `\"*\"` first, and then allow only what it needs";
        return Err(file.unreadable_restriction(entry, &cause).with_remedy(remedy));
    }
    let mut list = RuleList { entry, rules: Vec::new(), in_doubt: None };
    if list.value(&entry.value).is_none() {
        let remedy = if entry.is("permissions") {
            "give each item an `action`, a `resource` and an `effect`"
        } else {
            "indent a line such as `bash: deny` below it for each tool, with no `-`"
        };
        return Err(file
            .unreadable_restriction(entry, "it is not a map of tools")
            .with_remedy(remedy));
    }
    if let Some(action) = list.in_doubt {
        let outcome = format!("`{action}` counts as denied");
        entry.report_narrowed(file.report, "deny", &outcome);
    }
    Ok(list.rules)
}

/// How many rules `value` holds at most.
fn count(value: &Node) -> usize {
    if value.as_map().is_some() {
        value.fields().map(|(_, value)| count(value).max(1)).sum()
    } else {
        value.as_list().map_or(1, <[Node]>::len)
    }
}

/// The rules of one entry so far. A method that returns `None` has met a value that is not made of rules.
struct RuleList<'a> {
    entry: &'a Entry,
    rules: Vec<Rule<'a>>,
    /// The first action whose effect cannot be read.
    in_doubt: Option<&'a str>,
}

impl<'a> RuleList<'a> {
    fn value(&mut self, value: &'a Node) -> Option<()> {
        if value.as_map().is_some() {
            return self.map(value);
        }
        if value.as_str().is_some() {
            return effect(value).map(|_| self.push("*", "*", value));
        }
        for item in value.items() {
            let resource = item.get("resource").map_or(Some("*"), Node::as_str)?;
            self.push(item.get("action")?.as_str()?, resource, item.get("effect")?);
        }
        Some(())
    }

    fn map(&mut self, map: &'a Node) -> Option<()> {
        for (at, (action, value)) in map.fields().enumerate() {
            let own = permission(action);
            let is_same =
                |other: &str| other == action || (own.is_some() && own == permission(other));
            let earlier = map.fields().take(at).find(|(other, _)| is_same(other));
            if earlier.is_some_and(|(_, earlier)| earlier.to_value() == value.to_value()) {
                continue;
            }
            let start = self.rules.len();
            if action == MERGE {
                self.value(value)?;
            } else if action.contains([':', ' ']) {
                // `bash:false` has no space, so YAML sees one odd key.
                return None;
            } else if value.as_map().is_some() {
                self.patterns(action, value);
            } else {
                self.push(action, "*", value);
            }
            // In `edit: deny` and `write: allow`, the author did not mean to undo the first.
            if earlier.is_some() || action == MERGE {
                self.rules.extract_if(start.., |rule| rule.allows).for_each(drop);
            }
        }
        Some(())
    }

    fn patterns(&mut self, action: &'a str, patterns: &'a Node) {
        for (at, (resource, value)) in patterns.fields().enumerate() {
            // Of a pattern that is written twice, the narrower copy counts.
            let is_repeat = patterns.fields().take(at).any(|(earlier, _)| earlier == resource);
            if !(is_repeat && allows_all(value)) {
                self.push(action, resource, value);
            }
        }
    }

    fn push(&mut self, action: &'a str, resource: &'a str, value: &Node) {
        let allows = effect(value).unwrap_or_else(|| {
            self.in_doubt.get_or_insert(action);
            false
        });
        self.rules.push(Rule { action, resource: resource.trim(), allows, entry: self.entry });
    }
}

/// Whether `value` allows, if it is an effect or a switch.
fn effect(value: &Node) -> Option<bool> {
    match value.as_str()?.trim().to_ascii_lowercase().as_str() {
        "allow" => Some(true),
        "ask" | "deny" => Some(false),
        word => text::switch(word),
    }
}

/// Whether `value` is an allowance, or a map of nothing else.
pub(super) fn allows_all(value: &Node) -> bool {
    match value.as_map() {
        Some(patterns) => patterns.iter().all(|(_, value)| allows_all(value)),
        None => effect(value) == Some(true),
    }
}
