//! Whether a rule names a tool.

use chimera_model::{
    CanonicalTool, Harness, McpSpelling, Row, Tool, ToolPattern, ToolRule, Vocabulary,
};
use wildmatch::WildMatchPattern;

/// Where a name is in doubt, an allowance takes it narrowly and a denial widely.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RuleSide {
    Allowance,
    Denial,
}

/// An offered tool under one of the canonical names that it stands for.
#[derive(Clone, Debug)]
pub(crate) struct Capability {
    pub(crate) tool: Tool,
    pub(crate) canonical: String,
    /// Absent for a name of the host's own, or an MCP tool's.
    pub(crate) known: Option<CanonicalTool>,
    /// The vocabularies' names for it, looked up once because every rule is tried against them.
    spellings: Vec<&'static str>,
    /// The other harnesses' names for it, which count only in a denial.
    foreign: Vec<String>,
    /// Whether its tool stands for a name that means no tool.
    is_misnamed: bool,
}

impl Capability {
    /// The capabilities of `tool`, which is one of `offered`.
    pub(crate) fn all_of(tool: &Tool, offered: &[Tool]) -> impl Iterator<Item = Capability> {
        tool.canonical_names().iter().map(|name| Capability::new(tool, current(name), offered))
    }

    fn new(tool: &Tool, canonical: &str, offered: &[Tool]) -> Capability {
        let known = CanonicalTool::named(canonical).filter(|known| known.as_str() == canonical);
        let names_in =
            |vocabulary| known.into_iter().flat_map(move |known| known.names_in(vocabulary));
        let mut spellings: Vec<_> = names_in(Vocabulary::Claude).collect();
        // Among Chimera's own tools its names are exact: `http_get` is not `scrape`.
        if Vocabulary::Chimera.canonical(tool.name()).is_none() || tool.name() == canonical {
            spellings.extend(names_in(Vocabulary::Chimera));
        }
        let foreign = foreign_names(tool, known, offered);
        Capability {
            tool: tool.clone(),
            canonical: canonical.to_owned(),
            known,
            spellings,
            foreign,
            is_misnamed: tool.stands_for_unknown().is_some(),
        }
    }

    pub(crate) fn is_named_by(&self, rule: &ToolRule, side: RuleSide) -> bool {
        self.is_in_patterns(rule, side)
            || (side == RuleSide::Denial
                && rule.plainer().is_some_and(|plain| self.is_in_patterns(&plain, side)))
    }

    fn is_in_patterns(&self, rule: &ToolRule, side: RuleSide) -> bool {
        let tool = &self.tool;
        rule.patterns().iter().any(|pattern| match pattern {
            ToolPattern::All => true,
            ToolPattern::Named(name) => self.is_called(name, side),
            ToolPattern::Mcp { server, tool: name, .. } => {
                // The host may not have said that it is an MCP tool, so a denial goes by its names too.
                let is_by_name = match side {
                    RuleSide::Denial => {
                        let denied = format!("mcp__{server}__{name}");
                        wildcard(&denied, tool.name()) || wildcard(&denied, &self.canonical)
                    }
                    RuleSide::Allowance => {
                        tool.mcp().is_none() && rule.name().eq_ignore_ascii_case(tool.name())
                    }
                };
                is_by_name || tool.mcp().is_some_and(|own| is_on_server((server, name), side, own))
            }
            ToolPattern::AllBut(excepted) => {
                let opposite =
                    if side == RuleSide::Denial { RuleSide::Allowance } else { RuleSide::Denial };
                !self.is_named_by(excepted, opposite)
            }
            _ => side == RuleSide::Denial,
        })
    }

