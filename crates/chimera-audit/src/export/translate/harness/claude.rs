//! Claude Code takes a list of tools or one of denials. It reads a scoped rule as the whole tool.

use std::collections::BTreeSet;

use chimera_model::Scope;

use super::target::Target;
use crate::export::translate::draft::Draft;
use crate::export::translate::mcp::{self, Mcp, McpTools};
use crate::export::translate::rest::Restriction;
use crate::export::translate::target_tool::TargetTool;
use crate::export::translate::text::Markdown;
use crate::export::translate::tools;

pub(super) struct Claude;

impl Target for Claude {
    fn built_in(&self) -> &'static [&'static str] {
        &["Explore", "Plan", "claude", "claude-code-guide", "general-purpose", "statusline-setup"]
    }

    fn applies(&self) -> &'static [Restriction] {
        &[Restriction::MaxTurns, Restriction::Isolation]
    }

    fn write(&self, draft: &mut Draft<'_>) -> String {
        let agent = draft.agent;
        let mut file = Markdown::new(draft);
        let (mut given, mut denied) = (Vec::new(), Vec::new());
        for tool in tools::canonical() {
            let name = tool.as_str();
            let list =
                if draft.give(&TargetTool::new(name, tool)) { &mut given } else { &mut denied };
            list.push(name.to_owned());
        }
        // Copilot also reads a repository's folder, and applies a list but no denial.
        let is_owners = agent.origin().scope() == Scope::User;
        if draft.is_unrestricted() || (is_owners && draft.tools.is_open()) {
            denied.extend(denied_mcp(draft));
            if !denied.is_empty() {
                file.list("disallowedTools", &denied);
            }
        } else {
            given.extend(draft.give_mcp(spelled));
            file.list("tools", &given);
            // Cursor also reads these folders, and applies only this key.
            if draft.tools.grant.tools().all(|tool| tool.kind().is_read_only()) {
                file.key("readonly", true);
            }
        }
        if let Some(turns) = agent.max_turns() {
            file.key("maxTurns", turns);
        }
        if let Some(isolation) = agent.isolation() {
            file.key("isolation", isolation);
        }
        if let Some(color) = agent.color() {
            file.key("color", color);
        }
        file.with_body(&draft.body)
    }
}

fn spelled(tools: &McpTools) -> Option<String> {
    (tools.is_plain() && !tools.server.contains("__")).then(|| tools.to_string().replace('.', "_"))
}

/// The denials of what is withheld. What cannot be spelled takes its server with it, or all servers.
fn denied_mcp(draft: &mut Draft<'_>) -> Vec<String> {
    let Mcp { held, withheld, denied_names } = &draft.tools.mcp;
    let widened = |tools: &McpTools| {
        let server = McpTools { server: tools.server.clone(), tool: "*".to_owned() };
        let spellable = [tools.clone(), server].into_iter().find(|tools| spelled(tools).is_some());
        spellable.unwrap_or_else(McpTools::all)
    };
    let mut denied: BTreeSet<McpTools> = withheld.iter().map(widened).collect();
    if denied_names.iter().any(|name| {
        mcp::may_overlap(name, "*_*") && !withheld.iter().any(|tools| tools.joined() == *name)
    }) {
        denied.insert(McpTools::all());
    }
    let is_lost = |tools: &&McpTools| denied.iter().any(|denial| denial.covers(tools));
    held.iter().filter(is_lost).for_each(|tools| draft.lose_mcp(tools));
    denied.iter().map(|tools| spelled(tools).unwrap_or_else(|| tools.to_string())).collect()
}
