//! What every dialect of agent file has in common.
//!
//! A dialect reads only the keys that are its own. Names, restrictions and options
//! are read here for all of them, so that no dialect can forget a restriction.

mod backstop;
mod options;
mod restrictions;

use camino::Utf8Path;
use chimera_model::limits::FILE_BYTES;
use chimera_model::text::Decoded;
use chimera_model::{Agent, Code, Diagnostic, Origin};

use crate::dialect::{Dialect, Naming};
use crate::document::{Document, check_encoding, evident_name, stand_in_description};
use crate::entry::Entry;
use crate::header::Header;
use crate::parsed::{Parsed, Report};
use crate::schema::{Key, Shape};

const NAME_CHARS: usize = 256;

/// The keys that every dialect honours: Claude Code's, and Cursor's `readonly`, because Cursor
/// also reads other harnesses' folders.
pub(crate) const KEYS: &[Key] = &[
    Key {
        name: "tools",
        shape: Shape::Allowance,
        mistaken_as: &[
            "allowedTools",
            "allowTools",
            "includedTools",
            "includeTools",
            "enabledTools",
            "permittedTools",
        ],
    },
    Key {
        name: "disallowedTools",
        shape: Shape::Denial,
        mistaken_as: &[
            "disallowTools",
            "unallowedTools",
            "notAllowedTools",
            "deniedTools",
            "denyTools",
            "blockedTools",
            "disabledTools",
            "disableTools",
            "excludedTools",
            "excludeTools",
            "forbiddenTools",
        ],
    },
    Key::new("permissionMode", Shape::Denial),
    Key::new("readonly", Shape::Denial),
    Key::new("maxTurns", Shape::Word),
    Key::new("skills", Shape::Word),
    Key::new("mcpServers", Shape::Nested),
    Key::new("provider", Shape::Nested),
    Key::new("memory", Shape::Word),
    Key::new("isolation", Shape::Word),
    Key::new("color", Shape::Word),
    Key::new("initialPrompt", Shape::Prose),
];

/// An agent file in the middle of being read.
pub(crate) struct AgentFile<'a, 'r> {
    pub(crate) header: Header,
    /// Its `name`, as far as is known yet. A rejected file keeps it.
    written_name: Option<String>,
    pub(crate) report: &'r mut Report<'a>,
    pub(crate) dialect: &'static Dialect,
    /// Its path below the agents folder.
    pub(crate) path: &'r Utf8Path,
    pub(crate) origin: &'r Origin,
}

/// Parses an agent file.
///
/// `path` is the file's path below its agents folder, which names the agent where
/// the header does not.
///
/// ```
/// use chimera_frontmatter::{Dialect, Origin, Scope, Source, ToolAccess, parse_agent};
///
/// let file = b"---\nname: reviewer\ndescription: Reviews code\ntools:\n---\nBe brief.\n";
/// let origin = Origin::new(Scope::User, Source::native("mine"));
/// let agent = parse_agent(file, Dialect::claude(), "reviewer.md".into(), origin).into_result()?;
///
/// // A blank `tools:` means none, not all.
/// assert_eq!(agent.tools(), &ToolAccess::Listed(vec![vec![]]));
/// # Ok::<(), chimera_frontmatter::Diagnostic>(())
/// ```
pub fn parse_agent(
    bytes: &[u8],
    dialect: &'static Dialect,
    path: &Utf8Path,
    origin: Origin,
) -> Parsed<Agent> {
    let decoded = Decoded::new(&bytes[..bytes.len().min(FILE_BYTES)]);
    let text = decoded.as_str();
    let mut report = Report::new(text, origin.path());
    let written_name = evident_name(text).map(str::to_owned);
    let mut file = AgentFile {
        header: Header::default(),
        written_name,
        report: &mut report,
        dialect,
        path,
        origin: &origin,
    };
    let result = if bytes.len() > FILE_BYTES {
        Err(Diagnostic::new(Code::FileTooLarge, "the file is over the limit of 1 MiB"))
    } else {
        (dialect.read)(&mut file).and_then(|agent| {
            check_encoding(&decoded, text.len(), file.report);
            let agent = restrictions::apply(agent, &mut file)?;
            let agent = options::apply(agent, &mut file);
            let agent = backstop::apply(agent, &file);
            Ok(agent.with_extra(std::mem::take(&mut file.header).into_extra(file.report)))
        })
    };
    let name = file.name();
    report.finish(result, || origin.qualify(&name))
}

