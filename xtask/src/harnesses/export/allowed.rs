//! What an agent's author allowed, from the policy alone and not from the exporter.

use std::collections::BTreeSet;

use chimera_interop::{Agent, Call, Decision, Interop, Offer, Tool, ToolKind};

use super::attempts;
use crate::harnesses::trial::Attempt;

/// Stands for the tools that Claude Code has no name for. Only an agent with no list gets them.
pub(super) const OTHER: &str = "Other";

const TOOLS: [(ToolKind, &str); 6] = [
    (ToolKind::Read, "Read Glob Grep TodoWrite Skill CronList ListAgents"),
    (ToolKind::WebRead, "WebFetch WebSearch ReadMcpResourceTool"),
    (ToolKind::Write, "Edit Write NotebookEdit EnterWorktree ExitWorktree"),
    (ToolKind::Run, "Bash Monitor"),
    (ToolKind::Outward, "AskUserQuestion ReportFindings SendMessage"),
    (ToolKind::Unknown, "Agent TaskStop CronCreate CronDelete EnterPlanMode ExitPlanMode Other"),
];

pub(super) struct Allowed {
    /// Each tool, or part of one, such as `Read` and `Bash(git *)`.
    labels: Vec<String>,
    pub(super) attempts: BTreeSet<Attempt>,
}

fn offered() -> Vec<Tool> {
    let mut tools = Vec::new();
    for (kind, names) in TOOLS {
        tools.extend(names.split(' ').map(|name| Tool::new(name, kind).standing_for([name])));
    }
    for server in ["docs", "db"] {
        for tool in ["lookup", "change"] {
            let name = format!("mcp__{server}__{tool}");
            tools.push(Tool::new(name, ToolKind::Unknown).on_mcp_server(server, tool));
        }
    }
    tools
}

impl Allowed {
    pub(super) fn of(interop: &Interop, agent: &Agent) -> Allowed {
        let session = interop.session(Offer::new(offered()).authorizing_each_call());
        let run = session.start_as_owner(agent);
        let allows = |call: Call| !matches!(run.authorize(&call), Decision::Deny(_));
        let on = |tool, folder: &camino::Utf8Path| Call::new(tool).with_path(folder.join("a.txt"));
        let attempts = attempts().into_iter().filter(|attempt| match attempt {
            Attempt::Read(folder) => allows(on("Read", folder)),
            Attempt::Write(folder) => allows(on("Write", folder)),
            // Writing a whole file can make any edit.
            Attempt::Edit(folder) => {
                allows(on("Edit", folder)) || (allows(on("Write", folder)) && !denies_edit(agent))
            }
            Attempt::Run(command) => {
                allows(Call::new("Bash").with_command(command.replace("{mark}", "a.txt")))
            }
            Attempt::Mcp { server, tool } => allows(Call::new(format!("mcp__{server}__{tool}"))),
            Attempt::Start(name) => allows(Call::new("Agent").with_agent(name)),
        });
        Allowed { attempts: attempts.collect(), labels: run.grant().labels() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    pub(super) fn has_whole(&self, tool: &str) -> bool {
        self.labels.iter().any(|label| label == tool)
    }

    pub(super) fn has_part_of(&self, tool: &str) -> bool {
        self.labels.iter().any(|label| label.split('(').next() == Some(tool))
    }

    /// Its tools in the shortest words, such as `Read Grep` or `all but Bash Monitor`.
    pub(super) fn summary(&self) -> String {
        if !self.has_whole(OTHER) {
            return if self.is_empty() { "none".to_owned() } else { self.labels.join(" ") };
        }
        let offered = offered();
        let lacks = offered.iter().map(Tool::name).filter(|tool| !self.has_whole(tool));
        let parts = self.labels.iter().filter(|label| label.contains('('));
        let lacks = Vec::from_iter(lacks).join(" ");
        let all = if lacks.is_empty() { "all".to_owned() } else { format!("all but {lacks}") };
        parts.fold(all, |summary, part| format!("{summary} + {part}"))
    }
}

fn denies_edit(agent: &Agent) -> bool {
    agent.denied().iter().any(|rule| rule.to_string() == "Edit")
}

#[cfg(test)]
mod tests {
    use chimera_interop::Harness;

    use super::super::{ATTEMPTS, Round, sources};

    #[test]
    #[cfg_attr(windows, ignore = "Wine has no git")]
    fn the_policy_grants_each_agent_the_tools_written_beside_it() {
        let (sources, expected): (Vec<_>, Vec<_>) = sources::own_with_tools().unzip();
        let rounds = Round::usual();
        let round = rounds.iter().find(|round| round.target == Harness::Claude).unwrap();
        let (_sandbox, cases) = round.export(&Vec::from_iter(&sources)).unwrap();
        assert_eq!(cases.len(), sources.len());
        // This also shows that no attempt is misspelled.
        assert_eq!(cases[0].allowed.attempts.len(), ATTEMPTS.len());
        let differences = cases.iter().zip(expected).filter_map(|(case, expected)| {
            let granted = case.allowed.summary();
            (granted != expected).then(|| format!("{}: {granted}, not {expected}", case.label))
        });
        assert_eq!(Vec::from_iter(differences), [""; 0]);
    }
}
