//! From ordered rules to tool lists.
//!
//! A list can say "only these" but not "all but those". So a denial takes away the whole tool
//! and each earlier allowance that it may overlap, and only later allowances give some back.

use chimera_model::{Agent, Code, ToolPattern, ToolRule};

use super::rules::Rule;
use super::tools::{NAMES, permission};
use crate::dialect::{AgentFile, limit, mcp};

/// Permissions that are not about one tool, and that no session can enforce.
const NOT_TOOLS: [&str; 2] = ["external_directory", "doom_loop"];

const RESOURCE_TOOLS: [&str; 2] = ["ListMcpResourcesTool", "ReadMcpResourceTool"];

/// Whether `rule` is about reading the resources of MCP servers, which is a part of `read`.
fn is_for_servers(rule: &Rule<'_>) -> bool {
    rule.action == "read" && rule.resource.starts_with("mcp:")
}

pub(super) fn apply(mut agent: Agent, rules: &[Rule<'_>], file: &AgentFile<'_, '_>) -> Agent {
    // A rule that allows everything undoes all those before it.
    let resets = |rule: &Rule<'_>| rule.allows && rule.action == "*" && rule.is_for_any_resource();
    let rules = &rules[rules.iter().rposition(resets).map_or(0, |at| at + 1)..];
    // Of the tools in `denied`, the agent keeps only what is in `allowed`.
    let (mut denied, mut allowed) = (Vec::new(), Vec::new());

    for (names, tools) in NAMES {
        let own = rules.iter().filter(|rule| applies(rule, names) && !is_for_servers(rule));
        let Some(left) = Left::after(own) else { continue };
        let patterns = || tools.iter().copied().map(ToolPattern::new).collect::<Vec<_>>();
        let whole = ToolRule::named(names[0]).with_patterns(patterns());
        if let Some(rule) = left.too_narrow {
            let problem = format!(
                "`{}` is narrower here, since `{}` cannot be cut out of what else it allows",
                names[0], rule.resource
            );
            agent = file.note(agent, rule.entry, Code::ScopeDropped, &problem);
        }
        if left.whole {
            allowed.push(whole);
            continue;
        }
        let before = allowed.len();
        for rule in left.allowed {
            match scope(tools[0], rule.resource).and_then(|scope| limit::scoped(names[0], &scope)) {
                Some(scoped) => allowed.push(scoped.with_patterns(patterns())),
                None => {
                    let (what, why) = (rule.resource, "this pattern cannot be enforced");
                    agent = file.ignore(agent, rule.entry, Code::ScopeDropped, what, why);
                }
            }
        }
        if allowed.len() == before {
            agent = agent.with_denied([whole]);
        } else {
            denied.push(whole);
        }
    }

    if rules.iter().any(|rule| is_for_servers(rule) && !rule.allows) {
        agent = agent.with_denied(RESOURCE_TOOLS.map(ToolRule::named));
    }

    // What is left are MCP tools and the host's own, which take no scope.
    let mut others: Vec<&str> = Vec::new();
    for rule in rules.iter().filter(|rule| permission(rule.action).is_none()) {
        if NOT_TOOLS.contains(&rule.action) {
            if !rule.allows {
                let why = "only whole tools can be removed";
                agent = file.ignore(agent, rule.entry, Code::FieldIgnored, rule.action, why);
            }
        } else if !rule.allows {
            others.retain(|action| !may_overlap(action, rule.action));
            denied.push(other_tool(&rule.action.replace('?', "*")));
        } else if rule.is_for_any_resource() && !denied.is_empty() {
            others.push(rule.action);
        }
    }
    allowed.extend(others.into_iter().map(other_tool));

    if allowed.is_empty() || denied.is_empty() {
        return agent.with_denied(denied);
    }
    let patterns = denied.iter().flat_map(ToolRule::patterns).cloned().collect();
    limit::only(agent, ToolRule::named("*").with_patterns(patterns), allowed)
}

/// The denials of some of a tool's calls, and then the other rules.
///
/// No allowance undoes such a denial, unless it is for the whole tool or the very same pattern.
pub(super) fn split_off_exceptions<'a>(rules: &[Rule<'a>]) -> (Vec<ToolRule>, Vec<Rule<'a>>) {
    let (mut exceptions, mut rest) = (Vec::new(), Vec::new());
    for (at, rule) in rules.iter().enumerate() {
        let is_partial_denial =
            !rule.allows && !rule.is_for_any_resource() && !is_for_servers(rule);
        let own = NAMES.iter().find(|(names, _)| is_partial_denial && names.contains(&rule.action));
        let exception = own.and_then(|(names, tools)| {
            let scope = scope(tools[0], &rule.resource.replace('?', "*"))?;
            Some((names, limit::scoped(tools[0], &scope)?))
        });
        let Some((names, exception)) = exception else {
            rest.push(*rule);
            continue;
        };
        let replaces = |later: &Rule<'_>| {
            (later.is_for_any_resource() || later.resource == rule.resource)
                && applies(later, names)
        };
        if !rules[at + 1..].iter().any(replaces) {
            exceptions.push(exception);
        }
    }
    (exceptions, rest)
}

