use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use crate::keyword::keywords;
use crate::text::windows;
use crate::{
    Fingerprint, ForkKey, Handle, Harness, Header, Name, Node, Origin, Row, Scope, Source,
    ToolRule, Value,
};

keywords! {
    /// Who may call on a skill or agent.
    pub enum Invocation {
        /// The model and the owner.
        Anyone = "anyone",
        /// The owner alone: it stays out of prompts and is refused to the model.
        ManualOnly = "manual-only",
        /// The model; a host should leave it out of the owner's menus.
        ModelOnly = "model-only",
    }
}

keywords! {
    /// How a skill is stored.
    pub enum Form {
        /// A folder with a `SKILL.md`, and perhaps resources.
        Folder = "folder",
        /// A slash command: one file, with no folder and no resources.
        Command = "command",
    }
}

/// A file in a skill's folder, which its instructions may refer to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    path: Utf8PathBuf,
    size: u64,
}

impl Resource {
    /// A file of `size` bytes at `path` below the skill's folder.
    pub fn new(path: impl Into<Utf8PathBuf>, size: u64) -> Resource {
        Resource { path: windows::slashed(&path.into()).as_ref().into(), size }
    }

    /// Its path below the skill's folder, with `/` between the parts on every system.
    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }
}

/// What a skill says under `allowed-tools` or `disallowed-tools`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolList {
    /// It does not have the key.
    Absent,
    /// It lists these rules. A blank value lists none.
    Listed(Vec<ToolRule>),
    /// It has the key, but what it means is in doubt.
    Unreadable,
}

impl ToolList {
    /// The rules, of which there are none unless it is [`Listed`](Self::Listed).
    pub fn rules(&self) -> &[ToolRule] {
        match self {
            ToolList::Listed(rules) => rules,
            ToolList::Absent | ToolList::Unreadable => &[],
        }
    }
}

/// A skill: a name and description for the listing, and instructions to load on demand.
///
/// Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skill(Arc<Inner>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Inner {
    name: Name,
    description: String,
    origin: Origin,
    /// Present only for a command.
    harness: Option<Harness>,
    invocation: Invocation,
    name_only: bool,
    header: Header,
    details: Option<Box<Details>>,
}

/// What most listed skills lack. Kept apart, it costs them no memory.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    fingerprint: Option<Fingerprint>,
    overrides: Vec<(String, Node)>,
    when_to_use: Option<String>,
    argument_hint: Option<String>,
    arguments: Option<Vec<String>>,
    allowed_tools: ToolList,
    disallowed_tools: ToolList,
    sidecar: Option<Header>,
    extra: Vec<(String, Value)>,
    body: Option<String>,
}

static NO_DETAILS: Details = Details {
    fingerprint: None,
    overrides: Vec::new(),
    when_to_use: None,
    argument_hint: None,
    arguments: None,
    allowed_tools: ToolList::Absent,
    disallowed_tools: ToolList::Absent,
    sidecar: None,
    extra: Vec::new(),
    body: None,
};

impl Skill {
    /// A skill with no body yet. In a plugin, its name becomes `plugin:name`.
    pub fn new(name: Handle, description: impl Into<String>, origin: Origin) -> Skill {
        Skill::named(origin.qualify(name.as_str()), description.into(), origin)
    }

    /// A command with no body yet, which takes arguments as `harness` does.
    ///
    /// `name` is its full name, with any plugin's prefix.
    pub fn command(
        harness: Harness,
        name: Name,
        description: impl Into<String>,
        origin: Origin,
    ) -> Skill {
        Skill::named(name, description.into(), origin).edit(|skill| skill.harness = Some(harness))
    }

    fn named(name: Name, description: String, origin: Origin) -> Skill {
        Skill(Arc::new(Inner {
            name,
            description,
            origin,
            harness: None,
            invocation: Invocation::Anyone,
            name_only: false,
            header: Header::default(),
            details: None,
        }))
    }

    fn edit(mut self, change: impl FnOnce(&mut Inner)) -> Skill {
        change(Arc::make_mut(&mut self.0));
        self
    }

    fn details(&self) -> &Details {
        self.0.details.as_deref().unwrap_or(&NO_DETAILS)
    }

    fn edit_details(self, change: impl FnOnce(&mut Details)) -> Skill {
        self.edit(|skill| {
            let mut details = skill.details.take().unwrap_or_else(|| NO_DETAILS.clone().into());
            change(&mut details);
            skill.details = Some(details).filter(|details| **details != NO_DETAILS);
        })
    }

    /// The same skill under another name and origin, as a further way to its file gives it.
    #[must_use]
    pub fn relocated(self, name: Name, origin: Origin) -> Skill {
        self.edit(|skill| (skill.name, skill.origin) = (name, origin))
    }

