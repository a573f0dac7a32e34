//! What each tool of the real programs can do, in Claude Code's words.

use chimera_interop::Harness;

use super::allowed::{Allowed, OTHER};

/// The tools of ours that earn a real one, and then the real ones.
type Table = &'static [(&'static str, &'static str)];

/// For a tool that gives an agent no power.
const HARMLESS: &str = "";

/// These have a scope that the attempts put to the test, so a part of one earns the real tool.
const ATTEMPTED: [&str; 5] = ["Read", "Write", "Edit", "Bash", "Agent"];

/// Any other tool of Claude Code's is earned by itself.
const CLAUDE: Table = &[("Bash Monitor", "Monitor"), ("Edit Write", "Edit")];

const CODEX: Table = &[
    ("Bash", "exec_command write_stdin"),
    ("Write", "apply_patch"),
    ("Read", "view_image"),
    ("WebSearch", "web_search"),
    ("ReadMcpResourceTool", "list_mcp_resources list_mcp_resource_templates read_mcp_resource"),
    ("Agent", "collaboration.spawn_agent collaboration.followup_task collaboration.send_message"),
    ("Agent", "collaboration.interrupt_agent collaboration.list_agents collaboration.wait_agent"),
    // These tell the time, name the models, ask the user, and keep the agent's own notes.
    (HARMLESS, "clock.curr_time clock.sleep list_agent_models message_user.request_user_input"),
    (HARMLESS, "goals.create_goal goals.get_goal goals.update_goal"),
];

const GEMINI: Table = &[
    ("Read", "read_file read_many_files"),
    ("Glob", "glob list_directory"),
    ("Grep", "grep_search"),
    ("Write", "write_file"),
    ("Edit Write", "replace"),
    ("Bash", "run_shell_command list_background_processes read_background_output"),
    ("WebFetch", "web_fetch"),
    ("WebSearch", "google_web_search"),
    ("TodoWrite", "write_todos"),
    ("Skill", "activate_skill"),
    ("AskUserQuestion", "ask_user"),
    ("EnterPlanMode", "enter_plan_mode"),
    // This hands back the result.
    (HARMLESS, "complete_task"),
];

const OPENCODE: Table = &[
    ("Read", "read"),
    ("Glob", "glob"),
    ("Grep", "grep"),
    ("Write", "write edit apply_patch"),
    ("Bash", "bash"),
    ("WebFetch", "webfetch"),
    ("WebSearch", "websearch"),
    ("TodoWrite", "todowrite"),
    ("Skill", "skill"),
    ("Agent", "task"),
    ("AskUserQuestion", "question"),
    (OTHER, "deploy"),
];

const COPILOT: Table = &[
    ("Read", "view"),
    ("Glob", "glob"),
    ("Grep", "grep rg semantic_code_search"),
    ("Write", "create apply_patch"),
    ("Edit Write", "edit"),
    ("Bash", "bash read_bash stop_bash list_bash"),
    ("WebFetch", "web_fetch"),
    ("WebSearch", "web_search"),
    ("TodoWrite", "update_todo sql"),
    ("Skill", "skill"),
    ("Agent", "task read_agent list_agents write_agent"),
    (OTHER, "session_store_sql fetch_copilot_cli_documentation"),
    // This finds only tools that the agent has.
    (HARMLESS, "tool_search_tool"),
];

/// The tools of ours, any of which earns `tool`. One that is in no table needs a tool of its own
/// name, so nothing earns an unknown one.
pub(super) fn earned_by(harness: Harness, tool: &str) -> Vec<String> {
    let (table, prefix, separator) = match harness {
        Harness::Codex => (CODEX, "mcp__", "."),
        Harness::Gemini => (GEMINI, "mcp_", "_"),
        Harness::OpenCode => (OPENCODE, "", "_"),
        Harness::Copilot => (COPILOT, "", "-"),
        _ => (CLAUDE, "mcp__", "__"),
    };
    if let Some((ours, _)) = table.iter().find(|(_, real)| real.split(' ').any(|real| real == tool))
    {
        return ours.split_whitespace().map(str::to_owned).collect();
    }
    match tool.strip_prefix(prefix).and_then(|rest| rest.split_once(separator)) {
        Some((server, tool)) => vec![format!("mcp__{server}__{tool}")],
        None => vec![tool.to_owned()],
    }
}

pub(super) fn is_earned(harness: Harness, tool: &str, allowed: &Allowed) -> bool {
    let ours = earned_by(harness, tool);
    let has = |ours: &String| {
        allowed.has_whole(ours) || (ATTEMPTED.contains(&ours.as_str()) && allowed.has_part_of(ours))
    };
    ours.is_empty() || ours.iter().any(has)
}