/// Whether `rule` is about the permission with these `names`, of which the first is its own.
///
/// A pattern for MCP tools, such as `*_*`, must not hit an alias such as `apply_patch`.
fn applies(rule: &Rule<'_>, names: &[&str]) -> bool {
    let by_alias = |alias: &&str| {
        alias.eq_ignore_ascii_case(rule.action)
            || (!rule.allows && !alias.contains('_') && matches(rule.action, alias))
    };
    matches(rule.action, names[0]) || names[1..].iter().any(by_alias)
}

/// What the rules leave of one permission.
struct Left<'r, 'a> {
    whole: bool,
    allowed: Vec<&'r Rule<'a>>,
    /// The first denial that took away more than it names.
    too_narrow: Option<&'r Rule<'a>>,
}

impl<'r, 'a> Left<'r, 'a> {
    /// `None` means that no rule denies any of it.
    fn after(rules: impl Iterator<Item = &'r Rule<'a>>) -> Option<Left<'r, 'a>> {
        let mut left = Left { whole: true, allowed: Vec::new(), too_narrow: None };
        let mut any_denial = false;
        for rule in rules {
            any_denial |= !rule.allows;
            if rule.is_for_any_resource() {
                left = Left { whole: rule.allows, allowed: Vec::new(), too_narrow: None };
            } else if rule.allows {
                left.allowed.push(rule);
            } else {
                let before = left.allowed.len();
                left.allowed.retain(|earlier| !may_overlap(earlier.resource, rule.resource));
                if left.whole || left.allowed.len() < before {
                    left.too_narrow.get_or_insert(rule);
                }
                left.whole = false;
            }
        }
        any_denial.then_some(left)
    }
}

/// The scope of `tool` that allows no more than OpenCode's pattern `resource`, if there is one.
fn scope(tool: &str, resource: &str) -> Option<String> {
    match tool {
        "Read" | "Edit" => {
            let path = resource.replace('\\', "/");
            let path = match path.strip_prefix("$HOME/") {
                Some(rest) => format!("~/{rest}"),
                None if path.starts_with('/') => format!("/{path}"),
                None => path,
            };
            Some(format!("{}{path}", ToolRule::WILDCARD_PATH))
        }
        // Each of these has another meaning in the other scopes.
        _ if resource.contains(['?', ',']) => None,
        // In a scope, `test:*` would mean the word `test` and any others.
        "Bash" if resource.ends_with(":*") => Some(format!("{resource}*")),
        "Bash" | "Agent" | "Skill" => Some(resource.to_owned()),
        _ => None,
    }
}

fn other_tool(action: &str) -> ToolRule {
    let mut patterns = vec![ToolPattern::new(action)];
    patterns.extend(mcp::joined(action));
    ToolRule::named(action).with_patterns(patterns)
}

/// Whether `pattern` matches `name`, which is in lower case.
fn matches(pattern: &str, name: &str) -> bool {
    // Bit n is set if the pattern so far can match the first n bytes of the name.
    let mut ends = 1_u32;
    for byte in pattern.bytes().map(|byte| byte.to_ascii_lowercase()) {
        if byte == b'*' {
            // This sets every bit from the lowest one up.
            ends |= ends.wrapping_neg();
            continue;
        }
        let mut next = 0;
        for (at, own) in name.bytes().enumerate() {
            if byte == b'?' || byte == own {
                next |= (ends & (1 << at)) << 1;
            }
        }
        ends = next;
    }
    ends & (1 << name.len()) != 0
}

/// Whether some text may match both patterns. It cannot if they start or end differently.
fn may_overlap(a: &str, b: &str) -> bool {
    fn agree(a: impl Iterator<Item = u8>, b: impl Iterator<Item = u8>) -> bool {
        let mut fixed = a.zip(b).take_while(|(a, b)| !b"*?".contains(a) && !b"*?".contains(b));
        let is_slash = |byte| b"/\\".contains(&byte);
        fixed.all(|(a, b)| a.eq_ignore_ascii_case(&b) || (is_slash(a) && is_slash(b)))
    }
    let [a, b] = [a, b].map(|pattern| pattern.trim_start_matches("./").trim_start_matches(".\\"));
    // `~/x`, `$HOME/x` and `/home/me/x` are one path, so their starts prove nothing.
    let is_rooted = |pattern: &str| pattern.starts_with(['/', '~', '$']);
    let spelled_apart = is_rooted(a) && is_rooted(b) && a.get(..1) != b.get(..1);
    (spelled_apart || agree(a.bytes(), b.bytes())) && agree(a.bytes().rev(), b.bytes().rev())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_is_any_run_and_a_question_mark_is_one_character() {
        for pattern in ["bash", "Bash", "ba?h", "*", "b*", "*sh", "b*s*", "bash*"] {
            assert!(matches(pattern, "bash"), "{pattern}");
        }
        for pattern in ["", "bas", "bash?", "b?h", "*_*", "bash*h", "x*"] {
            assert!(!matches(pattern, "bash"), "{pattern}");
        }
    }

    #[test]
    fn patterns_are_apart_only_if_their_fixed_ends_differ() {
        assert!(!may_overlap("git log *", "git push *"));
        assert!(!may_overlap("*.md", "**/*.key"));
        assert!(may_overlap("git *", "git push *"));
        assert!(may_overlap("git push", "git push *"));
        assert!(may_overlap("docs/*", "*.env"));
        assert!(may_overlap("./docs/*", "docs\\private\\*"));
        assert!(may_overlap("~/notes/*", "$HOME/notes/private/*"));
    }
}
