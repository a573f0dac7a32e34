//! Reading a file in a host's dialect.

use chimera_model::{Agent, Code, Diagnostic, ToolPattern};

use super::field::Field;
use super::syntax::{self, Syntax};
use crate::dialect::{AgentFile, mcp};
use crate::header::{Entry, Key, Shape, same_key, table};

/// Stands for each of the host's own keys, so that nothing takes them or doubts them.
const OWN: &Key = &Key::new("", Shape::Opaque);

/// What a host has said of its files' content.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct CustomFormat {
    pub(super) names: Vec<(Field, String)>,
    pub(super) required: Vec<Field>,
    pub(super) own_keys: Vec<String>,
    /// Each of the host's names for a tool, followed by those that it stands for.
    pub(super) tools: Vec<Vec<String>>,
    /// What comes before an MCP server's name, and between it and its tool's.
    pub(super) mcp: Option<(String, String)>,
}

impl CustomFormat {
    pub(super) fn read(
        &self,
        syntax: Syntax,
        file: &mut AgentFile<'_, '_>,
    ) -> Result<Agent, Diagnostic> {
        let mut body = "";
        let mut header = match syntax {
            Syntax::Markdown => {
                body = file.markdown()?;
                std::mem::take(&mut file.header)
            }
            Syntax::Yaml => syntax::yaml(file.schema, file.report)?,
            Syntax::Json => syntax::json(file.schema, file.report)?,
            Syntax::Toml => table::read(file.schema, self.name_of(Field::Prompt), file.report)?,
        };
        // A file with no keys would otherwise be an agent with every tool.
        if syntax != Syntax::Markdown && header.entries.is_empty() {
            let empty = Diagnostic::new(Code::FieldMissing, "it has no keys");
            return Err(empty.with_remedy("write it or remove it"));
        }
        for entry in &mut header.entries {
            entry.key = entry.key.map(|key| self.meaning(entry, key));
        }
        file.set_header(header);

        let prompt =
            if body.is_empty() { file.header.take_text("prompt", file.report) } else { None };
        let body = prompt.as_deref().map_or(body, str::trim);
        let has = |field: Field| match field.key() {
            _ if field == Field::Prompt => !body.is_empty(),
            key if key.restricts() => file.header.entries.iter().any(|entry| entry.is(key.name)),
            key => file.has_text(key.name),
        };
        if let Some(&field) = self.required.iter().find(|&&field| !has(field)) {
            let problem = format!("it has no `{}`", self.name_of(field));
            return Err(file.report.locate(&(0..0), Code::FieldMissing, problem));
        }
        // Some hosts keep an agent's instructions in another file.
        file.expects_body = syntax == Syntax::Markdown
            || self.names.iter().any(|(field, _)| *field == Field::Prompt);
        file.agent(body)
    }

    /// The common key that `entry` stands for, given the `key` that the dialect's schema found.
    fn meaning(&self, entry: &Entry, key: &'static Key) -> &'static Key {
        let named =
            |(field, name): &&(Field, String)| name == key.name && field.key().shape == key.shape;
        let is_own = self.own_keys.iter().any(|own| same_key(own, key.name));
        let is_renamed = self.names.iter().any(|(field, _)| field.key() == key);
        let is_table_of_settings =
            key.name == "tools" && is_own && is_renamed && entry.value.as_map().is_some();
        match self.names.iter().find(named) {
            Some((field, _)) => field.key(),
            None if is_table_of_settings => OWN,
            // Beside an `id` that names the agent, a `name` is only a label.
            None if !key.restricts() && (is_own || is_renamed) => OWN,
            None => key,
        }
    }

    pub(super) fn name_of(&self, field: Field) -> &str {
        let own = self.names.iter().find(|(named, _)| *named == field);
        own.map_or(field.key().name, |(_, name)| name)
    }

    /// The MCP tools that `name` could mean, since a server's name may hold the separator.
    pub(super) fn mcp_tool(&self, name: &str) -> Option<Vec<ToolPattern>> {
        let (prefix, separator) = self.mcp.as_ref()?;
        let rest = name.strip_prefix(prefix.as_str())?;
        let mut patterns = mcp::splits(rest, separator);
        if patterns.is_empty() {
            // With no prefix, a name with no separator is an ordinary tool's.
            if prefix.is_empty() {
                return None;
            }
            patterns.push(ToolPattern::mcp(rest, "*"));
        }
        // A `*` may stand for the end of the separator, as in `mcp_git_*` for `mcp_git_tool_log`.
        let starts = separator.char_indices().skip(1).map(|(at, _)| &separator[..at]);
        let servers = starts.filter_map(|start| rest.strip_suffix('*')?.strip_suffix(start));
        patterns.extend(servers.map(|server| ToolPattern::mcp(server, "*")));
        patterns.push(ToolPattern::Named(name.to_owned()));
        Some(patterns)
    }
}
