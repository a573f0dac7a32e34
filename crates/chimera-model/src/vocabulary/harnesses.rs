//! The other harnesses' words for tools.

use std::sync::LazyLock;

use super::CanonicalTool;
use crate::Harness;

type Rows = &'static [(&'static [&'static str], &'static [&'static str])];

#[rustfmt::skip]
const CODEX: Rows = &[
    (&["shell", "shell_command", "local_shell", "exec_command", "unified_exec"], &["Bash", "PowerShell"]),
    (&["apply_patch"], &["Edit", "Write"]),
    (&["update_plan"], &["TodoWrite"]),
    (&["spawn_agent"], &["Agent"]),
];

const GEMINI: Rows = &[
    (&["read_file", "read_many_files"], &["Read"]),
    (&["glob", "list_directory"], &["Glob", "LS"]),
    (&["grep_search", "search_file_content"], &["Grep"]),
    (&["replace"], &["Edit"]),
    (&["write_file"], &["Write"]),
    (&["run_shell_command"], &["Bash"]),
    (&["web_fetch"], &["WebFetch"]),
    (&["google_web_search"], &["WebSearch"]),
    (&["write_todos"], &["TodoWrite"]),
    (&["activate_skill"], &["Skill"]),
    (&["ask_user"], &["AskUserQuestion"]),
    (&["list_mcp_resources"], &["ListMcpResourcesTool"]),
    (&["read_mcp_resource"], &["ReadMcpResourceTool"]),
    (&["enter_plan_mode"], &["EnterPlanMode"]),
    (&["exit_plan_mode"], &["ExitPlanMode"]),
];

/// Each permission's own name comes first, then its aliases.
const OPENCODE: Rows = &[
    (&["read"], &["Read", "NotebookRead"]),
    (&["glob"], &["Glob"]),
    (&["list"], &["LS"]),
    (&["grep"], &["Grep"]),
    // In OpenCode, all of these are the one `edit` permission.
    (&["edit", "write", "patch", "apply_patch", "multiedit"], &["Edit", "Write", "NotebookEdit"]),
    (&["bash", "shell"], &["Bash", "PowerShell", "Monitor"]),
    (&["task", "subagent"], &["Agent"]),
    (&["skill"], &["Skill"]),
    (&["webfetch"], &["WebFetch"]),
    (&["websearch"], &["WebSearch"]),
    (&["todowrite"], &["TodoWrite"]),
    (&["lsp"], &["LSP"]),
    (&["question"], &["AskUserQuestion"]),
];

/// Tools that only show the editor's state, or that run one kind of task, have no counterpart.
/// Mapping `runTests` to Bash would give far more than was asked for.
#[rustfmt::skip]
const COPILOT: Rows = &[
    (&["read", "view", "readFile"], &["Read", "NotebookRead"]),
    (&["codebase"], &["Read", "Grep", "Glob"]),
    (&["usages"], &["Read", "Grep"]),
    (&["search"], &["Grep", "Glob", "LS"]),
    (&["textSearch"], &["Grep"]),
    (&["fileSearch", "listDirectory"], &["Glob", "LS"]),
    (&["edit", "editFiles"], &["Edit", "Write", "NotebookEdit"]),
    (&["create", "createFile"], &["Write"]),
    (&["editNotebook"], &["NotebookEdit"]),
    (&["execute", "shell", "powershell", "runCommands", "terminalCommand", "runInTerminal"], &["Bash", "PowerShell"]),
    (&["web"], &["WebFetch", "WebSearch"]),
    (&["fetch", "web_fetch"], &["WebFetch"]),
    (&["askQuestions", "ask_user"], &["AskUserQuestion"]),
    (&["todo", "todos", "update_todo"], &["TodoWrite"]),
    (&["agent", "custom-agent", "runSubagent"], &["Agent"]),
];

const CURSOR: Rows = &[
    (&["shell", "run_terminal_cmd"], &["Bash", "PowerShell"]),
    (&["StrReplace", "search_replace"], &["Edit"]),
];

/// Each of those words with a tool that it means.
///
/// A word that a vocabulary has keeps that meaning, or a denial of `Write` would take Edit too.
static FOREIGN: LazyLock<Vec<(&str, CanonicalTool)>> = LazyLock::new(|| {
    let mut pairs = Vec::new();
    for (words, tools) in Harness::ALL.iter().flat_map(|harness| harness.tool_names()) {
        for word in words.iter().filter(|word| CanonicalTool::named(word).is_none()) {
            let tools = tools.iter().copied().filter_map(CanonicalTool::named);
            pairs.extend(tools.map(|tool| (*word, tool)));
        }
    }
    pairs
});

impl Harness {
    /// Its own words for tools, in rows, each with the canonical names that they stand for.
    pub const fn tool_names(self) -> &'static [(&'static [&'static str], &'static [&'static str])] {
        match self {
            Harness::Claude => &[],
            Harness::Codex => CODEX,
            Harness::Gemini => GEMINI,
            Harness::OpenCode => OPENCODE,
            Harness::Copilot => COPILOT,
            Harness::Cursor => CURSOR,
        }
    }
}

impl CanonicalTool {
    /// The words for it that other harnesses have and no [`Vocabulary`](super::Vocabulary) has.
    pub fn foreign_names(self) -> impl Iterator<Item = &'static str> {
        FOREIGN.iter().filter(move |(_, tool)| *tool == self).map(|(word, _)| *word)
    }

    /// The tools that have `name`, in any case, among their [`foreign_names`](Self::foreign_names).
    pub fn named_elsewhere(name: &str) -> impl Iterator<Item = CanonicalTool> {
        FOREIGN.iter().filter(|(word, _)| word.eq_ignore_ascii_case(name)).map(|(_, tool)| *tool)
    }
}