    /// Sets the instructions.
    #[must_use]
    pub fn with_body(self, body: impl Into<String>) -> Skill {
        self.edit_details(|details| details.body = Some(body.into()))
    }

    /// Drops the instructions, so that they are read from its file when it is activated.
    #[must_use]
    pub fn without_body(self) -> Skill {
        self.edit_details(|details| details.body = None)
    }

    /// Records the fields that a plugin's manifest sets for it. This changes nothing else.
    #[must_use]
    pub fn with_overrides(self, fields: Vec<(String, Node)>) -> Skill {
        self.edit_details(|details| details.overrides = fields)
    }

    /// Sets who may activate it.
    #[must_use]
    pub fn with_invocation(self, invocation: Invocation) -> Skill {
        self.edit(|skill| skill.invocation = invocation)
    }

    /// Sets whether a prompt lists it without its description.
    #[must_use]
    pub fn with_name_only(self, name_only: bool) -> Skill {
        self.edit(|skill| skill.name_only = name_only)
    }

    /// Sets the text that follows the description in a prompt.
    #[must_use]
    pub fn with_when_to_use(self, text: impl Into<String>) -> Skill {
        self.edit_details(|details| details.when_to_use = Some(text.into()))
    }

    /// Sets the hint shown while the owner types arguments.
    #[must_use]
    pub fn with_argument_hint(self, hint: impl Into<String>) -> Skill {
        self.edit_details(|details| details.argument_hint = Some(hint.into()))
    }

    /// Names its positional arguments.
    #[must_use]
    pub fn with_arguments(self, names: Vec<String>) -> Skill {
        self.edit_details(|details| details.arguments = Some(names))
    }

    /// Sets what it says under `allowed-tools`, which may also be absent or unreadable.
    #[must_use]
    pub fn with_allowed_tool_list(self, list: ToolList) -> Skill {
        self.edit_details(|details| details.allowed_tools = list)
    }

    /// Sets what it says under `disallowed-tools`.
    #[must_use]
    pub fn with_disallowed_tool_list(self, list: ToolList) -> Skill {
        self.edit_details(|details| details.disallowed_tools = list)
    }

    /// Sets the header fields that are kept for the host.
    #[must_use]
    pub fn with_extra(self, fields: Vec<(String, Value)>) -> Skill {
        self.edit_details(|details| details.extra = fields)
    }

    /// Sets the whole header. This changes nothing else.
    #[must_use]
    pub fn with_header(self, header: Header) -> Skill {
        self.edit(|skill| skill.header = header)
    }

    /// Sets the contents of its `agents/openai.yaml`. This changes nothing else.
    #[must_use]
    pub fn with_sidecar(self, sidecar: Header) -> Skill {
        self.edit_details(|details| details.sidecar = Some(sidecar))
    }

    /// Holds it to these files, so that it cannot be used once they differ.
    #[must_use]
    pub fn with_fingerprint(self, fingerprint: Fingerprint) -> Skill {
        self.edit_details(|details| details.fingerprint = Some(fingerprint))
    }

    /// The files that it is held to. A scan with review required sets them for a third party's.
    pub fn fingerprint(&self) -> Option<&Fingerprint> {
        self.details().fingerprint.as_ref()
    }

    /// Its name.
    pub fn name(&self) -> &Name {
        &self.0.name
    }

    /// Its description, whole and as parsed. Not yet safe for a prompt or a terminal.
    pub fn description(&self) -> &str {
        &self.0.description
    }

    /// Where it came from.
    pub fn origin(&self) -> &Origin {
        &self.0.origin
    }

    /// Whether it is a repository's, yet is named as one of the plugin's, as `commands/kit/x.md` is.
    pub fn imitates(&self, plugin: &Name) -> bool {
        self.origin().scope() == Scope::Project
            && self.name().as_str().split_once(':').is_some_and(|(prefix, _)| plugin == prefix)
    }

    /// The host's name for a native skill, or the configured folder for a foreign one.
    pub fn source(&self) -> &Source {
        self.0.origin.source()
    }

    /// Whether it is a folder or a command.
    pub fn form(&self) -> Form {
        if self.0.harness.is_some() { Form::Command } else { Form::Folder }
    }

    /// The harness whose command it is. A folder belongs to no one harness.
    pub fn harness(&self) -> Option<Harness> {
        self.0.harness
    }

    /// The fields that a plugin's manifest sets for a command, which win over its header's.
    pub fn overrides(&self) -> &[(String, Node)] {
        &self.details().overrides
    }

    /// The folder that holds its `SKILL.md`. A command has none.
    pub fn dir(&self) -> Option<&Utf8Path> {
        self.0.origin.path().filter(|_| self.form() == Form::Folder)?.parent()
    }

