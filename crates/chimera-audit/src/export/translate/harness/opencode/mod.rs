//! OpenCode is given denials only, since an agent's `allow` overrides the owner's `deny`.

mod installed;

use std::collections::BTreeSet;

use chimera_discovery::steps::Layout;
use chimera_model::{CanonicalTool, Diagnostic, Invocation};

use self::installed::Installed;
use super::target::Target;
use crate::export::translate::draft::{Draft, TargetTool};
use crate::export::translate::mcp::{self, McpTools};
use crate::export::translate::rest::Restriction;
use crate::export::translate::text::{Markdown, quoted};

const READ: TargetTool = TargetTool::new("read", CanonicalTool::Read);

/// The permissions whose patterns are for paths, commands or names.
const WITH_PATTERNS: &[TargetTool] = &[
    READ,
    TargetTool::writer("edit"),
    TargetTool::shell("bash"),
    TargetTool::new("skill", CanonicalTool::Skill),
];

const WITHOUT_PATTERNS: &[TargetTool] = &[
    TargetTool::new("grep", CanonicalTool::Grep),
    TargetTool::new("glob", CanonicalTool::Glob),
    TargetTool::new("list", CanonicalTool::LS),
    TargetTool::new("lsp", CanonicalTool::LSP),
    TargetTool::new("webfetch", CanonicalTool::WebFetch),
    TargetTool::new("websearch", CanonicalTool::WebSearch),
];

/// A subagent has these only if the owner's settings name them, so a file can only deny them.
const OFF_BY_DEFAULT: &[TargetTool] = &[
    TargetTool::new("task", CanonicalTool::Agent),
    TargetTool::new("todowrite", CanonicalTool::TodoWrite),
    TargetTool::new("question", CanonicalTool::AskUserQuestion),
];

/// `read` also covers the resources of MCP servers, which match this.
const RESOURCES: &str = "mcp:*";

pub(super) struct OpenCode {
    installed: Installed,
}

impl OpenCode {
    pub(super) fn new(layout: &Layout<'_>) -> OpenCode {
        OpenCode { installed: Installed::read(layout) }
    }

    /// The patterns that `tool` is denied for, or `None` if it is denied whole.
    fn give(&self, draft: &mut Draft<'_>, tool: &TargetTool) -> Option<BTreeSet<String>> {
        // A table of patterns would replace what the settings say of this agent and this tool.
        let is_free = !self.installed.sets(draft.name, tool.name);
        let denied = draft.give_except(tool, |wildcards| is_free && !wildcards.is_empty())?;
        let mut denied = BTreeSet::from_iter(denied);
        let resources = CanonicalTool::ReadMcpResourceTool.as_str();
        if tool.name == READ.name
            && self.installed.has_servers
            && !draft.tools.grant.is_unscoped(resources)
        {
            if is_free {
                denied.insert(RESOURCES.to_owned());
            } else {
                draft.gain(resources);
            }
        }
        Some(denied)
    }

    /// The denials of the tools that are not built in.
    fn deny_others(&self, draft: &mut Draft<'_>) -> BTreeSet<String> {
        let mcp = &draft.tools.mcp;
        let withheld = mcp.withheld.iter().map(McpTools::joined).chain(mcp.denied_names.clone());
        let mut denied: BTreeSet<String> = withheld.map(|name| as_permission(&name)).collect();
        let all_mcp = McpTools::all().joined();
        if !draft.tools.is_open() {
            // Further tools of a file are called `file_tool`, so they go with the MCP tools.
            denied.insert(all_mcp.clone());
            denied.extend(self.installed.custom_tools.iter().cloned());
            for source in &self.installed.unknown {
                draft.gain(format!("any tool that {source} adds"));
            }
        }
        for tools in &mcp.held {
            if denied.iter().any(|name| mcp::covers(name, &as_permission(&tools.joined()))) {
                draft.lose_mcp(tools);
            }
        }
        if denied.contains(&all_mcp) {
            draft.note(
                "also keeps an agent that is denied MCP tools from files outside the project",
            );
        }
        let built_in = || WITH_PATTERNS.iter().chain(WITHOUT_PATTERNS).chain(OFF_BY_DEFAULT);
        denied.retain(|name| built_in().all(|tool| tool.name != name));
        denied
    }
}

impl Target for OpenCode {
    fn built_in(&self) -> &'static [&'static str] {
        // It keeps its agents in a JavaScript object, which already has a `constructor`.
        &["build", "compaction", "constructor", "explore", "general", "plan", "summary", "title"]
    }

    fn applies(&self) -> &'static [Restriction] {
        &[Restriction::MaxTurns]
    }

    fn write(&self, draft: &mut Draft<'_>) -> Result<String, Diagnostic> {
        let mut rules = Vec::new();
        for tool in WITH_PATTERNS {
            match self.give(draft, tool) {
                None => rules.push(format!("{}: deny", tool.name)),
                Some(patterns) if patterns.is_empty() => {}
                Some(patterns) => {
                    rules.push(format!("{}:", tool.name));
                    rules.extend(
                        patterns.iter().map(|pattern| format!("  {}: deny", quoted(pattern))),
                    );
                }
            }
        }
        for tool in WITHOUT_PATTERNS.iter().filter(|tool| !draft.give(tool)) {
            rules.push(format!("{}: deny", tool.name));
        }
        for tool in OFF_BY_DEFAULT.iter().filter(|tool| !draft.earns_whole(tool)) {
            rules.push(format!("{}: deny", tool.name));
        }
        rules.extend(self.deny_others(draft).iter().map(|name| format!("{}: deny", quoted(name))));

        let agent = draft.agent;
        let mut file = Markdown::new(draft.name, agent);
        file.key("mode", "subagent");
        if agent.invocation() == Invocation::ModelOnly {
            file.key("hidden", true);
        }
        if let Some(turns) = agent.max_turns() {
            file.key("steps", turns);
        }
        if !rules.is_empty() {
            file.line("permission:");
            rules.iter().for_each(|rule| file.line(format_args!("  {rule}")));
        }
        Ok(file.with_body(agent.body()))
    }
}

/// `name` as OpenCode spells the name of an MCP tool.
fn as_permission(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-*".contains(c), "_")
}
