//! OpenCode is given denials only, since an agent's `allow` overrides the owner's `deny`.

mod installed;

use std::collections::BTreeSet;

use chimera_discovery::steps::Layout;
use chimera_frontmatter::NAMES_THAT_STOP_OPENCODE;
use chimera_fs::with_slashes;
use chimera_model::{CanonicalTool, Invocation, ToolRule};

use self::installed::Installed;
use super::target::Target;
use crate::export::translate::draft::Draft;
use crate::export::translate::mcp::{self, McpTools};
use crate::export::translate::rest::Restriction;
use crate::export::translate::target_tool::TargetTool;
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

/// A permission, and the patterns that it is denied for. With none, it is denied whole.
type Denial = (String, BTreeSet<String>);

pub(super) struct OpenCode {
    installed: Installed,
    project: String,
}

impl OpenCode {
    pub(super) fn new(layout: &Layout<'_>) -> OpenCode {
        OpenCode {
            installed: Installed::read(layout),
            project: with_slashes(&layout.top).to_string(),
        }
    }

    fn denials(&self, draft: &mut Draft<'_>) -> Vec<Denial> {
        let whole = |tool: &TargetTool| (tool.name.to_owned(), BTreeSet::new());
        let mut denials = Vec::new();
        for tool in WITH_PATTERNS {
            match self.give(draft, tool) {
                None => denials.push(whole(tool)),
                Some(patterns) if patterns.is_empty() => {}
                Some(patterns) => denials.push((tool.name.to_owned(), patterns)),
            }
        }
        denials.extend(WITHOUT_PATTERNS.iter().filter(|tool| !draft.give(tool)).map(whole));
        denials.extend(OFF_BY_DEFAULT.iter().filter(|tool| !draft.earns_whole(tool)).map(whole));
        denials.extend(self.deny_others(draft).into_iter().map(|name| (name, BTreeSet::new())));
        denials
    }

    /// The patterns that `tool` is denied for, or `None` if it is denied whole.
    fn give(&self, draft: &mut Draft<'_>, tool: &TargetTool) -> Option<BTreeSet<String>> {
        // A table of patterns would replace what the settings say of this agent and this tool.
        let is_free =
            self.installed.rules_for(draft.name).iter().all(|rule| rule.permission != tool.name);
        let denied =
            draft.give_except(tool, |rule, wildcards| is_free && self.can_say(rule, wildcards))?;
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

    /// It matches paths from the project, so they never show a folder that the project lies in.
    fn can_say(&self, rule: &ToolRule, wildcards: &[String]) -> bool {
        let scope = rule.scope().unwrap_or_default().trim_start_matches(ToolRule::WILDCARD_PATH);
        let holds_project =
            || wildcards.iter().any(|wildcard| mcp::covers(wildcard, &self.project));
        !(wildcards.is_empty()
            || ((scope.starts_with('~') || scope.starts_with("//")) && holds_project()))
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
            // The same file serves other projects and other people, whose tools stay denied.
            denied.extend(custom_tools_in(draft.earlier));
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
            draft.note("keeps it inside the project, as a side effect of denying it MCP tools");
        }
        denied.retain(|name| !is_built_in(name));
        denied
    }
}

impl Target for OpenCode {
    fn name(&self, handle: &str) -> Result<String, &'static str> {
        if NAMES_THAT_STOP_OPENCODE.contains(&handle) {
            return Err("would not start with an agent of this name");
        }
        Ok(handle.to_owned())
    }

    fn built_in(&self) -> &'static [&'static str] {
        &["build", "compaction", "explore", "general", "plan", "summary", "title"]
    }

    fn applies(&self) -> &'static [Restriction] {
        &[Restriction::MaxTurns]
    }

    fn write(&self, draft: &mut Draft<'_>) -> String {
        let denials = self.denials(draft);
        // An entry of the agent's name is merged with its file, and may come last.
        for rule in self.installed.rules_for(draft.name).iter().filter(|rule| rule.allows) {
            if denials.iter().any(|(denied, _)| mcp::may_overlap(denied, &rule.permission)) {
                draft.gain(format!(
                    "`{}`, which its settings allow an agent of this name",
                    rule.permission
                ));
            }
        }

        let agent = draft.agent;
        let mut file = Markdown::new(draft);
        file.key("mode", "subagent");
        if agent.invocation() == Invocation::ModelOnly {
            file.key("hidden", true);
        }
        if let Some(turns) = agent.max_turns() {
            file.key("steps", turns);
        }
        if !denials.is_empty() {
            file.line("permission:");
        }
        for (permission, patterns) in &denials {
            let key = if is_built_in(permission) { permission.clone() } else { quoted(permission) };
            file.line(format_args!("  {key}:{}", if patterns.is_empty() { " deny" } else { "" }));
            patterns
                .iter()
                .for_each(|pattern| file.line(format_args!("    {}: deny", quoted(pattern))));
        }
        file.with_body(&draft.body)
    }
}

/// The custom tools that the header of an `export` denies.
fn custom_tools_in(export: &str) -> impl Iterator<Item = String> {
    let header = export.lines().skip(1).take_while(|line| *line != "---");
    let names = header.filter_map(|line| line.strip_prefix("  \"")?.strip_suffix("\": deny"));
    names.filter(|name| !name.contains(['*', '_', '\\'])).map(str::to_owned)
}

fn is_built_in(permission: &str) -> bool {
    [WITH_PATTERNS, WITHOUT_PATTERNS, OFF_BY_DEFAULT]
        .into_iter()
        .flatten()
        .any(|tool| tool.name == permission)
}

/// `name` as OpenCode spells the name of an MCP tool.
fn as_permission(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-*".contains(c), "_")
}
