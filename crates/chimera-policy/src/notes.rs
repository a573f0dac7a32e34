//! Telling the owner which tools an agent asked for and did not get.

use std::collections::BTreeMap;

use chimera_model::{
    Agent, CanonicalTool, Code, Diagnostic, Directories, ToolPattern, ToolRule, Vocabulary, text,
};

use crate::Policy;
use crate::denial::Denials;
use crate::exceptions::Exceptions;
use crate::grant::{Holding, Permit, Removal};
use crate::lists::Lists;
use crate::matching::RuleSide;
use crate::scope;

/// What became of one rule of an agent's list.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Loss {
    Unavailable,
    /// One of the tools that run Claude Code itself, which few other hosts have.
    ClaudeOnly,
    /// A word such as `all`, where `*` was meant.
    NoStar,
    Withheld(Removal),
    /// It has a scope, and the host does not authorize each call.
    Unenforced,
    /// Its scope has a flaw.
    Unusable,
}

impl Loss {
    /// The note for the `rules` that met this loss.
    fn note(self, rules: &str) -> Diagnostic {
        let absent = |problem: String| Diagnostic::new(Code::ToolUnavailable, problem);
        let withheld =
            |why: &str| Diagnostic::new(Code::ToolWithheld, format!("withheld: {rules} ({why})"));
        let dropped =
            |why: &str| Diagnostic::new(Code::ScopeDropped, format!("dropped: {rules} ({why})"));
        match self {
            Loss::Unavailable => absent(format!("not in this session: {rules}")),
            Loss::ClaudeOnly => absent(format!(
                "runs without {rules} (Claude Code's own, which this host does not offer)"
            )),
            Loss::NoStar => {
                absent(format!("`{rules}` is not a tool (every tool is written `\"*\"`)"))
            }
            Loss::Withheld(Removal::NotListed) => {
                withheld("the host's tool also does what the agent does not list")
            }
            Loss::Withheld(removal) => withheld(&removal.to_string()),
            Loss::Unenforced => dropped("this host does not check each call"),
            Loss::Unusable => dropped("this kind of scope cannot be enforced"),
        }
    }
}

/// Why no tool of the session has the name in `rule`.
fn absence(rule: &ToolRule) -> Loss {
    use CanonicalTool::{Agent, NotebookEdit, PowerShell, Skill};
    match Vocabulary::Claude.canonical(rule.name()).and_then(CanonicalTool::named) {
        // Chimera has no name for these four, but other hosts commonly offer them.
        Some(Agent | NotebookEdit | PowerShell | Skill) => Loss::Unavailable,
        Some(tool) if tool.names_in(Vocabulary::Chimera).next().is_none() => Loss::ClaudeOnly,
        None if rule.nearest_known() == Some("*") => Loss::NoStar,
        _ => Loss::Unavailable,
    }
}

fn loss(
    policy: &Policy,
    directories: Directories<'_>,
    rule: &ToolRule,
    holdings: &[Holding],
) -> Option<Loss> {
    let permits = holdings
        .iter()
        .flat_map(|holding| holding.permits.iter().map(move |permit| (holding, permit)));
    let named: Vec<_> = permits
        .filter(|(_, permit)| permit.capability.is_named_by(rule, RuleSide::Allowance))
        .collect();
    if named.is_empty() {
        return Some(absence(rule))
            .filter(|_| !matches!(rule.patterns(), [ToolPattern::All | ToolPattern::AllBut(_)]));
    }
    let mut tools = named.iter().map(|(_, permit)| permit.capability.known);
    let is_whole = |scope: &&str| tools.clone().all(|tool| scope::is_whole(tool, scope));
    if let Some(scope) = rule.scope().filter(|scope| !is_whole(scope)) {
        if tools.all(|tool| scope::flaw(tool, scope, directories).is_some()) {
            return Some(Loss::Unusable);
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
        // The agent chose the first three itself, and a dropped scope was noted above.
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
    let directories = scope::in_any_project(agent.origin(), None);
    let mut losses: BTreeMap<Loss, Vec<String>> = BTreeMap::new();
    if let Lists::Declared(lists) = lists {
        for rule in lists.iter().flatten() {
            if let Some(loss) = loss(policy, directories, rule, holdings) {
                losses.entry(loss).or_default().push(rule.to_string());
            }
        }
    }
    let mut notes: Vec<Diagnostic> =
        losses.into_iter().map(|(loss, rules)| loss.note(&rules.join(", "))).collect();
    let permits = || holdings.iter().flat_map(|holding| &holding.permits);
    let is_offered =
        |rule| permits().any(|permit| permit.capability.is_named_by(rule, RuleSide::Denial));
    let idle: Vec<&str> = agent
        .denied()
        .iter()
        .filter(|rule| !is_offered(rule) && !rule.is_known())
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
        let remedy = format!(
            "add a `tools:` line, or set `agents.plugin-tools.{plugin}` (`*` is every plugin)"
        );
        notes.push(
            Diagnostic::new(Code::PluginNoTools, "declares no tools; it runs with none")
                .with_remedy(remedy),
        );
    } else if !holdings.iter().any(Holding::is_held) {
        let problem = if permits().any(|permit| permit.in_memory.is_some()) {
            "no tool is left for it outside its memory directory"
        } else {
            "no tool is left for it; it runs with none"
        };
        notes.push(Diagnostic::new(Code::NoTools, problem));
    }
    notes
}

/// Says which tools went whole because a denial has a scope.
pub(crate) fn on_scoped_denials(denied: &Denials<'_>, holdings: &[Holding]) -> Option<Diagnostic> {
    let is_removed = |holding: &&Holding| {
        holding.permits.iter().any(|permit| denied.remove_for_a_scope(&permit.capability))
    };
    let tools: Vec<&str> =
        holdings.iter().filter(is_removed).map(|holding| holding.tool.name()).collect();
    let rules: Vec<String> = denied.scoped.iter().map(ToString::to_string).collect();
    let problem = format!("removed whole: {} (denied: {})", tools.join(", "), rules.join(", "));
    (!tools.is_empty()).then(|| Diagnostic::new(Code::DenialWidened, problem))
}

/// Says which of the tools that are left have exceptions.
pub(crate) fn on_exceptions(exceptions: &Exceptions, holdings: &[Holding]) -> Option<Diagnostic> {
    const MOST_CHARS: usize = 300;
    let is_bound = |permit: &Permit| {
        (permit.access.is_ok() || permit.in_memory.is_some())
            && exceptions.binding(&permit.capability).next().is_some()
    };
    let bound = holdings.iter().filter(|holding| holding.permits.iter().any(is_bound));
    let tools: Vec<&str> = bound.map(|holding| holding.tool.name()).collect();
    if tools.is_empty() {
        return None;
    }
    let rules: Vec<String> = exceptions.rules().map(ToString::to_string).collect();
    let rules = rules.join(", ");
    let rules = text::shorten(&rules, MOST_CHARS);
    let problem = format!("some calls are denied: {} (exceptions: {rules})", tools.join(", "));
    Some(Diagnostic::new(Code::CallsExcepted, problem))
}
