//! Skills and agents, as a scan or a parser gives them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use chimera_interop::discovery::read_skill;
use chimera_interop::{self as interop, Handle, Host, Origin, Source};
use pyo3::prelude::*;

use crate::arguments::Text;
use crate::error::{detached, invalid};

/// What a `Skill` and an `Agent` have in common. Its text is as the file has it, and is not yet safe
/// for a prompt or a terminal.
#[pyclass(module = "chimera_interop", frozen, subclass, eq, from_py_object)]
#[derive(Clone, PartialEq)]
pub(crate) struct Definition(pub(crate) Held);

#[derive(Clone, PartialEq)]
pub(crate) enum Held {
    Skill(interop::Skill),
    Agent(interop::Agent),
}

impl Definition {
    fn get(&self) -> interop::Definition<'_> {
        match &self.0 {
            Held::Skill(skill) => skill.into(),
            Held::Agent(agent) => agent.into(),
        }
    }
}

#[pymethods]
impl Definition {
    /// Its name. That of a plugin's is `plugin:name`.
    #[getter]
    fn name(&self) -> &str {
        self.get().name().as_str()
    }

    /// Its description, whole.
    #[getter]
    fn description(&self) -> &str {
        self.get().description()
    }

    /// The host's name for one of its own, or else the folder as it was configured, or `plugin:NAME`.
    #[getter]
    fn source(&self) -> &str {
        self.get().origin().source().as_str()
    }

    /// Whose it is.
    #[getter]
    fn scope(&self) -> &str {
        self.get().origin().scope().as_str()
    }

    /// Its file, unless it is bundled or in memory.
    #[getter]
    fn path(&self) -> Option<&Path> {
        self.get().origin().path().map(AsRef::as_ref)
    }

    /// Whether only the owner may call on it.
    #[getter]
    fn manual_only(&self) -> bool {
        self.get().is_manual_only()
    }

    /// Every key of its header, which nothing has vetted. Never take an agent's tools from here.
    #[getter]
    fn header<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let header = match &self.0 {
            Held::Skill(skill) => skill.header(),
            Held::Agent(agent) => agent.header(),
        };
        pythonize::pythonize(py, header).map_err(|error| invalid(py, error))
    }

    /// The text below its header. A skill's is read from its file each time, which can fail.
    #[getter]
    fn body(&self, py: Python<'_>) -> PyResult<String> {
        detached(py, || match &self.0 {
            Held::Skill(skill) => Ok(read_skill(skill)?.body().unwrap_or_default().to_owned()),
            Held::Agent(agent) => Ok(agent.body().to_owned()),
        })
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.get().name().hash(&mut hasher);
        hasher.finish()
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }

    fn __repr__(this: &Bound<'_, Definition>) -> PyResult<String> {
        let (class, this) = (this.get_type().name()?, this.get());
        Ok(format!("<{class} {:?} from {:?}>", this.name(), this.source()))
    }
}

/// The origin of a definition that has no file, with the label that its host gave.
pub(crate) fn in_memory(source: Option<Text>) -> Origin {
    let (unstated, native) = (Origin::default(), Host::default().source());
    match source {
        None => unstated,
        Some(Text(label)) if label == native.as_str() => Origin::new(unstated.scope(), native),
        Some(Text(label)) => Origin::new(unstated.scope(), Source::foreign(&label)),
    }
}

/// A skill, or a slash command.
///
/// One that is made here is trusted no more than a repository's. With a `source` other than `"chimera"`,
/// a prompt labels it as a third party's.
#[pyclass(module = "chimera_interop", frozen, extends = Definition, from_py_object)]
#[derive(Clone)]
pub(crate) struct Skill(pub(crate) interop::Skill);

impl Skill {
    fn initializer(skill: interop::Skill) -> PyClassInitializer<Skill> {
        PyClassInitializer::from(Definition(Held::Skill(skill.clone()))).add_subclass(Skill(skill))
    }

    pub(crate) fn object(py: Python<'_>, skill: &interop::Skill) -> PyResult<Py<Skill>> {
        Py::new(py, Skill::initializer(skill.clone()))
    }

    pub(crate) fn list(py: Python<'_>, skills: &[interop::Skill]) -> PyResult<Vec<Py<Skill>>> {
        skills.iter().map(|skill| Skill::object(py, skill)).collect()
    }
}

#[pymethods]
impl Skill {
    #[new]
    #[pyo3(signature = (name, description, body = Text::default(), *, source = Text(Host::default().source().to_string())))]
    #[pyo3(text_signature = "(name, description, body='', *, source='chimera')")]
    fn new(
        py: Python<'_>,
        name: Text,
        description: Text,
        body: Text,
        source: Text,
    ) -> PyResult<PyClassInitializer<Skill>> {
        let name = Handle::new(&name.0).map_err(|error| invalid(py, error))?;
        let skill = interop::Skill::new(name, description.0, in_memory(Some(source)));
        Ok(Skill::initializer(skill.with_body(body.0)))
    }
}

/// A subagent. `Caller.start` gives its tools, its model and its system prompt.
#[pyclass(module = "chimera_interop", frozen, extends = Definition, from_py_object)]
#[derive(Clone)]
pub(crate) struct Agent(pub(crate) interop::Agent);

impl Agent {
    pub(crate) fn object(py: Python<'_>, agent: &interop::Agent) -> PyResult<Py<Agent>> {
        let definition = PyClassInitializer::from(Definition(Held::Agent(agent.clone())));
        Py::new(py, definition.add_subclass(Agent(agent.clone())))
    }
}

#[pymethods]
impl Agent {
    /// The most turns that it asks to be given.
    #[getter]
    fn max_turns(&self) -> Option<u32> {
        self.0.max_turns().map(u32::from)
    }
}
