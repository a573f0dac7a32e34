//! What one scan found.

use std::path::{Path, PathBuf};

use chimera_interop::view::{CandidateEntry, Overview};
use chimera_interop::{self as interop, Interop};
use pyo3::prelude::*;

use crate::definition::{Agent, Skill};
use crate::diagnostic::Diagnostic;
use crate::error::detached;

/// What one `scan` found. It does not change, and each attribute gives a new list.
#[pyclass(module = "chimera_interop", frozen)]
pub(crate) struct Catalog {
    pub(crate) interop: Interop,
    pub(crate) project: PathBuf,
    pub(crate) found: interop::Catalog,
}

#[pymethods]
impl Catalog {
    /// The loaded skills, with those that are manual-only.
    #[getter]
    fn skills(&self, py: Python<'_>) -> PyResult<Vec<Py<Skill>>> {
        Skill::list(py, self.found.skills())
    }

    /// The loaded agents, with those that are manual-only.
    #[getter]
    fn agents(&self, py: Python<'_>) -> PyResult<Vec<Py<Agent>>> {
        self.found.agents().iter().map(|agent| Agent::object(py, agent)).collect()
    }

    /// Every problem, those of the settings included.
    #[getter]
    fn diagnostics(&self) -> Vec<Diagnostic> {
        self.found.diagnostics().iter().cloned().map(Diagnostic).collect()
    }

    /// Every file that the scan met, highest-ranked first.
    #[getter]
    fn candidates(&self, py: Python<'_>) -> PyResult<Vec<Candidate>> {
        let entry = |candidate| Candidate(CandidateEntry::new(candidate, &self.found));
        detached(py, || Ok(self.found.candidates().iter().map(entry).collect()))
    }

    /// Every folder that was searched, is missing or is switched off, as the command's JSON gives it.
    #[getter]
    fn sources<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize::pythonize(py, &Overview::new(&self.found).sources)?)
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }

    fn __repr__(&self) -> String {
        let (skills, agents) = (self.found.skills().len(), self.found.agents().len());
        let diagnostics = self.found.diagnostics().len();
        format!("<Catalog skills={skills} agents={agents} diagnostics={diagnostics}>")
    }
}

/// A file that a scan met, and what became of it. This is for the owner, and never for a model.
#[pyclass(module = "chimera_interop", frozen)]
pub(crate) struct Candidate(CandidateEntry);

#[pymethods]
impl Candidate {
    /// Whether it is a skill or an agent.
    #[getter]
    fn kind(&self) -> &str {
        self.0.kind.as_str()
    }

    /// The name that it has, or would have had.
    #[getter]
    fn name(&self) -> &str {
        self.0.name.as_str()
    }

    /// Its file, unless it is bundled or in memory.
    #[getter]
    fn path(&self) -> Option<&Path> {
        self.0.path.as_ref().map(AsRef::as_ref)
    }

    /// What became of it, such as `loaded`, `shadowed` or `rejected`.
    #[getter]
    fn outcome(&self) -> &str {
        self.0.outcome.as_str()
    }

    /// The rule or setting that decided, in words.
    #[getter]
    fn reason(&self) -> &str {
        &self.0.reason
    }

    fn __repr__(&self) -> String {
        format!("<Candidate {} {:?}: {}>", self.kind(), self.name(), self.outcome())
    }
}
