//! What a list of denials removes.

use std::collections::BTreeSet;

use chimera_model::{CanonicalTool, Tool, ToolPattern, ToolRule};

use crate::matching::{Capability, RuleSide, alike};
use crate::scope;

/// A list of denials, read against the tools on offer.
///
/// A scope cannot be enforced in a denial, since there are many ways to say one command or reach
/// one file. So it removes its whole tool, and the tools that could do the same thing.
pub(crate) struct Denials<'a> {
    rules: &'a [ToolRule],
    /// The rules that remove more than they say.
    pub(crate) scoped: Vec<&'a ToolRule>,
    alike: BTreeSet<CanonicalTool>,
}

/// The tools that `rule` names in any harness's words.
pub(crate) fn written(rule: &ToolRule) -> Vec<CanonicalTool> {
    let plainer = rule.plainer();
    let mut tools = Vec::new();
    for pattern in plainer.iter().chain([rule]).flat_map(ToolRule::patterns) {
        if let ToolPattern::Named(name) = pattern {
            tools.extend(CanonicalTool::named(name));
            tools.extend(CanonicalTool::named_elsewhere(name));
        }
    }
    tools
}

impl<'a> Denials<'a> {
    pub(crate) fn new(rules: &'a [ToolRule], offered: &[Tool]) -> Denials<'a> {
        let offered: Vec<Capability> =
            offered.iter().flat_map(|tool| Capability::all_of(tool, offered)).collect();
        let mut denials = Denials { rules, scoped: Vec::new(), alike: BTreeSet::new() };
        for rule in rules {
            let Some(scope) = rule.scope() else { continue };
            // A rule may use the host's name for a tool, or name one that the host does not offer.
            let named = offered.iter().filter(|offer| offer.is_named_by(rule, RuleSide::Denial));
            let (whole, scoped): (Vec<_>, Vec<_>) = written(rule)
                .into_iter()
                .chain(named.filter_map(|capability| capability.known))
                // `Edit(*)` speaks of every file, which Write could change as well.
                .partition(|&tool| scope::is_whole(Some(tool), scope) && !scope::takes_paths(tool));
            if whole.is_empty() || !scoped.is_empty() {
                denials.scoped.push(rule);
                denials.alike.extend(scoped.into_iter().flat_map(alike));
            }
        }
        denials
    }

    pub(crate) fn remove(&self, capability: &Capability) -> bool {
        self.removes(self.rules, capability)
    }

    /// Whether it is a scoped rule that removes `capability`.
    pub(crate) fn remove_for_a_scope(&self, capability: &Capability) -> bool {
        self.removes(self.scoped.iter().copied(), capability)
    }

    fn removes(&self, rules: impl IntoIterator<Item = &'a ToolRule>, what: &Capability) -> bool {
        what.known.is_some_and(|known| self.alike.contains(&known))
            || rules.into_iter().any(|rule| what.is_named_by(rule, RuleSide::Denial))
    }
}
