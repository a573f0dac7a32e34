//! Giving an agent a target's tools one by one, and keeping account of the difference.

use std::collections::BTreeSet;

use chimera_model::{Agent, CanonicalTool, Code, Harness, ToolPattern, ToolRule};
use chimera_policy::Removal;

use super::mcp::McpTools;
use super::target_tool::TargetTool;
use super::tools::{self, Tools};

/// The grant's notes that say why it differs from the agent's file.
const SHOWN_NOTES: [Code; 6] = [
    Code::DenialWidened,
    Code::FieldIgnored,
    Code::NoTools,
    Code::PluginNoTools,
    Code::ScopeDropped,
    Code::ToolWithheld,
];

/// What becomes of a tool with an exception that the target cannot say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Widening {
    /// The tool is lost.
    Refused,
    /// The tool stays, and the excepted calls are gained.
    Allowed,
}

/// One agent on its way to one target.
pub(super) struct Draft<'a> {
    pub(super) harness: Harness,
    pub(super) agent: &'a Agent,
    /// Its name in the target.
    pub(super) name: &'a str,
    pub(super) description: String,
    pub(super) body: String,
    /// The text of its earlier export, if it has one.
    pub(super) earlier: &'a str,
    pub(super) tools: &'a Tools,
    widening: Widening,
    /// What it can do with the target's tools that it has been given.
    kept: BTreeSet<CanonicalTool>,
    /// What the target has a tool for.
    offered: BTreeSet<CanonicalTool>,
    lost: BTreeSet<String>,
    gained: BTreeSet<String>,
    notes: BTreeSet<String>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        harness: Harness,
        agent: &'a Agent,
        name: &'a str,
        earlier: &'a str,
        tools: &'a Tools,
        widening: Widening,
    ) -> Draft<'a> {
        let (kept, offered, lost, gained, notes) = Default::default();
        // Most targets need both texts, and Copilot gives an agent that has no body every tool.
        let or = |text: &str, other: &str| {
            let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
            if text.is_empty() { other } else { text }.to_owned()
        };
        let description = or(agent.description(), name);
        let body = or(agent.body(), &description);
        Draft {
            harness,
            agent,
            name,
            description,
            body,
            earlier,
            tools,
            widening,
            kept,
            offered,
            lost,
            gained,
            notes,
        }
    }

    /// Whether nothing at all is withheld from it.
    pub(super) fn is_unrestricted(&self) -> bool {
        let grant = &self.tools.grant;
        self.tools.mcp.is_whole()
            && self.agent.exceptions().is_empty()
            && grant.removed().next().is_none()
            && grant.tools().all(|tool| grant.is_unscoped(tool.name()))
    }

    /// Whether it may have `tool`, but for its exceptions.
    pub(super) fn earns(&self, tool: &TargetTool) -> bool {
        self.tools.grant.is_unscoped(tool.earned_by.as_str())
            && self.denied_part(tool).is_none()
            && !self.is_a_way_round(tool)
    }

    /// Whether `tool` starts agents, which no target holds to this one's limits, and is not listed.
    fn is_a_way_round(&self, tool: &TargetTool) -> bool {
        tool.earned_by == CanonicalTool::Agent
            && !self.is_unrestricted()
            && !tools::listed(self.agent)
                .flat_map(tools::named_by)
                .any(|named| named == tool.earned_by)
    }

    /// Whether it may make every call of `tool`.
    pub(super) fn earns_whole(&self, tool: &TargetTool) -> bool {
        self.earns(tool) && self.tools.grant.exceptions(tool.earned_by.as_str()).next().is_none()
    }

    fn denied_part(&self, tool: &TargetTool) -> Option<CanonicalTool> {
        tool.also.iter().copied().find(|part| {
            let removal = self.tools.grant.why_not(part.as_str());
            matches!(removal, Some(Removal::Disallowed | Removal::Denylist))
        })
    }

    /// Gives it `tool`, if it may have it. The target cannot deny only some calls of the tool.
    pub(super) fn give(&mut self, tool: &TargetTool) -> bool {
        self.give_except(tool, |_, _| false).is_some()
    }

    /// The list that gives it its share of `tools` and of MCP tools, unless it needs no list.
    pub(super) fn give_list(
        &mut self,
        tools: &[TargetTool],
        spell: impl Fn(&McpTools) -> Option<String>,
    ) -> Option<Vec<String>> {
        let given = tools.iter().filter(|tool| self.give(tool));
        let given = Vec::from_iter(given.map(|tool| tool.name.to_owned()));
        (!self.is_unrestricted()).then(|| [given, self.give_mcp(spell)].concat())
    }

    /// Gives it `tool`, if it may have it, with the wildcards of the calls that the target must deny.
    pub(super) fn give_except(
        &mut self,
        tool: &TargetTool,
        can_say: impl Fn(&ToolRule, &[String]) -> bool,
    ) -> Option<Vec<String>> {
        if !self.earns(tool) {
            self.withhold(tool);
            return None;
        }
        self.offered.insert(tool.earned_by);
        let (mut denied, mut unsaid) = (Vec::new(), Vec::new());
        for (rule, wildcards) in self.tools.grant.exceptions(tool.earned_by.as_str()) {
            if can_say(rule, &wildcards) { denied.extend(wildcards) } else { unsaid.push(rule) }
        }
        if let Some(rule) = unsaid.first().filter(|_| self.widening == Widening::Refused) {
            let tool = tool.earned_by.as_str();
            self.note(format!("cannot deny {tool} only `{rule}`, as the agent's own harness does"));
            return None;
        }
        unsaid.into_iter().for_each(|rule| self.gain(rule));
        self.kept.extend(tool.does());
        Some(denied)
    }

    /// Records that the target has `tool`, and that the agent does not get it.
    pub(super) fn withhold(&mut self, tool: &TargetTool) {
        // An agent that may not have one shell does not miss the other.
        self.offered.extend(tool.does().filter(|part| *part != CanonicalTool::PowerShell));
        let holds = |part: &CanonicalTool| self.tools.grant.why_not(part.as_str()).is_none();
        if self.is_scoped(tool.earned_by) {
            self.note("cannot hold an agent to a scope, so a tool that has one is removed");
        } else if holds(&tool.earned_by) && self.is_a_way_round(tool) {
            self.note(
                "lets an agent start one that has more tools, so Agent stays only if it is listed",
            );
        } else if !self.earns(tool)
            && tool.does().any(|part| holds(&part) && self.offered.contains(&part))
        {
            let parts = Vec::from_iter(tool.does().map(CanonicalTool::as_str)).join(" and ");
            self.note(format!("has one tool for {parts}, and the agent may not have both"));
        }
    }

    fn is_scoped(&self, tool: CanonicalTool) -> bool {
        let grant = &self.tools.grant;
        grant.why_not(tool.as_str()).is_none() && !grant.is_unscoped(tool.as_str())
    }

    /// Records that every agent has `tool` in the target.
    pub(super) fn force(&mut self, tool: &TargetTool) {
        if !self.tools.grant.is_unscoped(tool.earned_by.as_str()) {
            self.gain(tool.earned_by.as_str());
        }
        self.denied_part(tool).into_iter().for_each(|part| self.gain(part.as_str()));
        let exceptions = self.tools.grant.exceptions(tool.earned_by.as_str());
        exceptions.for_each(|(rule, _)| self.gain(rule));
        self.kept.extend(tool.does());
    }

    /// Records that it can do what `tools` do by other means.
    pub(super) fn keep(&mut self, tools: impl IntoIterator<Item = CanonicalTool>) {
        self.kept.extend(tools);
    }

    /// Records that every agent has all MCP tools in the target.
    pub(super) fn force_mcp(&mut self) {
        if !self.tools.mcp.is_whole() {
            self.gain(McpTools::all());
        }
    }

    /// The MCP tools that it is given, as `spell` names those that the target can name.
    pub(super) fn give_mcp(&mut self, spell: impl Fn(&McpTools) -> Option<String>) -> Vec<String> {
        let (mcp, mut names) = (&self.tools.mcp, BTreeSet::new());
        for tools in &mcp.held {
            match spell(tools).filter(|_| mcp.holds_all_of(tools)) {
                Some(name) => _ = names.insert(name),
                None => self.lose_mcp(tools),
            }
        }
        Vec::from_iter(names)
    }

    pub(super) fn lose_mcp(&mut self, tools: &McpTools) {
        self.lose(tools);
        self.note("cannot give an agent just those MCP tools that it may have");
    }

    pub(super) fn lose(&mut self, what: impl ToString) {
        self.lost.insert(what.to_string());
    }

    pub(super) fn gain(&mut self, what: impl ToString) {
        self.gained.insert(what.to_string());
    }

    /// Notes a fact about the target, of which `predicate` is the rest of the sentence.
    pub(super) fn note(&mut self, predicate: impl AsRef<str>) {
        self.notes.insert(format!("{} {}", self.harness.display_name(), predicate.as_ref()));
    }

    /// What it lost, what it gained, and the notes.
    pub(super) fn finish(mut self) -> [Vec<String>; 3] {
        self.lose_what_is_not_kept();
        let notes =
            self.tools.grant.notes().iter().filter(|note| SHOWN_NOTES.contains(&note.code()));
        self.notes.extend(notes.map(|note| note.problem().to_owned()));
        [self.lost, self.gained, self.notes].map(Vec::from_iter)
    }

    /// Records the rules that now allow nothing, and the target's other tools that it should have had.
    fn lose_what_is_not_kept(&mut self) {
        let grant = &self.tools.grant;
        let holds = |tool: &CanonicalTool| grant.why_not(tool.as_str()).is_none();
        let (mut listed, mut has_unmatched) = (BTreeSet::new(), false);
        for rule in tools::listed(self.agent) {
            let held: Vec<CanonicalTool> = tools::named_by(rule).filter(holds).collect();
            let is_lost = !held.is_empty() && !held.iter().any(|tool| self.kept.contains(tool));
            if is_lost || is_unknown(rule) {
                has_unmatched |= !held.iter().any(|tool| self.offered.contains(tool));
                self.lose(rule);
                listed.extend(held);
            }
        }
        let others = self
            .offered
            .iter()
            .filter(|tool| holds(tool) && !self.kept.contains(tool) && !listed.contains(tool));
        self.lost.extend(others.map(|tool| tool.as_str().to_owned()));
        if has_unmatched {
            self.note("lacks some of the tools on this agent's list, or gives them to no subagent");
        }
    }
}

/// Whether `rule` names a tool that only its own harness has.
fn is_unknown(rule: &ToolRule) -> bool {
    rule.patterns().iter().all(|pattern| match pattern {
        ToolPattern::Named(name) => CanonicalTool::named(name).is_none(),
        _ => false,
    })
}
