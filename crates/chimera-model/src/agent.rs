use std::num::NonZeroU32;
use std::sync::Arc;

use crate::keyword::keywords;
use crate::{
    Diagnostic, Fingerprint, Header, Invocation, Kind, MemoryDir, MemoryScope, Name, Origin, Skill,
    ToolRule, Value,
};

keywords! {
    /// How hard a model should think.
    pub enum Effort {
        /// `low`. Codex's `minimal` and `none` are read as this, the least that there is.
        Low = "low" | "minimal" | "none",
        /// `medium`
        Medium = "medium",
        /// `high`
        High = "high",
        /// `xhigh`
        ExtraHigh = "xhigh",
        /// `max`
        Max = "max",
    }
}

keywords! {
    /// The colour that marks an agent in a host's interface.
    #[expect(missing_docs, reason = "the names say it all")]
    pub enum Color {
        Red = "red",
        Blue = "blue",
        Green = "green",
        Yellow = "yellow",
        Purple = "purple",
        Orange = "orange",
        Pink = "pink",
        Cyan = "cyan",
    }
}

keywords! {
    /// Where an agent asks to run, apart from the owner's checkout.
    pub enum Isolation {
        /// In a git worktree of its own.
        Worktree = "worktree",
    }
}

/// What an agent says about its tools. Saying nothing differs from listing none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolAccess {
    /// It declares no list.
    Inherit,
    /// It declares one list or more, and a tool must be on each.
    Listed(Vec<Vec<ToolRule>>),
}

/// A subagent as its file defines it. What it really gets is for a policy to decide.
///
/// The methods that set its tools can only narrow them. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Agent(Arc<Inner>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Inner {
    name: Name,
    description: String,
    body: Arc<str>,
    origin: Origin,
    fingerprint: Option<Fingerprint>,
    tools: ToolAccess,
    denied: Vec<ToolRule>,
    /// All of a harness's agents share these.
    exceptions: Arc<[ToolRule]>,
    plan_mode: bool,
    invocation: Invocation,
    model: Option<String>,
    effort: Option<Effort>,
    max_turns: Option<NonZeroU32>,
    color: Option<Color>,
    isolation: Option<Isolation>,
    background: bool,
    skills: Vec<Name>,
    preloads: Vec<Skill>,
    memory: Option<MemoryScope>,
    memory_dir: Option<MemoryDir>,
    notes: Vec<Diagnostic>,
    extra: Vec<(String, Value)>,
    header: Header,
}

impl Agent {
    /// An agent that declares no tools. In a plugin, its name becomes `plugin:name`.
    pub fn new(name: &str, description: impl Into<String>, body: &str, origin: Origin) -> Agent {
        Agent(Arc::new(Inner {
            name: origin.qualify(name),
            description: description.into(),
            body: body.into(),
            origin,
            fingerprint: None,
            tools: ToolAccess::Inherit,
            denied: Vec::new(),
            exceptions: Arc::default(),
            plan_mode: false,
            invocation: Invocation::Anyone,
            model: None,
            effort: None,
            max_turns: None,
            color: None,
            isolation: None,
            background: false,
            skills: Vec::new(),
            preloads: Vec::new(),
            memory: None,
            memory_dir: None,
            notes: Vec::new(),
            extra: Vec::new(),
            header: Header::default(),
        }))
    }

