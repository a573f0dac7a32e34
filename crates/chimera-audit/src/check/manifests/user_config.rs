//! The options that a Claude Code plugin asks its user for, and its servers' uses of them.

use std::collections::HashSet;

use chimera_model::Node;

pub(super) fn declared_in(manifest: &Node) -> HashSet<String> {
    let owners = [manifest].into_iter().chain(manifest["channels"].items());
    owners.flat_map(|owner| owner["userConfig"].fields()).map(|(name, _)| name.to_owned()).collect()
}

/// The first option that a text in `value` uses, and that is not `declared`.
pub(super) fn undeclared<'n>(value: &'n Node, declared: &HashSet<String>) -> Option<&'n str> {
    let uses = value.written().split("${user_config.").skip(1);
    let mut names = uses.filter_map(|rest| Some(rest.split_once('}')?.0));
    let fields = value.fields().map(|(_, field)| field);
    let mut inside = fields.chain(value.as_list().unwrap_or_default());
    names
        .find(|name| !declared.contains(*name))
        .or_else(|| inside.find_map(|inner| undeclared(inner, declared)))
}
