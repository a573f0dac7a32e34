use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};

use crate::keyword::keywords;

keywords! {
    /// What a file can ask a harness for. Earlier ones are shown first.
    pub enum AskKind {
        /// Something that runs on an event, with no tool call.
        Hook = "hook",
        /// An MCP server to start or connect to.
        McpServer = "mcp-server",
        /// Another program that a harness starts, such as a status line or a language server.
        Program = "program",
        /// A mode in which the owner is asked less.
        PermissionMode = "permission-mode",
        /// Characters that a model reads and a person does not see.
        HiddenCharacters = "hidden-characters",
        /// Something that could not be read, so what it asks for is unknown.
        Unread = "unread",
        /// A rule in a settings file under which calls are made without asking.
        AllowRule = "allow-rule",
        /// A tool that a definition may use without asking.
        PreApprovedTool = "pre-approved-tool",
        /// A shell command whose output is to be put in the text.
        ShellSnippet = "shell-snippet",
        /// A file that can be run.
        Script = "script",
        /// Every tool of the session.
        AllTools = "all-tools",
        /// One tool.
        Tool = "tool",
        /// Notes that last from one run to the next.
        Memory = "memory",
        /// The owner's most expensive model.
        TopModel = "top-model",
    }
}

/// One thing that a file asks some harness for. It is a fact about the file, and grants nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Ask {
    #[serde(rename = "what")]
    kind: AskKind,
    detail: String,
    path: Option<Utf8PathBuf>,
}

impl Ask {
    /// What the file at `path` asks for.
    pub fn new(kind: AskKind, detail: impl Into<String>, path: Option<&Utf8Path>) -> Ask {
        Ask { kind, detail: detail.into(), path: path.map(Into::into) }
    }

    /// What sort of thing it asks for.
    pub fn kind(&self) -> AskKind {
        self.kind
    }

    /// The command, rule or name, as written. Not yet safe for a prompt or a terminal.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// The file that asks, unless the definition has none.
    pub fn path(&self) -> Option<&Utf8Path> {
        self.path.as_deref()
    }
}

/// Shows its kind and detail, which stay the same when its file moves.
impl fmt::Display for Ask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.detail)
    }
}
