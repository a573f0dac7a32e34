use std::borrow::Cow;
use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};

use crate::keyword::keywords;
use crate::text;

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
        /// A key that is not known to be harmless.
        Setting = "setting",
        /// A file in a harness's or a plugin's folder that is not known to be harmless.
        File = "file",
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
    /// The detail with its credentials, if it has any.
    #[serde(skip)]
    unmasked: Option<Unmasked>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Unmasked(Box<str>);

/// Keeps a credential out of a host's log.
impl fmt::Debug for Unmasked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("…")
    }
}

impl Ask {
    /// What the file at `path` asks for. Each credential in `detail` is [masked](text::mask_credentials).
    pub fn new(kind: AskKind, detail: impl Into<String>, path: Option<&Utf8Path>) -> Ask {
        let written = detail.into();
        let (detail, unmasked) = match text::mask_credentials(&written) {
            Cow::Borrowed(_) => (written, None),
            Cow::Owned(masked) => (masked, Some(Unmasked(written.into()))),
        };
        Ask { kind, detail, path: path.map(Into::into), unmasked }
    }

    /// Sets the detail as it is written, where more than plain credentials was left out of it.
    #[must_use]
    pub fn with_unmasked(self, written: String) -> Ask {
        Ask { unmasked: (written != self.detail).then(|| Unmasked(written.into())), ..self }
    }

    /// The same, as asked for by a definition's other file, which is called `file` and lies at `path`.
    #[must_use]
    pub fn found_in(self, file: &str, path: &Utf8Path) -> Ask {
        let noted = |detail: &str| format!("{detail} (in {file})");
        let unmasked = self.unmasked.map(|written| Unmasked(noted(&written.0).into()));
        Ask { detail: noted(&self.detail), path: Some(path.into()), unmasked, ..self }
    }

    /// Puts its credentials back in its detail.
    pub fn show_secrets(&mut self) {
        if let Some(Unmasked(written)) = self.unmasked.take() {
            self.detail = written.into();
        }
    }

    /// What sort of thing it asks for.
    pub fn kind(&self) -> AskKind {
        self.kind
    }

    /// The command, rule or name, as written but for credentials. Not yet safe for a prompt or a terminal.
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
