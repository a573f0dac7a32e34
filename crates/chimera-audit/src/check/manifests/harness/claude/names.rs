//! The names that Claude Code allows for a plugin and a marketplace.

use chimera_model::Node;

use crate::check::manifests::harness::common::*;
use crate::check::manifests::shape::Breach;
use crate::check::manifests::shape::Shape::{self, *};

#[rustfmt::skip]
const ANTHROPICS_MARKETPLACES: [&str; 13] = [
    "agent-skills", "anthropic-agent-skills", "anthropic-marketplace", "anthropic-plugins",
    "claude-code-marketplace", "claude-code-plugins", "claude-community", "claude-plugins-community",
    "claude-plugins-official", "financial-services-plugins", "healthcare", "knowledge-work-plugins",
    "life-sciences",
];

/// Claude Code goes by where a marketplace is fetched from, which its files do not show.
pub(in crate::check::manifests::harness) fn is_anthropics(marketplace: &Node) -> bool {
    ANTHROPICS_MARKETPLACES.contains(&marketplace["name"].written())
        && marketplace["owner"]["name"].written().starts_with("Anthropic")
}

pub(super) const NAME: Shape = All(&[
    FILLED,
    Spelled(|name| !name.contains(' '), Breach("has a space", "write `-` in its place")),
    Spelled(|name| !name.contains(is_control), Breach("has a control character", "remove it")),
]);

fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

pub(super) const ID: Shape = Spelled(
    |name| is_made_of(name, "._-") && name.starts_with(char::is_alphanumeric),
    Breach(
        "is not a usable name",
        "use letters, digits, `.`, `_` and `-`, and start with a letter",
    ),
);

pub(super) const NOT_ANTHROPICS: Shape = Spelled(
    |name| {
        let name = name.to_lowercase();
        let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).collect();
        let is_brand = |word: &str| matches!(word, "claude" | "anthropic" | "anthropics");
        let is_official =
            |pair: &[&str]| pair.contains(&"official") && pair.iter().copied().any(is_brand);
        !(is_brand(words[0])
            || words.starts_with(&["cc", "plugin"])
            || words.windows(2).any(is_official))
    },
    Breach(
        "is kept for Anthropic's own plugins",
        "choose one that does not start with `claude` or `anthropic`",
    ),
);

pub(super) const NOT_RESERVED: Shape = Spelled(
    |name| name != "inline" && !ANTHROPICS_MARKETPLACES.contains(&name),
    Breach("is kept for Anthropic's own use", "choose another"),
);