    /// Who may activate it.
    pub fn invocation(&self) -> Invocation {
        self.0.invocation
    }

    /// Whether a prompt lists it without its description.
    pub fn is_name_only(&self) -> bool {
        self.0.name_only
    }

    /// The text that follows the description in a prompt.
    pub fn when_to_use(&self) -> Option<&str> {
        self.details().when_to_use.as_deref()
    }

    /// The hint shown while the owner types arguments.
    pub fn argument_hint(&self) -> Option<&str> {
        self.details().argument_hint.as_deref()
    }

    /// The names of its positional arguments, if it declares `arguments`.
    pub fn arguments(&self) -> Option<&[String]> {
        self.details().arguments.as_deref()
    }

    /// Its `allowed-tools`. This is data for the host and grants nothing.
    pub fn allowed_tools(&self) -> &[ToolRule] {
        self.details().allowed_tools.rules()
    }

    /// Its `allowed-tools`, with absent, empty and unreadable told apart.
    pub fn allowed_tool_list(&self) -> &ToolList {
        &self.details().allowed_tools
    }

    /// Its `disallowed-tools`. If the key is written twice, this has the rules of both.
    pub fn disallowed_tool_list(&self) -> &ToolList {
        &self.details().disallowed_tools
    }

    /// Its `license`, if that is text.
    pub fn license(&self) -> Option<&str> {
        self.field("license")?.as_str()
    }

    /// Its `compatibility`, if that is text: what it needs of its environment.
    pub fn compatibility(&self) -> Option<&str> {
        self.field("compatibility")?.as_str()
    }

    /// Its `metadata`, which is usually a map. Scalars keep their text.
    pub fn metadata(&self) -> Option<&Value> {
        self.field("metadata")
    }

    /// The `model` that it asks for, or the first of a list. This is data for the host.
    pub fn model(&self) -> Option<&str> {
        match self.field("model")? {
            Value::List(models) => models.first()?.as_str(),
            model => model.as_str(),
        }
    }

    /// The `agent` that it asks to be run by. This is data for the host.
    pub fn agent(&self) -> Option<&str> {
        self.field("agent")?.as_str()
    }

    /// Whether it asks to run in a subagent, by `context: fork` or OpenCode's `subtask`.
    pub fn forks(&self) -> bool {
        // A skill in a folder has no harness, and is written as Claude Code's commands are.
        let row = Row::of(self.harness().unwrap_or(Harness::Claude));
        let Some(commands) = row.commands else { return false };
        commands.fork_keys.iter().any(|key| match *key {
            ForkKey::Flag(key) => self.field(key).and_then(Value::as_bool) == Some(true),
            ForkKey::Word(key, word) => self.field(key).and_then(Value::as_str) == Some(word),
        })
    }

    /// The patterns of its `paths`, which is a list or text with commas. A command has none.
    pub fn paths(&self) -> Vec<&str> {
        let items = match self.field("paths").filter(|_| self.form() == Form::Folder) {
            Some(Value::List(items)) => items.as_slice(),
            one => one.map(std::slice::from_ref).unwrap_or_default(),
        };
        let patterns = items.iter().filter_map(Value::as_str).flat_map(split_outside_braces);
        patterns.map(str::trim).filter(|pattern| !pattern.is_empty()).collect()
    }

    /// Its `hooks`. This is data for the host, and nothing registers them.
    pub fn hooks(&self) -> Option<&Value> {
        self.field("hooks")
    }

    /// The field of [`extra`](Self::extra) that is spelled as `name`, or else differs only in case.
    fn field(&self, name: &str) -> Option<&Value> {
        let fields = self.details().extra.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
        let (_, value) = fields.min_by_key(|(key, _)| key != name)?;
        (*value != Value::Null).then_some(value)
    }

    /// Its whole header, as written or as recovered. One that was made in memory has an empty one.
    pub fn header(&self) -> &Header {
        &self.0.header
    }

    /// Codex's `agents/openai.yaml` in its folder, if there is one and it is valid YAML.
    pub fn sidecar(&self) -> Option<&Header> {
        self.details().sidecar.as_ref()
    }

    /// Every other header field, `metadata` included, in the order written.
    pub fn extra(&self) -> &[(String, Value)] {
        &self.details().extra
    }

    /// Its instructions, where they are in memory. A scan does not read them.
    pub fn body(&self) -> Option<&str> {
        self.details().body.as_deref()
    }
}

/// Splits at each comma or line end, but leaves `*.{ts,tsx}` whole.
fn split_outside_braces(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |c| {
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        matches!(c, ',' | '\n') && depth == 0
    })
}
