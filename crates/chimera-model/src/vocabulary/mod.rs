mod foreign;
mod tools;

use crate::ToolKind;
use crate::keyword::keywords;

/// Declares [`CanonicalTool`] from the names of each kind of tool.
macro_rules! canonical_tools {
    ($($kind:ident: $($name:ident),+;)+) => {
        /// One of Claude Code's tools, past or present. Theirs are the canonical names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "each is spelled as files spell it")]
        pub enum CanonicalTool {
            $($($name,)+)+
        }

        impl CanonicalTool {
            const ALL: &[CanonicalTool] = &[$($(CanonicalTool::$name,)+)+];

            /// Its name.
            pub fn as_str(self) -> &'static str {
                match self {
                    $($(CanonicalTool::$name => stringify!($name),)+)+
                }
            }

            /// What it can do.
            pub fn kind(self) -> ToolKind {
                match self {
                    $($(CanonicalTool::$name)|+ => ToolKind::$kind,)+
                }
            }
        }
    };
}

canonical_tools! {
    Read: Read, Glob, Grep, LS, LSP, NotebookRead, TodoWrite, TodoRead, Skill, ToolSearch,
        TaskGet, TaskList, TaskOutput, CronList, ListAgents, WaitForMcpServers;
    WebRead: WebFetch, WebSearch, ListMcpResourcesTool, ReadMcpResourceTool;
    Write: Edit, Write, NotebookEdit, EnterWorktree, ExitWorktree;
    Run: Bash, PowerShell, Monitor;
    Outward: AskUserQuestion, Artifact, PushNotification, RemoteTrigger, ReportFindings,
        SendUserFile, ShareOnboardingGuide, SendFeedback, SubagentHandback, SendMessage;
    Unknown: Agent, Workflow, TaskCreate, TaskUpdate, TaskStop, CronCreate, CronDelete,
        ScheduleWakeup, EnterPlanMode, ExitPlanMode, EndConversation, SlashCommand, TeamCreate,
        TeamDelete;
}

/// Names that Claude Code has retired, and what they now mean.
const RENAMED: [(&str, CanonicalTool); 5] = [
    ("Task", CanonicalTool::Agent),
    ("MultiEdit", CanonicalTool::Edit),
    ("KillShell", CanonicalTool::TaskStop),
    ("KillBash", CanonicalTool::TaskStop),
    ("BashOutput", CanonicalTool::TaskOutput),
];

const CHIMERA: [(&str, CanonicalTool); 11] = [
    ("read_file", CanonicalTool::Read),
    ("write_file", CanonicalTool::Write),
    ("edit_file", CanonicalTool::Edit),
    ("run_shell", CanonicalTool::Bash),
    ("grep", CanonicalTool::Grep),
    ("glob", CanonicalTool::Glob),
    ("list_dir", CanonicalTool::LS),
    ("http_get", CanonicalTool::WebFetch),
    ("scrape", CanonicalTool::WebFetch),
    ("web_search", CanonicalTool::WebSearch),
    ("todo_write", CanonicalTool::TodoWrite),
];

keywords! {
    /// A ready-made set of tool names. Any other host describes its own with [`Tool`](crate::Tool).
    pub enum Vocabulary {
        /// Claude Code's: `Read`, `Bash`, `WebFetch`.
        Claude = "claude",
        /// Chimera's: `read_file`, `run_shell`, `http_get`.
        Chimera = "chimera",
    }
}

impl CanonicalTool {
    /// The tool that `name`, in any case, means in any [`Vocabulary`].
    pub fn named(name: &str) -> Option<CanonicalTool> {
        Vocabulary::ALL.iter().find_map(|vocabulary| vocabulary.meaning(name))
    }

    /// Each name that means it in `vocabulary`, retired ones included.
    pub fn names_in(self, vocabulary: Vocabulary) -> impl Iterator<Item = &'static str> {
        vocabulary.entries().filter(move |(_, meant)| *meant == self).map(|(name, _)| name)
    }
}

impl Vocabulary {
    /// Every name in the vocabulary.
    pub fn names(self) -> Vec<&'static str> {
        match self {
            Vocabulary::Claude => CanonicalTool::ALL.iter().map(|tool| tool.as_str()).collect(),
            Vocabulary::Chimera => CHIMERA.map(|(name, _)| name).into(),
        }
    }

    /// The canonical name that `name`, in any case, has in this vocabulary.
    pub fn canonical(self, name: &str) -> Option<&'static str> {
        self.meaning(name).map(CanonicalTool::as_str)
    }

    fn meaning(self, name: &str) -> Option<CanonicalTool> {
        self.entries().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, meant)| meant)
    }

    fn entries(self) -> impl Iterator<Item = (&'static str, CanonicalTool)> {
        let (canonical, others): (&[_], &[_]) = match self {
            Vocabulary::Claude => (CanonicalTool::ALL, &RENAMED),
            Vocabulary::Chimera => (&[], &CHIMERA),
        };
        canonical.iter().map(|tool| (tool.as_str(), *tool)).chain(others.iter().copied())
    }
}