impl<'a> AgentFile<'a, '_> {
    /// Reads the header of a Markdown file, and returns the body.
    pub(crate) fn markdown(&mut self) -> Result<&'a str, Diagnostic> {
        let text = self.report.text();
        let document = Document::split(text)?;
        match document.header(self.dialect.schema, self.report)? {
            Some(mut header) => {
                header.add_overflow(document.overflow(text), self.dialect.schema, self.report)?;
                self.set_header(header);
            }
            None if self.origin.plugin().is_some() => {}
            None => return Err(self.documentation("header")),
        }
        Ok(document.body(text))
    }

    pub(crate) fn set_header(&mut self, header: Header) {
        self.written_name = header.text("name", self.report);
        self.header = header;
    }

    pub(crate) fn documentation(&self, lacks: &str) -> Diagnostic {
        Diagnostic::new(
            Code::Documentation,
            format!("it has no {lacks}, so it is taken for documentation"),
        )
    }

    /// Rejects the file unless the key `name` has a value.
    pub(crate) fn require(&self, name: &str) -> Result<(), Diagnostic> {
        let text = self.report.text();
        if self.has_text(name) {
            return Ok(());
        }
        Err(self.report.refusal(
            &(0..text.len()),
            Code::FieldMissing,
            format!("it has no `{name}`"),
        ))
    }

    pub(crate) fn has_text(&self, name: &str) -> bool {
        self.header.text(name, self.report).is_some()
    }

    /// The agent's name, before its plugin's is put in front.
    fn name(&self) -> String {
        let name = self.own_name();
        let folders =
            self.path.parent().into_iter().flatten().filter(|_| self.origin.plugin().is_some());
        folders.chain([name.as_str()]).collect::<Vec<_>>().join(":")
    }

    fn own_name(&self) -> String {
        match (self.dialect.naming, &self.written_name) {
            (Naming::File, _) | (Naming::HeaderOrFile, None) => {
                self.dialect.name_of_file(self.path).to_owned()
            }
            (_, Some(written)) => written.trim().to_owned(),
            (Naming::HeaderOrPath, None) => {
                self.path.with_extension("").iter().collect::<Vec<_>>().join("/")
            }
        }
    }

    /// Makes an agent of the name, the description and `body`.
    pub(crate) fn agent(&mut self, body: &str) -> Result<Agent, Diagnostic> {
        let entry =
            if self.dialect.naming == Naming::File { None } else { self.header.take("name") };
        let own = self.own_name();
        // A `:` would let a file pose as a plugin's, and a `-` would make it a flag.
        if own.is_empty()
            || own.contains(':')
            || own.starts_with('-')
            || own.chars().count() > NAME_CHARS
        {
            let problem = format!(
                "a name may not hold `:`, start with `-` or be over {NAME_CHARS} characters"
            );
            return Err(self.report.refusal(
                &entry.map_or(0..0, |entry| entry.span),
                Code::NameInvalid,
                problem,
            ));
        }
        let description = self.header.take_text("description", self.report);
        let description =
            description.unwrap_or_else(|| stand_in_description(body, &own, self.report));
        Ok(Agent::new(&self.name(), description, body, self.origin.clone()))
    }

    /// Notes on `agent` that `entry` has no effect.
    pub(crate) fn ignore(
        &self,
        agent: Agent,
        entry: &Entry,
        code: Code,
        what: &str,
        why: &str,
    ) -> Agent {
        if agent.notes().len() >= 20 {
            return agent;
        }
        agent.with_note(self.report.refusal(&entry.span, code, format!("ignored: {what} ({why})")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Schema;

    #[test]
    fn a_near_miss_never_crosses_between_allowing_and_denying() {
        let meant = |written| Schema(&[KEYS]).find(written).map(|key| key.name);
        for key in KEYS {
            key.mistaken_as.iter().for_each(|name| assert_eq!(meant(name), Some(key.name)));
        }
        assert_eq!(meant("alowedTools"), Some("tools"));
        assert_eq!(meant("dissallowedTools"), Some("disallowedTools"));
        for written in ["encludedTools", "isAllowedTools", "devAllowedTools", "nonAllowedTools"] {
            assert_ne!(meant(written), Some("tools"), "{written}");
        }
        for written in ["encludedTools", "isAllowedTools", "devAllowedTools", "includdTools"] {
            assert_ne!(meant(written), Some("disallowedTools"), "{written}");
        }
    }
}
