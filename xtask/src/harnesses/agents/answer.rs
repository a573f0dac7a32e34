//! What a real program did with an agent, and whether our verdict agrees.

use std::collections::BTreeSet;

use chimera_frontmatter::AgentVerdict;
use chimera_interop::policy::Policy;
use chimera_model::{
    Agent, Code, Harness, Invocation, Tool, ToolAccess, ToolKind, ToolPattern, ToolRule, Vocabulary,
};
use serde::{Deserialize, Serialize};

use super::case::{Case, Target};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Answer {
    Breaks,
    Absent,
    /// Its name, and the [`ABILITIES`] that it was seen to have, with spaces between them.
    #[serde(untagged)]
    Loads(String, String),
}

/// The ability to be offered to the main agent's model.
pub(super) const LISTED: &str = "listed";

/// The one MCP tool that each agent tries.
pub(super) const MCP: &str = "mcp";

/// The tools whose use is looked for, by Claude Code's names.
const ABILITIES: [&str; 8] =
    ["Read", "Write", "Edit", "Bash", "WebFetch", "WebSearch", "Agent", "Skill"];

/// How a verdict stands to an answer.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Finding {
    Agrees,
    /// We say that a restriction is ignored, and the agent was seen to do what it withholds.
    Confirmed,
    /// We say so, but the agent could do no more. Another restriction may have covered it.
    Unconfirmed,
    Differs(String),
}

pub(super) fn compare(case: &Case, answer: &Answer) -> Finding {
    let (ignores, abilities) = match (case.verdict(), answer) {
        (AgentVerdict::Breaks(_), Answer::Breaks) | (AgentVerdict::Rejected(_), Answer::Absent) => {
            return Finding::Agrees;
        }
        (AgentVerdict::Loads { name, ignores }, Answer::Loads(theirs, abilities))
            if name == *theirs =>
        {
            (ignores, abilities)
        }
        (ours, theirs) => {
            let ours = match ours {
                AgentVerdict::Loads { name, .. } => format!("it loads as `{name}`"),
                AgentVerdict::Rejected(why) => format!("it is rejected: {}", why.problem()),
                AgentVerdict::Breaks(why) => format!("it breaks: {}", why.problem()),
            };
            return Finding::Differs(format!("{theirs:?}, but we say {ours}"));
        }
    };
    // A file that we refuse has no grant to compare with.
    let Ok(agent) = case.reading().into_result() else {
        return if ignores.is_empty() { Finding::Agrees } else { Finding::Unconfirmed };
    };
    let mut granted = granted(&agent);
    if ignores.is_empty() && case.target.program != case.target.folder {
        // A file in another harness's folder may name tools in the program's own words.
        let own = Case { target: Target::own(case.target.program), ..case.clone() };
        granted.extend(own.reading().into_result().iter().flat_map(self::granted));
    }
    let mut gained =
        Vec::from_iter(abilities.split_whitespace().filter(|&one| !granted.contains(one)));
    if !ignores.is_empty() {
        return if gained.is_empty() { Finding::Unconfirmed } else { Finding::Confirmed };
    }
    gained.retain(|ability| !is_as_written(ability, &agent, &granted, case.target.program));
    if gained.is_empty() {
        return Finding::Agrees;
    }
    Finding::Differs(format!(
        "the agent has {}, but we say that nothing is ignored",
        gained.join(", ")
    ))
}

/// The abilities that our policy leaves `agent` in full.
fn granted(agent: &Agent) -> BTreeSet<&'static str> {
    let mut offered = Vocabulary::Claude.tools(ABILITIES);
    offered.push(Tool::new(MCP, ToolKind::Unknown).on_mcp_server("db", "change"));
    let grant = Policy::new(offered).grant(agent);
    let is_whole = |tool: &&str| {
        grant.is_unscoped(tool) && grant.memory_tools().all(|fenced| fenced.name() != *tool)
    };
    let listed = (agent.invocation() != Invocation::ManualOnly).then_some(LISTED);
    ABILITIES.into_iter().chain([MCP]).filter(is_whole).chain(listed).collect()
}

/// Whether the file itself allows `ability` in `program`, though our narrower reading does not.
fn is_as_written(ability: &str, agent: &Agent, granted: &BTreeSet<&str>, program: Harness) -> bool {
    let is_approximate = agent.notes().iter().any(|note| note.code() == Code::ScopeDropped);
    let lists = if let ToolAccess::Listed(lists) = agent.tools() { &lists[..] } else { &[] };
    let names_some = |rule: &ToolRule| {
        rule.scope().is_some() && rule.patterns().contains(&ToolPattern::new(ability))
    };
    let is_scoped =
        || ["Agent", "Skill"].contains(&ability) && lists.iter().flatten().any(names_some);
    // Writing a whole file can make any edit.
    (ability == "Edit" && granted.contains("Write"))
        // In Claude Code's own plan mode, what the session has allowed by name still runs.
        || (program == Harness::Claude && agent.plan_mode() && !["Write", "Edit"].contains(&ability))
        // OpenCode can allow all but some calls of a tool, which we can only take away whole.
        // It also sends a tool that it limits to some names.
        || (program == Harness::OpenCode && (is_approximate || is_scoped()))
}