    /// Whether `name` is the host's name for the tool, or means this canonical name.
    pub(crate) fn is_called(&self, name: &str, side: RuleSide) -> bool {
        let same = |own: &str| match side {
            RuleSide::Denial => wildcard(name, own),
            RuleSide::Allowance => name.eq_ignore_ascii_case(own),
        };
        // A tool called `Edit` that also stands for Write is not wholly allowed by `Edit`.
        let names_a_part = || {
            side == RuleSide::Allowance && self.tool.canonical_names().iter().any(|own| same(own))
        };
        (same(self.tool.name()) && !names_a_part())
            || same(&self.canonical)
            || self.spellings.iter().any(|own| name.eq_ignore_ascii_case(own))
            || (side == RuleSide::Denial && (self.is_called_elsewhere(name) || self.may_be(name)))
    }

    /// A tool that stands for an unknown name may have been meant as any tool of its kind.
    fn may_be(&self, name: &str) -> bool {
        self.is_misnamed
            && (CanonicalTool::named(name).into_iter())
                .chain(CanonicalTool::named_elsewhere(name))
                .any(|named| named.kind() == self.tool.kind())
    }

    /// A pattern for MCP tools, such as `*_*`, must not hit a word such as `apply_patch`.
    fn is_called_elsewhere(&self, name: &str) -> bool {
        self.foreign.iter().any(|own| match self.tool.mcp() {
            Some(_) => wildcard(name, own),
            None => name.eq_ignore_ascii_case(own),
        })
    }
}

/// What the other harnesses call `tool`.
fn foreign_names(tool: &Tool, known: Option<CanonicalTool>, offered: &[Tool]) -> Vec<String> {
    // Where the host has a `search` or an `execute` of its own, the word means that tool.
    let is_free = |word: &&str| !offered.iter().any(|own| own.name().eq_ignore_ascii_case(word));
    let words = known.into_iter().flat_map(CanonicalTool::foreign_names);
    let mut names: Vec<String> = words.filter(is_free).map(str::to_owned).collect();
    if let Some((server, name)) = tool.mcp() {
        let spellings = Harness::ALL.iter().filter_map(|&harness| Row::of(harness).mcp_spelling);
        for McpSpelling { prefix, separator } in spellings {
            names.push(format!("{prefix}{server}{separator}{name}"));
        }
    }
    names
}

/// The tools that can do what `tool` does.
pub(crate) fn alike(tool: CanonicalTool) -> &'static [CanonicalTool] {
    use CanonicalTool::*;
    match tool {
        Bash | Monitor | PowerShell => &[Bash, Monitor, PowerShell],
        Edit | Write | NotebookEdit => &[Edit, Write, NotebookEdit],
        Read => &[Grep, NotebookRead],
        _ => &[],
    }
}

/// Today's spelling of a canonical name: `Agent` for `task`.
pub(crate) fn current(canonical: &str) -> &str {
    Vocabulary::Claude.canonical(canonical).unwrap_or(canonical)
}

fn is_on_server(
    (server, name): (&str, &str),
    side: RuleSide,
    (own_server, own_name): (&str, &str),
) -> bool {
    if wildcard(server, own_server) && wildcard(name, own_name) {
        return true;
    }
    // `mcp__a__b__c` was split at its first `__`, but the server may be `a__b`.
    let Some((head, tail)) = own_server.split_once("__").filter(|_| name != "*") else {
        return false;
    };
    let same = |written: &str, own: &str| written.eq_ignore_ascii_case(own);
    let (to_server, to_name) = name.split_at_checked(tail.len()).unwrap_or_default();
    same(server, head)
        && same(to_server, tail)
        && match to_name.strip_prefix("__") {
            Some(name) => wildcard(name, own_name),
            None => to_name.is_empty() && side == RuleSide::Denial,
        }
}

/// Matches without case. `*` stands for any run of characters.
pub(crate) fn wildcard(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern.eq_ignore_ascii_case(text);
    }
    // No name holds a NUL, so `?` is left an ordinary character.
    WildMatchPattern::<'*', '\0'>::new_case_insensitive(pattern).matches(text)
}