    fn edit(mut self, change: impl FnOnce(&mut Inner)) -> Agent {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// The same agent under another name and origin, as a further way to its file gives it.
    #[must_use]
    pub fn relocated(self, name: Name, origin: Origin) -> Agent {
        self.edit(|agent| (agent.name, agent.origin) = (name, origin))
    }

    /// Limits it to the tools on `list`. A second list means the intersection.
    #[must_use]
    pub fn with_tools(self, list: Vec<ToolRule>) -> Agent {
        self.edit(|agent| match &mut agent.tools {
            ToolAccess::Inherit => agent.tools = ToolAccess::Listed(vec![list]),
            ToolAccess::Listed(lists) => lists.push(list),
        })
    }

    /// Adds to the tools that it may not have.
    #[must_use]
    pub fn with_denied(self, rules: impl IntoIterator<Item = ToolRule>) -> Agent {
        self.edit(|agent| agent.denied.extend(rules))
    }

    /// Adds rules for calls that the agent may not make, such as `Read(./.env)`.
    ///
    /// A denial with a scope removes its whole tool. An exception denies only the calls in its scope,
    /// if the host authorizes each call.
    #[must_use]
    pub fn with_exceptions(self, rules: impl Into<Arc<[ToolRule]>>) -> Agent {
        let rules = rules.into();
        self.edit(|agent| match (agent.exceptions.is_empty(), rules.is_empty()) {
            (true, _) => agent.exceptions = rules,
            (false, false) => agent.exceptions = [&agent.exceptions[..], &rules].concat().into(),
            (false, true) => {}
        })
    }

    /// Limits it to read-only tools.
    #[must_use]
    pub fn with_plan_mode(self) -> Agent {
        self.edit(|agent| agent.plan_mode = true)
    }

    /// Sets who may start it.
    #[must_use]
    pub fn with_invocation(self, invocation: Invocation) -> Agent {
        self.edit(|agent| agent.invocation = invocation)
    }

    /// Sets the alias, role or model id that it asks for.
    #[must_use]
    pub fn with_model(self, model: impl Into<String>) -> Agent {
        self.edit(|agent| agent.model = Some(model.into()))
    }

    /// Sets the effort that it asks for.
    #[must_use]
    pub fn with_effort(self, effort: Effort) -> Agent {
        self.edit(|agent| agent.effort = Some(effort))
    }

    /// Sets the most turns that it may take.
    #[must_use]
    pub fn with_max_turns(self, turns: NonZeroU32) -> Agent {
        self.edit(|agent| agent.max_turns = Some(turns))
    }

    /// Sets its colour.
    #[must_use]
    pub fn with_color(self, color: Color) -> Agent {
        self.edit(|agent| agent.color = Some(color))
    }

    /// Sets where it asks to run.
    #[must_use]
    pub fn with_isolation(self, isolation: Isolation) -> Agent {
        self.edit(|agent| agent.isolation = Some(isolation))
    }

    /// Makes it ask to run in the background.
    #[must_use]
    pub fn with_background(self) -> Agent {
        self.edit(|agent| agent.background = true)
    }

    /// Names the skills that it asks to have preloaded.
    #[must_use]
    pub fn with_skills(self, names: Vec<Name>) -> Agent {
        self.edit(|agent| agent.skills = names)
    }

    /// Sets the skills that those names were found to mean. A scan does this.
    #[must_use]
    pub fn with_preloads(self, skills: Vec<Skill>) -> Agent {
        self.edit(|agent| agent.preloads = skills)
    }

    /// Makes each name in its `Agent(…)` and `Skill(…)` rules mean the one that `own` gives, if any.
    ///
    /// A scan does this, so that a bare name in a plugin means the plugin's own.
    #[must_use]
    pub fn with_own_names(self, own: impl Fn(Kind, &Name) -> Option<Name>) -> Agent {
        self.edit(|agent| {
            if let ToolAccess::Listed(lists) = &mut agent.tools {
                for rule in lists.iter_mut().flatten() {
                    rule.qualify_names(&own);
                }
            }
        })
    }

    /// Sets the memory that it asks for.
    #[must_use]
    pub fn with_memory(self, scope: MemoryScope) -> Agent {
        self.edit(|agent| agent.memory = Some(scope))
    }

    /// Gives it a memory directory. A scan does this, if the agent may have one.
    #[must_use]
    pub fn with_memory_dir(self, dir: MemoryDir) -> Agent {
        self.edit(|agent| agent.memory_dir = Some(dir))
    }

    /// Records something that it asked for and does not get.
    #[must_use]
    pub fn with_note(self, note: Diagnostic) -> Agent {
        self.edit(|agent| agent.notes.push(note))
    }

    /// Sets the header fields that are kept for the host.
    #[must_use]
    pub fn with_extra(self, fields: Vec<(String, Value)>) -> Agent {
        self.edit(|agent| agent.extra = fields)
    }

    /// Sets the whole header. This changes nothing else.
    #[must_use]
    pub fn with_header(self, header: Header) -> Agent {
        self.edit(|agent| agent.header = header)
    }

    /// Holds it to these files, so that it cannot be used once they differ.
    #[must_use]
    pub fn with_fingerprint(self, fingerprint: Fingerprint) -> Agent {
        self.edit(|agent| agent.fingerprint = Some(fingerprint))
    }

    /// The files that it is held to. A scan with review required sets them for a third party's.
    pub(crate) fn fingerprint(&self) -> Option<&Fingerprint> {
        self.0.fingerprint.as_ref()
    }

    /// Its name.
    pub fn name(&self) -> &Name {
        &self.0.name
    }

    /// Its description, whole and as parsed. Not yet safe for a prompt or a terminal.
    pub fn description(&self) -> &str {
        &self.0.description
    }

    /// Its instructions as written. Not yet fenced.
    pub fn body(&self) -> &str {
        &self.0.body
    }

    /// Where it came from.
    pub fn origin(&self) -> &Origin {
        &self.0.origin
    }

    /// The tools that it lists.
    pub fn tools(&self) -> &ToolAccess {
        &self.0.tools
    }

    /// The tools that it denies itself.
    pub fn denied(&self) -> &[ToolRule] {
        &self.0.denied
    }

    /// The calls that it may not make, whatever its tools.
    pub fn exceptions(&self) -> &[ToolRule] {
        &self.0.exceptions
    }

    /// Whether it limits itself to read-only tools.
    pub fn plan_mode(&self) -> bool {
        self.0.plan_mode
    }

    /// Who may start it.
    pub fn invocation(&self) -> Invocation {
        self.0.invocation
    }

    /// The model that it asks for, as written. Its grant has the one to use.
    pub fn model(&self) -> Option<&str> {
        self.0.model.as_deref()
    }

    /// The effort that it asks for. Its grant has the one to use.
    pub fn effort(&self) -> Option<Effort> {
        self.0.effort
    }

    /// The most turns that it may take.
    pub fn max_turns(&self) -> Option<NonZeroU32> {
        self.0.max_turns
    }

    /// Its colour.
    pub fn color(&self) -> Option<Color> {
        self.0.color
    }

    /// Where it asks to run.
    pub fn isolation(&self) -> Option<Isolation> {
        self.0.isolation
    }

    /// Whether it asks to run in the background.
    pub fn background(&self) -> bool {
        self.0.background
    }

    /// The names of the skills that it asks to have preloaded.
    pub fn skills(&self) -> &[Name] {
        &self.0.skills
    }

    /// The skills that will be preloaded.
    pub fn preloads(&self) -> &[Skill] {
        &self.0.preloads
    }

    /// The memory that it asks for.
    pub fn memory(&self) -> Option<MemoryScope> {
        self.0.memory
    }

    /// The memory directory that it was given.
    pub fn memory_dir(&self) -> Option<&MemoryDir> {
        self.0.memory_dir.as_ref()
    }

    /// What it asked for and does not get, in any session.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.0.notes
    }

    /// Its whole header, as written or as recovered. One that was made in memory has an empty one.
    pub fn header(&self) -> &Header {
        &self.0.header
    }

    /// Every other header field, in the order written. Hooks and MCP servers are never here.
    pub fn extra(&self) -> &[(String, Value)] {
        &self.0.extra
    }
}
