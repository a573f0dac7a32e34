//! Copilot enforces a list of tools. It has no denials, and no name for all MCP tools.

use chimera_model::{CanonicalTool, Invocation};

use super::target::Target;
use crate::export::translate::draft::Draft;
use crate::export::translate::mcp::McpTools;
use crate::export::translate::placeholders::Placeholder;
use crate::export::translate::rest::Restriction;
use crate::export::translate::target_tool::TargetTool;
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

/// Its names for tools that no rule of ours can name.
const OTHER_WORDS: &str = "createDirectory fetch_copilot_cli_documentation list_agents list_bash
    list_powershell read_agent read_bash read_powershell rg semantic_code_search session_store_sql sql
    stop_bash stop_powershell tool_search_tool write_agent write_bash write_powershell";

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

    fn write(&self, draft: &mut Draft<'_>) -> String {
        PLACEHOLDER.disarm(draft);
        let mut file = Markdown::new(draft);
        if let Some(given) = draft.give_list(TOOLS, spelled) {
            file.list("tools", &given);
        }
        match draft.agent.invocation() {
            Invocation::ManualOnly => file.key("disable-model-invocation", true),
            Invocation::ModelOnly => file.key("user-invocable", false),
            _ => {}
        }
        file.with_body(&draft.body)
    }
}

/// It takes `edit/a` for its group of tools `edit`, and `db/execute` for its own `execute`.
///
/// `db-execute` is exact, but only the command line knows that spelling.
fn spelled(tools: &McpTools) -> Option<String> {
    let McpTools { server, tool } = tools;
    let name = format!("{server}{}{tool}", if is_own_word(tool) { '-' } else { '/' });
    let is_misread = is_own_word(&name.replace('-', ""))
        || is_own_word(&name)
        || (name.contains('/') && is_own_word(server));
    (tools.is_plain() && !is_misread).then_some(name)
}

fn is_own_word(word: &str) -> bool {
    CanonicalTool::is_named_anywhere(word)
        || OTHER_WORDS.split_whitespace().any(|own| own.eq_ignore_ascii_case(word))
}
