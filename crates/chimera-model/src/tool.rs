use crate::keyword::keywords;

keywords! {
    /// What a tool can do, as far as reach, plan mode and approval are concerned.
    pub enum ToolKind {
        /// Reads local files or session state.
        Read = "read",
        /// Reads from the web.
        WebRead = "web-read",
        /// Changes files.
        Write = "write",
        /// Runs commands.
        Run = "run",
        /// Sends something to a person or a service.
        Outward = "outward",
        /// Could do anything but is not known to run commands, as with most MCP tools.
        Unknown = "unknown",
    }
}

impl ToolKind {
    /// Whether it is left in plan mode, and runs without approval.
    pub fn is_read_only(self) -> bool {
        matches!(self, ToolKind::Read | ToolKind::WebRead)
    }
}

/// A tool that the host offers.
///
/// ```
/// use chimera_model::{Tool, ToolKind};
///
/// let patch = Tool::new("apply_patch", ToolKind::Write).standing_for(["Edit", "Write"]);
/// let query = Tool::new("db_query", ToolKind::Read).on_mcp_server("db", "query");
/// assert_eq!(patch.canonical_names(), ["Edit", "Write"]);
/// assert_eq!(query.mcp(), Some(("db", "query")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tool {
    name: String,
    kind: ToolKind,
    canonical_names: Vec<String>,
    mcp: Option<(String, String)>,
    named_per_call: bool,
}

impl Tool {
    /// A tool that the host calls `name`, and that stands for no other name.
    pub fn new(name: impl Into<String>, kind: ToolKind) -> Tool {
        Tool {
            name: name.into(),
            kind,
            canonical_names: Vec::new(),
            mcp: None,
            named_per_call: false,
        }
    }

    /// Sets the names, Claude Code's, that files use for it.
    ///
    /// With several, an agent gets the tool only if it is granted all of them. If a name is
    /// [unknown](Self::stands_for_unknown), such as `Shell`, any tool of the same kind may have been
    /// meant, so a denial of any of those removes this one too.
    #[must_use]
    pub fn standing_for(mut self, names: impl IntoIterator<Item: Into<String>>) -> Tool {
        self.canonical_names = names.into_iter().map(Into::into).collect();
        self
    }

    /// Promises that each call says which canonical name it exercises, so one granted name is enough.
    #[must_use]
    pub fn named_per_call(mut self) -> Tool {
        self.named_per_call = true;
        self
    }

    /// Marks it as the tool `tool` of the MCP server `server`.
    #[must_use]
    pub fn on_mcp_server(mut self, server: impl Into<String>, tool: impl Into<String>) -> Tool {
        self.mcp = Some((server.into(), tool.into()));
        self
    }

    /// The host's name for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it can do.
    pub fn kind(&self) -> ToolKind {
        self.kind
    }

    /// The names that it stands for; its own, if none were set.
    pub fn canonical_names(&self) -> &[String] {
        if self.canonical_names.is_empty() {
            std::slice::from_ref(&self.name)
        } else {
            &self.canonical_names
        }
    }

    /// Its MCP server, and its name there.
    pub fn mcp(&self) -> Option<(&str, &str)> {
        self.mcp.as_ref().map(|(server, tool)| (server.as_str(), tool.as_str()))
    }

    /// Whether each call says which canonical name it exercises.
    pub fn is_named_per_call(&self) -> bool {
        self.named_per_call
    }
}
