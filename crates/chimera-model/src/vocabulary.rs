use crate::keyword::keywords;
use crate::{Tool, ToolKind, ToolPattern};

/// Claude Code's tools, past and present. Theirs are the canonical names.
#[rustfmt::skip]
const CLAUDE: [(ToolKind, &[&str]); 6] = [
    (ToolKind::Read, &[
        "Read", "Glob", "Grep", "LS", "LSP", "NotebookRead", "TodoWrite", "TodoRead", "Skill",
        "ToolSearch", "TaskGet", "TaskList", "TaskOutput", "CronList", "ListAgents",
        "WaitForMcpServers",
    ]),
    (ToolKind::WebRead, &["WebFetch", "WebSearch", "ListMcpResourcesTool", "ReadMcpResourceTool"]),
    (ToolKind::Write, &["Edit", "Write", "NotebookEdit", "EnterWorktree", "ExitWorktree"]),
    (ToolKind::Run, &["Bash", "PowerShell", "Monitor"]),
    (ToolKind::Outward, &[
        "AskUserQuestion", "Artifact", "PushNotification", "RemoteTrigger", "ReportFindings",
        "SendUserFile", "ShareOnboardingGuide", "SendFeedback", "SubagentHandback", "SendMessage",
    ]),
    (ToolKind::Unknown, &[
        "Agent", "Workflow", "TaskCreate", "TaskUpdate", "TaskStop", "CronCreate", "CronDelete",
        "ScheduleWakeup", "EnterPlanMode", "ExitPlanMode", "EndConversation", "SlashCommand",
        "TeamCreate", "TeamDelete",
    ]),
];

/// Names that Claude Code has retired, and what they now mean.
const RENAMED: [(&str, &str); 5] = [
    ("Task", "Agent"),
    ("MultiEdit", "Edit"),
    ("KillShell", "TaskStop"),
    ("KillBash", "TaskStop"),
    ("BashOutput", "TaskOutput"),
];

const CHIMERA: [(&str, &str); 11] = [
    ("read_file", "Read"),
    ("write_file", "Write"),
    ("edit_file", "Edit"),
    ("run_shell", "Bash"),
    ("grep", "Grep"),
    ("glob", "Glob"),
    ("list_dir", "LS"),
    ("http_get", "WebFetch"),
    ("scrape", "WebFetch"),
    ("web_search", "WebSearch"),
    ("todo_write", "TodoWrite"),
];

keywords! {
    /// A ready-made set of tool names. Any other host describes its own with [`Tool`].
    pub enum Vocabulary {
        /// Claude Code's: `Read`, `Bash`, `WebFetch`.
        Claude = "claude",
        /// Chimera's: `read_file`, `run_shell`, `http_get`.
        Chimera = "chimera",
    }
}

fn claude_tools() -> impl Iterator<Item = (&'static str, ToolKind)> {
    CLAUDE.into_iter().flat_map(|(kind, names)| names.iter().map(move |name| (*name, kind)))
}

impl Vocabulary {
    /// Every name in the vocabulary.
    pub fn names(self) -> Vec<&'static str> {
        match self {
            Vocabulary::Claude => claude_tools().map(|(name, _)| name).collect(),
            Vocabulary::Chimera => CHIMERA.map(|(name, _)| name).into(),
        }
    }

    /// The canonical name that `name`, in any case, has in this vocabulary.
    pub fn canonical(self, name: &str) -> Option<&'static str> {
        let lookup = |table: &[(&str, &'static str)]| {
            table
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(name))
                .map(|(_, canonical)| *canonical)
        };
        match self {
            Vocabulary::Chimera => lookup(&CHIMERA),
            Vocabulary::Claude => claude_tools()
                .map(|(own, _)| own)
                .find(|own| own.eq_ignore_ascii_case(name))
                .or_else(|| lookup(&RENAMED)),
        }
    }

    /// The tools that `names` mean, under this vocabulary's names and with their kinds.
    ///
    /// A name may be the vocabulary's own, a canonical one, or `mcp__server__tool`.
    /// Any other becomes a tool of [`ToolKind::Unknown`].
    ///
    /// ```
    /// let tools = chimera_model::Vocabulary::Chimera.tools(["Read", "WebFetch"]);
    /// let names: Vec<&str> = tools.iter().map(|tool| tool.name()).collect();
    /// assert_eq!(names, ["read_file", "http_get", "scrape"]);
    /// ```
    pub fn tools(self, names: impl IntoIterator<Item: AsRef<str>>) -> Vec<Tool> {
        let mut tools = Vec::new();
        for tool in names.into_iter().flat_map(|name| self.tools_named(name.as_ref())) {
            if !tools.contains(&tool) {
                tools.push(tool);
            }
        }
        tools
    }

    fn tools_named(self, name: &str) -> Vec<Tool> {
        let known =
            Vocabulary::Claude.canonical(name).or_else(|| Vocabulary::Chimera.canonical(name));
        let Some((canonical, kind)) =
            claude_tools().find(|(canonical, _)| Some(*canonical) == known)
        else {
            let unknown = Tool::new(name, ToolKind::Unknown);
            return vec![match ToolPattern::new(name) {
                ToolPattern::Mcp { server, tool } => unknown.on_mcp_server(server, tool),
                _ => unknown,
            }];
        };
        let by_own_name = Vocabulary::Chimera.canonical(name).is_some();
        let own = CHIMERA.iter().filter(|(own, meaning)| {
            self == Vocabulary::Chimera
                && *meaning == canonical
                && (!by_own_name || own.eq_ignore_ascii_case(name))
        });
        let tools: Vec<Tool> =
            own.map(|(own, _)| Tool::new(*own, kind).standing_for([canonical])).collect();
        if tools.is_empty() { vec![Tool::new(canonical, kind)] } else { tools }
    }
}
