use crate::AskKind;

/// A key by which a header or a settings file asks a harness for something.
#[derive(Clone, Copy, Debug)]
pub struct AskKey {
    /// The tables that lead to the key, and then the key.
    pub path: &'static [&'static str],
    /// What it asks for.
    pub kind: AskKind,
    /// How its value is read.
    pub value: AskValue,
}

impl AskKey {
    /// The keys that most harnesses have, which no row repeats.
    pub const SHARED: &'static [AskKey] = &[
        key(&["hooks"], AskKind::Hook, AskValue::Hooks),
        key(&["mcpServers"], AskKind::McpServer, AskValue::Servers),
        key(&["permissions", "allow"], AskKind::AllowRule, AskValue::Items),
    ];
}

pub(super) const fn key(path: &'static [&'static str], kind: AskKind, value: AskValue) -> AskKey {
    AskKey { path, kind, value }
}

/// What the value of an [`AskKey`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AskValue {
    /// A list whose items speak for themselves.
    Items,
    /// A list or a flag, whose items make sense only beside the key.
    NamedItems,
    /// The name of a permission mode.
    Mode,
    /// Nested tables, in which each value that is this word allows something.
    Allowed(&'static str),
    /// A list of rules, each with a `decision`.
    PolicyRules,
    /// One command line, or a table that describes one.
    CommandLine,
    /// A table of events, each with its handlers.
    Hooks,
    /// A table of servers, or a list of such tables and of names.
    Servers,
    /// A table of which only the entries that run or call something are servers.
    LaunchedServers,
    /// A list of tools to install, of which those of type `mcp` are servers.
    Dependencies,
}
