//! Telling the owner which tools an agent asked for and did not get.

use std::collections::BTreeMap;

use chimera_model::{Agent, Code, Diagnostic, ToolPattern, ToolRule};

use crate::Policy;
use crate::grant::{Holding, Removal};
use crate::matching::Reading;
use crate::narrow::Lists;
use crate::scope::Limit;

/// What became of one rule of an agent's list.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Unavailable,
    Withheld(Removal),
    Unenforced,
    UnknownScope,
}

fn loss(policy: &Policy, rule: &ToolRule, holdings: &[Holding]) -> Option<Loss> {
    let permits = holdings
        .iter()
        .flat_map(|holding| holding.permits.iter().map(move |permit| (holding, permit)));
    let named: Vec<_> = permits
        .filter(|(_, permit)| permit.capability.is_named_by(rule, Reading::Allowance))
        .collect();
    if named.is_empty() {
        return Some(Loss::Unavailable)
            .filter(|_| !matches!(rule.patterns(), [ToolPattern::All | ToolPattern::AllBut(_)]));
    }
    if let Some(scope) = rule.scope() {
        if named.iter().all(|(_, permit)| Limit::new(permit.capability.known, &[scope]).is_none()) {
            return Some(Loss::UnknownScope);
        } else if !policy.offer.authorizes {
            return Some(Loss::Unenforced);
        }
    }
    let removals: Option<Vec<Removal>> = named
        .iter()
        .map(|(holding, permit)| holding.removal().or(permit.access.as_ref().err().copied()))
        .collect();
    match removals?.into_iter().min()? {
        Removal::NotListed if named.iter().any(|(_, permit)| permit.access.is_ok()) => {
            Some(Loss::Withheld(Removal::NotListed))
        }
        // The agent's own doing, or already noted.
        Removal::Disallowed | Removal::NotListed | Removal::PlanMode | Removal::Scope => None,
        removal => Some(Loss::Withheld(removal)),
    }
}

pub(crate) fn on_tools(
    policy: &Policy,
    agent: &Agent,
    lists: &Lists<'_>,
    holdings: &[Holding],
) -> Vec<Diagnostic> {
    let mut losses: BTreeMap<Loss, Vec<String>> = BTreeMap::new();
    if let Lists::Declared(lists) = lists {
        for rule in lists.iter().flatten() {
            if let Some(loss) = loss(policy, rule, holdings) {
                losses.entry(loss).or_default().push(rule.to_string());
            }
        }
    }
    let note = |(loss, rules): (Loss, Vec<String>)| {
        let rules = rules.join(", ");
        let (code, problem) = match loss {
            Loss::Unavailable => (Code::ToolUnavailable, format!("not in this session: {rules}")),
            Loss::Withheld(Removal::NotListed) => (
                Code::ToolWithheld,
                format!(
                    "withheld: {rules} (the host's tool also does what the agent does not list)"
                ),
            ),
            Loss::Withheld(removal) => {
                (Code::ToolWithheld, format!("withheld: {rules} ({removal})"))
            }
            Loss::Unenforced => (
                Code::ScopeDropped,
                format!("dropped: {rules} (this host does not check each call)"),
            ),
            Loss::UnknownScope => (
                Code::ScopeDropped,
                format!("dropped: {rules} (this kind of scope cannot be enforced)"),
            ),
        };
        Diagnostic::new(code, problem)
    };
    let mut notes: Vec<Diagnostic> = losses.into_iter().map(note).collect();
    let is_offered = |rule: &ToolRule| {
        holdings.iter().any(|holding| {
            holding
                .permits
                .iter()
                .any(|permit| permit.capability.is_named_by(rule, Reading::Denial))
        })
    };
    let idle: Vec<&str> = agent
        .denied()
        .iter()
        .filter(|rule| !rule.is_known() && !is_offered(rule))
        .map(ToolRule::name)
        .collect();
    if !idle.is_empty() {
        notes.push(Diagnostic::new(
            Code::ToolUnavailable,
            format!("denied, but not a tool of this session: {}", idle.join(", ")),
        ));
    }
    if agent.plan_mode() {
        notes.push(Diagnostic::new(Code::PlanMode, "plan mode: read-only tools"));
    }
    if let Lists::PluginDefault = lists {
        let plugin = agent.origin().plugin().map_or("<plugin>", |plugin| plugin.name().as_str());
        let remedy = format!("add a `tools:` line, or set `agents.plugin-tools.{plugin}`");
        notes.push(
            Diagnostic::new(Code::PluginNoTools, "declares no tools; it runs with none")
                .with_remedy(remedy),
        );
    } else if !holdings.iter().any(Holding::is_held) {
        let mut permits = holdings.iter().flat_map(|holding| &holding.permits);
        let problem = if permits.any(|permit| permit.in_memory.is_some()) {
            "no tool is left for it outside its memory directory"
        } else {
            "no tool is left for it; it runs with none"
        };
        notes.push(Diagnostic::new(Code::NoTools, problem));
    }
    notes
}
