//! The steps that a dialect reads its files with.

use std::fmt::Display;
use std::str::FromStr;

use camino::Utf8Path;
use chimera_model::{Agent, Code, Diagnostic, Origin};

use super::naming::Naming;
use crate::description::stand_in_description;
use crate::header::{
    Document, Entry, HeaderNeed, MANUAL_ONLY, ParsedHeader, Schema, Searched, evident_name,
};
use crate::parsed::{NAME_CHARS, Report};

/// Keeps a file of many keys that are ignored from filling the screen.
const MOST_NOTES: usize = 20;

/// An agent file in the middle of being read.
pub(crate) struct AgentFile<'a, 'r> {
    pub(crate) header: ParsedHeader,
    /// Its `name`, as far as is known yet. A rejected file keeps it.
    written_name: Option<String>,
    pub(crate) report: &'r mut Report<'a>,
    /// Whether the format keeps an agent's instructions in its file.
    pub(crate) expects_body: bool,
    pub(crate) schema: Schema,
    naming: Naming,
    /// Its path below the agents folder.
    pub(crate) path: &'r Utf8Path,
    pub(crate) origin: &'r Origin,
}

impl<'a, 'r> AgentFile<'a, 'r> {
    pub(crate) fn new(
        report: &'r mut Report<'a>,
        schema: Schema,
        naming: Naming,
        path: &'r Utf8Path,
        origin: &'r Origin,
    ) -> Self {
        let written_name = evident_name(report.text()).map(str::to_owned);
        AgentFile {
            header: ParsedHeader::default(),
            written_name,
            expects_body: true,
            report,
            schema,
            naming,
            path,
            origin,
        }
    }

