//! Making a [`Dialect`] of what a host says of its format.

use std::sync::{Mutex, PoisonError};

use super::field::{Field, PROMPT};
use super::format::CustomFormat;
use super::syntax::Syntax;
use crate::dialect::{AgentFile, Dialect, KEYS, Naming, Owner};
use crate::header::{COMMON, Key, Schema, Shape, same_key};

/// Describes a host's own format for agent files. [`Dialect::builder`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct DialectBuilder {
    name: String,
    syntax: Syntax,
    extension: String,
    naming: Naming,
    format: CustomFormat,
}

impl Dialect {
    /// Starts a dialect of the host's own, which is narrowed as the built-in ones are.
    ///
    /// ```
    /// use chimera_frontmatter::{Dialect, Field, Origin, Scope, Source, Syntax, parse_agent};
    ///
    /// let dialect = Dialect::builder("acme", Syntax::Toml)
    ///     .key(Field::Name, "id")
    ///     .key(Field::Tools, "enabled_tools")
    ///     .own_keys(["tool_supported"])
    ///     .tool("shell", ["Bash"])
    ///     .build();
    ///
    /// let file = b"id = 'ops'\nprompt = 'Deploy.'\nenabled_tools = ['shell']";
    /// let origin = Origin::new(Scope::User, Source::native("acme"));
    /// let agent = parse_agent(file, dialect, "a.toml".into(), origin).into_result()?;
    /// assert_eq!((agent.name().as_str(), agent.body()), ("ops", "Deploy."));
    /// # Ok::<(), chimera_frontmatter::Diagnostic>(())
    /// ```
    pub fn builder(name: impl Into<String>, syntax: Syntax) -> DialectBuilder {
        DialectBuilder {
            name: name.into(),
            syntax,
            extension: syntax.extension().to_owned(),
            naming: Naming::HeaderOrFile,
            format: CustomFormat::default(),
        }
    }
}

impl DialectBuilder {
    /// Sets the extension of its files, in place of `md`, `yaml`, `toml` or `json`.
    pub fn extension(mut self, extension: &str) -> Self {
        self.extension = extension.trim_start_matches('.').to_owned();
        self
    }

    /// Sets what names an agent, in place of [`Naming::HeaderOrFile`].
    pub fn naming(mut self, naming: Naming) -> Self {
        self.naming = naming;
        self
    }

    /// Reads the key `name` as `field`. A field may have several names.
    ///
    /// A restriction also holds under its usual name, which cannot be given to another field.
    pub fn key(mut self, field: Field, name: impl Into<String>) -> Self {
        let name = name.into();
        if restriction_named(&name).is_none_or(|key| key == field.key()) {
            self.format.names.push((field, name));
        }
        self
    }

    /// Rejects a file that lacks `field`. By default, no field is required.
    pub fn require(mut self, field: Field) -> Self {
        self.format.required.push(field);
        self
    }

    /// Leaves these keys, and all that is under them, to the host, even if they speak of tools.
    ///
    /// This has no effect on a restriction, such as `disallowedTools` or `readonly`. Where the
    /// dialect has another name for its list of tools, a `tools` that is a table can be its own.
    pub fn own_keys(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.format.own_keys.extend(names.into_iter().map(Into::into));
        self
    }

    /// Makes `name` in a tool list mean the host's tool of that name, and these of Claude Code's.
    pub fn tool(
        mut self,
        name: impl Into<String>,
        stands_for: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        let names = [name.into()].into_iter().chain(stands_for.into_iter().map(Into::into));
        self.format.tools.push(names.collect());
        self
    }

    /// Says how it spells MCP tools: `("@", "/")` reads `@git/status`, and `@git` as a whole server.
    pub fn mcp_tools(mut self, prefix: impl Into<String>, separator: impl Into<String>) -> Self {
        self.format.mcp = Some((prefix.into(), separator.into()));
        self
    }

    /// The dialect, which lasts as long as the process.
    ///
    /// The same description gives the same dialect again, so calling this for each scan neither
    /// leaks memory nor misses the cache. Any other gives an unequal one, whatever its name.
    pub fn build(self) -> &'static Dialect {
        static BUILT: Mutex<Vec<(&DialectBuilder, &Dialect)>> = Mutex::new(Vec::new());
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, dialect)) = built.iter().find(|(earlier, _)| **earlier == self) {
            return dialect;
        }
        let builder = leak(self);
        let dialect = leak(builder.dialect());
        built.push((builder, dialect));
        dialect
    }

    fn dialect(&'static self) -> Dialect {
        let format = &self.format;
        let named = format.names.iter().map(|(field, name)| Key::new(name, field.key().shape));
        let own = format.own_keys.iter().filter(|name| restriction_named(name).is_none());
        let mut keys: Vec<Key> =
            named.chain(own.map(|name| Key::new(name, Shape::Opaque))).collect();
        // If the host gave one name two meanings, the first counts, so restrictions go first.
        keys.sort_by_key(|key| !key.restricts());
        let tool_names = format.tools.iter().map(|names| {
            let names: &[&str] = names.iter().map(String::as_str).collect::<Vec<_>>().leak();
            (&names[..1], names)
        });
        let how_to_restrict = format!(
            "write `{}` with the only tools that it may use, or `{}` with those that it may not",
            format.name_of(Field::Tools),
            format.name_of(Field::DisallowedTools),
        );
        let read = leak(|file: &mut AgentFile<'_, '_>| format.read(self.syntax, file));
        Dialect {
            extension: &self.extension,
            naming: self.naming,
            schema: Schema(leak([keys.leak(), KEYS, COMMON, PROMPT])),
            tool_names: tool_names.collect::<Vec<_>>().leak(),
            other_tool: leak(|name: &str| format.mcp_tool(name)),
            knows_all_tools: true,
            how_to_restrict: how_to_restrict.leak(),
            ..Dialect::base(Owner::Host(&self.name), read)
        }
    }
}

/// The restriction that `name` is in every dialect.
///
/// A wrong name for `tools` does not count, because some hosts' `allowedTools` only skips approval.
fn restriction_named(name: &str) -> Option<&'static Key> {
    KEYS.iter().chain(COMMON).filter(|key| key.restricts()).find(|key| {
        let is_synonym = key.mistaken_as.iter().any(|other| same_key(other, name));
        same_key(key.name, name) || (key.shape == Shape::Denial && is_synonym)
    })
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}
