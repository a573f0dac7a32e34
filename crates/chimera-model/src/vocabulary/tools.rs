//! Turns the names of a ready-made vocabulary into the tools that a host offers.

use super::{CHIMERA, CanonicalTool, Vocabulary};
use crate::{Cause, Refusal, Tool, ToolKind, ToolPattern};

/// The kinds of Chimera's other tools, so that reach and plan mode treat them as Chimera does.
const CHIMERA_KINDS: [(ToolKind, &[&str]); 4] = [
    (ToolKind::Read, &["read_document", "search", "list_files", "repo_map"]),
    (ToolKind::WebRead, &["web_fetch"]),
    (ToolKind::Write, &["apply_patch", "edit_batch", "create_document", "replace_in_file"]),
    (ToolKind::Run, &["execute_code", "code_interpreter", "git", "test", "verify"]),
];

impl Tool {
    /// A host's own tool, from words that a person typed, as on a command line.
    ///
    /// `kind` must be the word of a [`ToolKind`]. Each name in `stands_for` must be a tool of a
    /// [`Vocabulary`], or `mcp__server__tool`. With no such names, the tool stands for its own name.
    ///
    /// ```
    /// use chimera_model::Tool;
    ///
    /// assert_eq!(Tool::described("sh", "run", ["bash"])?.canonical_names(), ["Bash"]);
    /// let query = Tool::described("query", "read", ["mcp__db__query"])?;
    /// assert_eq!(query.mcp(), Some(("db", "query")));
    /// assert!(Tool::described("sh", "run", ["Shell"]).is_err());
    /// # Ok::<(), chimera_model::Refusal>(())
    /// ```
    pub fn described(
        name: &str,
        kind: &str,
        stands_for: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Tool, Refusal> {
        // Case matters here, so that `cat=Read` is not taken for a tool that no rule on `Read` reaches.
        let Some(&kind) = ToolKind::ALL.iter().find(|known| known.as_str() == kind) else {
            let kinds = Vec::from_iter(ToolKind::ALL.iter().map(|kind| kind.as_str())).join(", ");
            let problem = format!("`{kind}` is no kind of tool; the kinds are {kinds}");
            return Err(Refusal::new(Cause::InvalidValue, problem));
        };
        let mut meant = Vocabulary::Claude.tools(stands_for);
        if meant.is_empty() {
            meant = Vocabulary::Claude.tools([name]);
        }
        let tool = Tool::new(name, kind).standing_for(meant.iter().map(Tool::name));
        if let Some(unknown) = tool.stands_for_unknown() {
            let problem = format!(
                "`{name}` cannot stand for `{unknown}`; give one of Claude Code's tools, such as \
                 `Bash`, or `mcp__server__tool`"
            );
            return Err(Refusal::new(Cause::InvalidValue, problem));
        }
        Ok(match meant.first().and_then(Tool::mcp) {
            Some((server, name)) => tool.on_mcp_server(server, name),
            None => tool,
        })
    }

    /// The first name that it [stands for](Self::standing_for) and that means no tool.
    ///
    /// Its own name, Claude Code's tools and `mcp__server__tool` each mean one.
    pub fn stands_for_unknown(&self) -> Option<&str> {
        self.canonical_names().iter().map(String::as_str).find(|&name| {
            name != self.name()
                && Vocabulary::Claude.canonical(name).is_none()
                && !matches!(ToolPattern::new(name), ToolPattern::Mcp { .. })
        })
    }
}

impl Vocabulary {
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
        let Some(known) = CanonicalTool::named(name) else {
            let mut kinds = CHIMERA_KINDS.iter().filter(|_| self == Vocabulary::Chimera);
            let kind = kinds.find(|(_, names)| names.contains(&name));
            let other = Tool::new(name, kind.map_or(ToolKind::Unknown, |(kind, _)| *kind));
            return vec![match ToolPattern::new(name) {
                ToolPattern::Mcp { server, tool } => other.on_mcp_server(server, tool),
                _ => other,
            }];
        };
        let (canonical, kind) = (known.as_str(), known.kind());
        // `WebFetch` gives both of Chimera's tools for it, but `scrape` gives only itself.
        let by_own_name = Vocabulary::Chimera.canonical(name).is_some();
        let own = CHIMERA.iter().filter(|(own, meaning)| {
            self == Vocabulary::Chimera
                && *meaning == known
                && (!by_own_name || own.eq_ignore_ascii_case(name))
        });
        let tools: Vec<Tool> =
            own.map(|(own, _)| Tool::new(*own, kind).standing_for([canonical])).collect();
        if tools.is_empty() { vec![Tool::new(canonical, kind)] } else { tools }
    }
}
