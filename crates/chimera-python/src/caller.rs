//! What the main agent and a subagent can both do.

use std::path::Path as StdPath;

use chimera_interop::model::limits::FILE_BYTES;
use chimera_interop::{self as interop, Call, Format, Listing, Reason, Taint, TaintKind};
use pyo3::prelude::*;

use crate::arguments::{Many, Path, Text, fsdecode};
use crate::catalog::Catalog;
use crate::decision::Decision;
use crate::definition::{Agent, Skill};
use crate::diagnostic::Diagnostic;
use crate::error::{InteropError, detached, invalid};

/// An agent that calls tools: the main one of a `Session`, or the subagent of a `Run`.
///
/// Each method acts for the model, so it refuses what is manual-only or outside the agent's tools.
#[pyclass(module = "chimera_interop", frozen, subclass, weakref)]
pub(crate) struct Caller {
    pub(crate) catalog: Py<Catalog>,
    pub(crate) session: interop::Session,
    /// The main agent has none.
    run: Option<interop::Run>,
}

impl Caller {
    pub(crate) fn main(catalog: Py<Catalog>, session: interop::Session) -> Caller {
        Caller { catalog, session, run: None }
    }

    pub(crate) fn found(&self) -> &interop::Catalog {
        &self.catalog.get().found
    }

    /// The object for `run`, which this one has started.
    pub(crate) fn started(&self, py: Python<'_>, run: interop::Run) -> PyResult<Py<Run>> {
        let (catalog, session) = (self.catalog.clone_ref(py), self.session.clone());
        let caller = Caller { catalog, session, run: Some(run.clone()) };
        Py::new(py, PyClassInitializer::from(caller).add_subclass(Run(run)))
    }
}

#[pymethods]
impl Caller {
    /// The folder that relative paths and scopes start from, with its links resolved.
    #[getter]
    fn project(&self) -> &StdPath {
        &self.catalog.get().project
    }

    /// The tools to show to its model now. Some may be held only within a scope, or only for its memory.
    #[getter]
    fn tool_names(&self) -> Vec<String> {
        let grant = self.run.as_ref().map_or_else(|| self.session.main_grant(), |run| run.grant());
        let mut names: Vec<String> = Vec::new();
        for tool in grant.tools().chain(grant.memory_tools()) {
            if !names.iter().any(|name| name == tool.name()) {
                names.push(tool.name().to_owned());
            }
        }
        names
    }

