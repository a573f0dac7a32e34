//! Copilot enforces a list of tools. It has no denials, and no name for all MCP tools.

use chimera_model::{CanonicalTool, Diagnostic, Invocation, ToolRule};

use super::target::Target;
use crate::export::translate::draft::{Draft, TargetTool};
use crate::export::translate::mcp::McpTools;
use crate::export::translate::placeholders::Placeholder;
use crate::export::translate::rest::Restriction;
use crate::export::translate::text::Markdown;

const TOOLS: &[TargetTool] = &[
    TargetTool::new("read", CanonicalTool::Read),
    TargetTool::new("grep", CanonicalTool::Grep),
    TargetTool::new("glob", CanonicalTool::Glob),
    TargetTool::writer("edit"),
    TargetTool::shell("execute"),
    TargetTool::new("web_fetch", CanonicalTool::WebFetch),
    TargetTool::new("web_search", CanonicalTool::WebSearch),
    TargetTool::new("todo", CanonicalTool::TodoWrite),
    TargetTool::new("skill", CanonicalTool::Skill),
    TargetTool::new("agent", CanonicalTool::Agent),
];

/// It fills in `{{cwd}}` and others.
const PLACEHOLDER: Placeholder = Placeholder { open: "{{", close: "}}", disarmed: '｛' };

pub(super) struct Copilot;

impl Target for Copilot {
    fn ending(&self) -> &'static str {
        ".agent.md"
    }

    fn built_in(&self) -> &'static [&'static str] {
        &[
            "code-review",
            "explore",
            "general-purpose",
            "rem-agent",
            "research",
            "rubber-duck",
            "security-review",
            "task",
        ]
    }

    fn applies(&self) -> &'static [Restriction] {
        &[Restriction::ManualOnly]
    }

    fn write(&self, draft: &mut Draft<'_>) -> Result<String, Diagnostic> {
        let mut file = Markdown::new(draft.name, draft.agent);
        let mut given = draft.give_each(TOOLS);
        if !draft.is_unrestricted() {
            given.extend(draft.give_mcp(spelled));
            file.list("tools", &given);
        }
        match draft.agent.invocation() {
            Invocation::ManualOnly => file.key("disable-model-invocation", true),
            Invocation::ModelOnly => file.key("user-invocable", false),
            _ => {}
        }
        Ok(file.with_body(&PLACEHOLDER.inert_body(draft)))
    }
}

fn spelled(tools: &McpTools) -> Option<String> {
    let name = format!("{}/{}", tools.server, tools.tool);
    // A server that is called `edit` would be taken for that group of built-in tools.
    (tools.is_plain() && ToolRule::named(&name).plainer().is_none()).then_some(name)
}