    /// Reads the header of a Markdown file, and returns the body.
    pub(crate) fn markdown(&mut self) -> Result<&'a str, Diagnostic> {
        let text = self.report.text();
        let document = Document::split(text)?;
        let header = ParsedHeader::of(&document, self.schema, self.report)?;
        let lacks_header = header.is_none() && self.origin.plugin().is_none();
        let mut header = match header {
            Some(mut header) => {
                header.add_overflow(document.overflow(text), self.schema, self.report)?;
                header
            }
            None => ParsedHeader::default(),
        };
        // Further down, an agent's instructions often speak of tools and permissions.
        header.add_misplaced(
            &document,
            &Searched::of(&document, text),
            HeaderNeed::Optional,
            Schema(&[&[MANUAL_ONLY]]),
            self.report,
        )?;
        if lacks_header {
            self.header = header;
            return Err(self.documentation("header"));
        }
        self.set_header(header);
        Ok(document.body(text))
    }

    pub(crate) fn set_header(&mut self, mut header: ParsedHeader) {
        header.settle(self.schema);
        self.written_name = header.text("name", self.report.text());
        self.header = header;
    }

    /// Gives it `name`, whatever its header says.
    pub(crate) fn set_name(&mut self, name: &str) {
        self.written_name = Some(name.to_owned());
    }

    /// The reason to pass over a file that `lacks` what every agent has.
    ///
    /// One that says it is manual-only was meant as an agent, so it is rejected and keeps its name.
    pub(crate) fn documentation(&self, lacks: &str) -> Diagnostic {
        let manual_only = self.header.text(MANUAL_ONLY.name, self.report.text());
        if manual_only.is_some_and(|value| chimera_model::text::switch(&value) != Some(false)) {
            return Diagnostic::new(Code::FieldMissing, format!("it has no {lacks}"));
        }
        let problem = format!("it has no {lacks}, so it is taken for documentation");
        Diagnostic::new(Code::Documentation, problem)
    }

    /// Rejects the file unless the key `name` has a value.
    pub(crate) fn require(&self, name: &str) -> Result<(), Diagnostic> {
        if self.has_text(name) {
            return Ok(());
        }
        let whole = 0..self.report.text().len();
        Err(self.report.locate(&whole, Code::FieldMissing, format!("it has no `{name}`")))
    }

    pub(crate) fn has_text(&self, name: &str) -> bool {
        self.header.text(name, self.report.text()).is_some()
    }

    /// The agent's name, before its plugin's is put in front.
    pub(crate) fn name(&self) -> String {
        let name = self.own_name();
        match self.path.parent() {
            Some(folders) if self.origin.plugin().is_some() => {
                folders.iter().chain([name.as_str()]).collect::<Vec<_>>().join(":")
            }
            _ => name,
        }
    }

    fn own_name(&self) -> String {
        match (self.naming, &self.written_name) {
            (Naming::File, _) | (Naming::HeaderOrFile, None) => {
                self.naming.name_of_file(self.path).to_owned()
            }
            (_, Some(written)) => written.trim().to_owned(),
            (Naming::HeaderOrPath, None) => {
                self.path.with_extension("").iter().collect::<Vec<_>>().join("/")
            }
        }
    }

    /// Like [`agent`](Self::agent), for a format that requires a `name` and a `description`.
    pub(crate) fn named_agent(&mut self, body: &str) -> Result<Agent, Diagnostic> {
        // In a plugin, any file loads under its file name.
        if self.origin.plugin().is_none() {
            if !self.has_text("name") {
                return Err(self.documentation("`name`"));
            }
            self.require("description")?;
        }
        self.agent(body)
    }

    /// Makes an agent of the name, the description and `body`.
    pub(crate) fn agent(&mut self, body: &str) -> Result<Agent, Diagnostic> {
        let entry = if self.naming == Naming::File { None } else { self.header.take("name") };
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
            let span = entry.map_or(0..0, |entry| entry.span);
            return Err(self.report.locate(&span, Code::NameInvalid, problem));
        }
        let description = self.header.take_text("description", self.report);
        let description =
            description.unwrap_or_else(|| stand_in_description(body, &own, self.report));
        Ok(Agent::new(&self.name(), description, body, self.origin.clone()))
    }

    /// Notes on `agent` that it does not get what `entry` asks for.
    pub(crate) fn note(&self, agent: Agent, entry: &Entry, code: Code, problem: &str) -> Agent {
        if agent.notes().len() >= MOST_NOTES {
            return agent;
        }
        agent.with_note(self.report.locate(&entry.span, code, problem))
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
        self.note(agent, entry, code, &format!("ignored: {what} ({why})"))
    }

    /// Takes each of `keys`, and notes on `agent` why it has no effect.
    pub(crate) fn ignore_keys(&mut self, mut agent: Agent, keys: &[(&str, &str)]) -> Agent {
        for (key, why) in keys {
            if let Some(entry) = self.header.take(key) {
                agent = self.ignore(agent, &entry, Code::FieldIgnored, &entry.written, why);
            }
        }
        agent
    }

    /// Applies the key `name` with `set`, if it is there and can be read.
    pub(crate) fn option<T: FromStr<Err: Display>>(
        &mut self,
        agent: Agent,
        name: &str,
        set: fn(Agent, T) -> Agent,
    ) -> Agent {
        let Some(entry) = self.header.take(name).filter(|entry| !entry.value.is_null()) else {
            return agent;
        };
        match entry.value.as_str().unwrap_or_default().trim().parse() {
            Ok(value) => set(agent, value),
            Err(error) => {
                let problem =
                    format!("`{}` cannot be read ({error}), so it is ignored", entry.written);
                self.report.push(&entry.span, Diagnostic::new(Code::ValueInvalid, problem));
                agent
            }
        }
    }

    /// Takes the switch `name`, which restricts nothing, and says whether it is on.
    pub(crate) fn is_on(&mut self, name: &str) -> bool {
        self.header.take(name).filter(|entry| !entry.value.is_null()).is_some_and(|entry| {
            entry.value.as_switch().unwrap_or_else(|| {
                entry.report_invalid(self.report, "`true` or `false`", "it is ignored");
                false
            })
        })
    }

    pub(crate) fn ignore_wider_mode(&self, agent: Agent, entry: &Entry) -> Agent {
        let what = format!("{} {}", entry.written, entry.value.as_str().unwrap_or_default());
        let why = "a file cannot raise the posture";
        self.ignore(agent, entry, Code::PermissionModeIgnored, &what, why)
    }

    pub(crate) fn unreadable_restriction(&self, entry: &Entry, cause: &str) -> Diagnostic {
        let problem =
            format!("`{}` cannot be read ({cause}), so the agent is not loaded", entry.written);
        self.report.locate(&entry.span, Code::RestrictionUnreadable, problem)
    }
}