    /// Decides one call of `tool`. Pass every path, command, URL, agent and skill that it uses.
    ///
    /// `tool` is the name of one that the session offers, or a name that such a tool stands for.
    #[pyo3(signature = (tool, paths = None, commands = None, urls = None, *, agents = None, skills = None))]
    #[pyo3(
        text_signature = "($self, tool, paths=(), commands=(), urls=(), *, agents=(), skills=())"
    )]
    fn authorize(
        &self,
        tool: &Bound<'_, PyAny>,
        paths: Option<&Bound<'_, PyAny>>,
        commands: Option<&Bound<'_, PyAny>>,
        urls: Option<&Bound<'_, PyAny>>,
        agents: Option<&Bound<'_, PyAny>>,
        skills: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Decision> {
        let py = tool.py();
        let read_call = || -> PyResult<Call> {
            let mut call = Call::new(tool.extract::<Text>()?.0);
            for Path(path) in items(paths)? {
                call = call.with_path(path);
            }
            for Text(command) in items(commands)? {
                call = call.with_command(command);
            }
            for Text(url) in items(urls)? {
                call = call.with_url(url);
            }
            for Text(agent) in items(agents)? {
                call = call.with_agent(agent);
            }
            for Text(skill) in items(skills)? {
                call = call.with_skill(skill);
            }
            Ok(call)
        };
        let call = match read_call() {
            // A host's loop expects a decision, whatever text its model has sent.
            Err(error) if error.is_instance_of::<InteropError>(py) => {
                let why = Reason::new(&error.value(py).to_string());
                return Ok(Decision(interop::Decision::Deny(why)));
            }
            call => call?,
        };
        detached(py, || {
            Ok(Decision(match &self.run {
                Some(run) => run.authorize_in(self.found(), &call),
                None => self.session.authorize_in(self.found(), &call),
            }))
        })
    }

    /// The section of a prompt that lists the skills that it may use, of `skills` or else of all.
    ///
    /// `budget` is the most characters that the section may have.
    #[pyo3(signature = (skills = None, *, format = "markdown", budget = None))]
    fn skills_prompt(
        &self,
        py: Python<'_>,
        skills: Option<Many<Skill>>,
        format: &str,
        budget: Option<usize>,
    ) -> PyResult<String> {
        let listing = listing(py, format, budget)?;
        detached(py, || {
            let mut skills: Vec<&interop::Skill> = match &skills {
                Some(chosen) => chosen.0.iter().map(|skill| &skill.0).collect(),
                None => self.found().skills().iter().collect(),
            };
            if let Some(run) = &self.run {
                skills.retain(|skill| run.require_skill(skill).is_ok());
            }
            Ok(self.session.skills_section(skills, listing).to_string())
        })
    }

    /// The section of a prompt that lists the agents that it may start, of `agents` or else of all.
    ///
    /// `budget` is the most characters that the section may have.
    #[pyo3(signature = (agents = None, *, format = "markdown", budget = None))]
    fn agents_prompt(
        &self,
        py: Python<'_>,
        agents: Option<Many<Agent>>,
        format: &str,
        budget: Option<usize>,
    ) -> PyResult<String> {
        let listing = listing(py, format, budget)?;
        detached(py, || {
            let mut agents: Vec<&interop::Agent> = match &agents {
                Some(chosen) => chosen.0.iter().map(|agent| &agent.0).collect(),
                None => self.found().agents().iter().collect(),
            };
            if let Some(run) = &self.run {
                agents.retain(|agent| run.require_agent(agent).is_ok());
            }
            Ok(self.session.agents_section(agents, listing).to_string())
        })
    }

    /// The instructions of the skill `name`, with `arguments` put in. No command in them is run.
    #[pyo3(signature = (name, arguments = Text::default()))]
    #[pyo3(text_signature = "($self, name, arguments='')")]
    fn activate(&self, py: Python<'_>, name: Text, arguments: Text) -> PyResult<String> {
        detached(py, || {
            let skill = self.session.find_skill(self.found(), &name.0)?;
            let activation = match &self.run {
                Some(run) => run.activate(skill, arguments.0)?,
                None => self.session.activate(skill, arguments.0)?,
            };
            Ok(activation.to_string())
        })
    }

    /// The content of a file of the skill `name`. `path` is absolute, or starts from the skill's folder.
    fn read_resource(&self, py: Python<'_>, name: Text, path: Path) -> PyResult<Vec<u8>> {
        detached(py, || {
            let (catalog, path) = (self.found(), path.0);
            let skill = self.session.find_skill(catalog, &name.0)?;
            Ok(match &self.run {
                Some(run) => run.read_resource_for_model(catalog, skill, path, FILE_BYTES)?,
                None => self.session.read_resource_for_model(catalog, skill, path, FILE_BYTES)?,
            })
        })
    }

    /// Starts the agent `name`, which gets no more than this one has.
    ///
    /// This asks no one. Authorize the call first, and ask the owner if the decision says so.
    fn start(&self, py: Python<'_>, name: Text) -> PyResult<Py<Run>> {
        let run = detached(py, || {
            let agent = self.session.find_agent(self.found(), &name.0)?;
            Ok(match &self.run {
                Some(run) => run.start(agent)?,
                None => self.session.start(agent)?,
            })
        })?;
        self.started(py, run)
    }

    /// Records that the model has seen untrusted text from `source`, which is a URL, a path or a label.
    ///
    /// From then on, a call in the session that is not read-only needs approval.
    fn taint(&self, source: &Bound<'_, PyAny>) -> PyResult<()> {
        self.session.taint().record(taint_from(source)?);
        Ok(())
    }

    /// Like `taint`, for a repository's text, which counts only if the owner does not trust the workspace.
    fn taint_from_repository(&self, source: &Bound<'_, PyAny>) -> PyResult<()> {
        self.session.taint().record_repository_text(taint_from(source)?);
        Ok(())
    }
}

/// The source is only a label, so one that is not valid Unicode must still be recorded.
fn taint_from(source: &Bound<'_, PyAny>) -> PyResult<Taint> {
    Ok(Taint::new(TaintKind::Host, fsdecode(source)?.to_string_lossy()))
}

fn items<'py, T: FromPyObjectOwned<'py>>(many: Option<&Bound<'py, PyAny>>) -> PyResult<Vec<T>> {
    many.map_or(Ok(Vec::new()), |many| Ok(many.extract::<Many<T>>()?.0))
}

fn listing(py: Python<'_>, format: &str, budget: Option<usize>) -> PyResult<Listing> {
    let listing = Listing::new().with_format(match format {
        "markdown" => Format::Markdown,
        "xml" => Format::Xml,
        _ => return Err(invalid(py, "the format is `markdown` or `xml`")),
    });
    Ok(budget.map_or(listing, |chars| listing.with_budget(chars)))
}

/// A subagent that has started. Its tools follow its session's.
#[pyclass(module = "chimera_interop", frozen, extends = Caller)]
pub(crate) struct Run(interop::Run);

#[pymethods]
impl Run {
    /// Its definition.
    #[getter]
    fn agent(&self, py: Python<'_>) -> PyResult<Py<Agent>> {
        Agent::object(py, self.0.agent())
    }

    /// Its system prompt, with its memory and its preloaded skills as of its start.
    #[getter]
    fn system_prompt(&self) -> &str {
        self.0.system_prompt()
    }

    /// The id of the model that the owner has set for its role. `None` means the conversation's model.
    #[getter]
    fn model(&self) -> Option<String> {
        self.0.grant().model().id().map(str::to_owned)
    }

    /// The folder that it may keep notes in, with the host's own file tools.
    #[getter]
    fn memory_dir(&self) -> Option<std::path::PathBuf> {
        self.0.grant().memory_dir().map(|dir| dir.path().into())
    }

    /// What it asked for and did not get, and flags for the owner.
    #[getter]
    fn notes(&self) -> Vec<Diagnostic> {
        self.0.notes().into_iter().map(Diagnostic).collect()
    }

    fn __repr__(&self) -> String {
        format!("<Run {:?}>", self.0.agent().name().as_str())
    }
}
