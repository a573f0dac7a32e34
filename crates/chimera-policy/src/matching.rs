//! Whether a rule names a tool.

use chimera_model::{Tool, ToolPattern, ToolRule, Vocabulary};

/// Where a name is in doubt, an allowance takes it narrowly and a denial widely.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    Allowance,
    Denial,
}

/// Whether `rule` names `tool` in its role as `canonical`.
pub(crate) fn names(rule: &ToolRule, reading: Reading, tool: &Tool, canonical: &str) -> bool {
    rule.patterns().iter().any(|pattern| match pattern {
        ToolPattern::All => true,
        ToolPattern::Named(name) => is_called(name, reading, tool, canonical),
        ToolPattern::Mcp { server, tool: name, .. } => match tool.mcp() {
            Some(offered) => is_on_server((server, name), reading, offered),
            // The host did not say that it is an MCP tool, so only its name is left to go by.
            None if reading == Reading::Denial => {
                wildcard(&format!("mcp__{server}__{name}"), tool.name())
            }
            None => rule.name().eq_ignore_ascii_case(tool.name()),
        },
        ToolPattern::AllBut(excepted) => {
            let opposite =
                if reading == Reading::Denial { Reading::Allowance } else { Reading::Denial };
            !names(excepted, opposite, tool, canonical)
        }
        _ => reading == Reading::Denial,
    })
}

/// Whether `name` is the host's name for `tool`, or means `canonical`.
pub(crate) fn is_called(name: &str, reading: Reading, tool: &Tool, canonical: &str) -> bool {
    let same = |own: &str| {
        if reading == Reading::Denial {
            wildcard(name, own)
        } else {
            name.eq_ignore_ascii_case(own)
        }
    };
    let means = |vocabulary: Vocabulary| {
        vocabulary.canonical(name).is_some_and(|meant| meant == current(canonical))
    };
    // Among Chimera's own tools its names are exact: `http_get` is not `scrape`.
    let is_chimeras =
        || Vocabulary::Chimera.canonical(tool.name()).is_some() && tool.name() != canonical;
    // A tool called `Edit` that also stands for Write is not wholly allowed by `Edit`.
    let is_one_role =
        reading == Reading::Allowance && tool.canonical_names().iter().any(|role| same(role));
    (same(tool.name()) && !is_one_role)
        || same(canonical)
        || means(Vocabulary::Claude)
        || (means(Vocabulary::Chimera) && !is_chimeras())
}

/// Today's spelling of a canonical name: `Agent` for `task`.
pub(crate) fn current(canonical: &str) -> &str {
    Vocabulary::Claude.canonical(canonical).unwrap_or(canonical)
}

fn is_on_server(
    (server, name): (&str, &str),
    reading: Reading,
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
            None => to_name.is_empty() && reading == Reading::Denial,
        }
}

/// Matches without case. `*` stands for any run of characters.
fn wildcard(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern.eq_ignore_ascii_case(text);
    }
    let (pattern, text) = (pattern.to_ascii_lowercase(), text.to_ascii_lowercase());
    let mut pieces = pattern.split('*');
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}
