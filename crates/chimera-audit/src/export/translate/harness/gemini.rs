//! Gemini CLI enforces a list of tools. It has no denials, and takes the body for a template.

use chimera_model::CanonicalTool;

use super::target::Target;
use crate::export::translate::draft::Draft;
use crate::export::translate::mcp::McpTools;
use crate::export::translate::placeholders::Placeholder;
use crate::export::translate::rest::Restriction;
use crate::export::translate::target_tool::TargetTool;
use crate::export::translate::text::Markdown;

const TOOLS: &[TargetTool] = &[
    TargetTool::new("read_file", CanonicalTool::Read),
    TargetTool::new("grep_search", CanonicalTool::Grep),
    TargetTool::new("glob", CanonicalTool::Glob),
    TargetTool {
        name: "list_directory",
        earned_by: CanonicalTool::Glob,
        also: &[CanonicalTool::LS],
    },
    TargetTool::new("replace", CanonicalTool::Edit),
    TargetTool::new("write_file", CanonicalTool::Write),
    TargetTool::shell("run_shell_command"),
    TargetTool::new("web_fetch", CanonicalTool::WebFetch),
    TargetTool::new("google_web_search", CanonicalTool::WebSearch),
    TargetTool::new("write_todos", CanonicalTool::TodoWrite),
    TargetTool::new("activate_skill", CanonicalTool::Skill),
    TargetTool::new("list_mcp_resources", CanonicalTool::ListMcpResourcesTool),
    TargetTool::new("read_mcp_resource", CanonicalTool::ReadMcpResourceTool),
];

/// One that is not `${query}` stops the agent.
const PLACEHOLDER: Placeholder = Placeholder { open: "${", close: "}", disarmed: '＄' };

pub(super) struct Gemini;

impl Target for Gemini {
    fn name(&self, handle: &str) -> Result<String, &'static str> {
        if handle.is_ascii() {
            Ok(handle.to_ascii_lowercase().replace('.', "-"))
        } else {
            Err("takes only the letters a to z, digits, `-` and `_` in a name")
        }
    }

    fn built_in(&self) -> &'static [&'static str] {
        &["browser_agent", "cli_help", "codebase_investigator", "generalist"]
    }

    fn applies(&self) -> &'static [Restriction] {
        &[Restriction::MaxTurns]
    }

    fn write(&self, draft: &mut Draft<'_>) -> String {
        PLACEHOLDER.disarm(draft);
        let mut file = Markdown::new(draft);
        if let Some(given) = draft.give_list(TOOLS, spelled) {
            file.list("tools", &given);
        }
        if let Some(turns) = draft.agent.max_turns() {
            file.key("max_turns", turns);
        }
        file.with_body(&draft.body)
    }
}

fn spelled(tools: &McpTools) -> Option<String> {
    if *tools == McpTools::all() {
        return Some("mcp_*".to_owned());
    }
    // It ends a server's name at the first `_`, and then refuses `b_*` as the name of a tool.
    let is_misread = tools.tool == "*" && tools.server.contains('_');
    (tools.is_plain() && !is_misread).then(|| format!("mcp_{}", tools.joined()))
}
