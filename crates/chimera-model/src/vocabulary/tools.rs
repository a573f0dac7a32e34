//! Turns the names of a ready-made vocabulary into the tools that a host offers.

use super::{CHIMERA, CanonicalTool, Vocabulary};
use crate::{Tool, ToolKind, ToolPattern};

/// The kinds of Chimera's other tools, so that reach and plan mode treat them as Chimera does.
const CHIMERA_KINDS: [(ToolKind, &[&str]); 4] = [
    (ToolKind::Read, &["read_document", "search", "list_files", "repo_map"]),
    (ToolKind::WebRead, &["web_fetch"]),
    (ToolKind::Write, &["apply_patch", "edit_batch", "create_document", "replace_in_file"]),
    (ToolKind::Run, &["execute_code", "code_interpreter", "git", "test", "verify"]),
];

impl Tool {
    /// A host's own tool, as a person typed it. There is none if `kind` is no [`ToolKind`]'s word.
    ///
    /// Each name that it stands for is read as [`Vocabulary::tools`] reads one. With none, so is its own.
    ///
    /// ```
    /// use chimera_model::Tool;
    ///
    /// assert_eq!(Tool::described("sh", "run", ["bash"]).unwrap().canonical_names(), ["Bash"]);
    /// let query = Tool::described("query", "read", ["mcp__db__query"]).unwrap();
    /// assert_eq!(query.mcp(), Some(("db", "query")));
    /// ```
    pub fn described(
        name: &str,
        kind: &str,
        stands_for: impl IntoIterator<Item: AsRef<str>>,
    ) -> Option<Tool> {
        // Case matters here, so that `cat=Read` is not taken for a tool that no rule on `Read` reaches.
        let kind = *ToolKind::ALL.iter().find(|known| known.as_str() == kind)?;
        let mut meant = Vocabulary::Claude.tools(stands_for);
        if meant.is_empty() {
            meant = Vocabulary::Claude.tools([name]);
        }
        let tool = Tool::new(name, kind).standing_for(meant.iter().map(Tool::name));
        Some(match meant.first().and_then(Tool::mcp) {
            Some((server, name)) => tool.on_mcp_server(server, name),
            None => tool,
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
