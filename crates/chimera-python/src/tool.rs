//! The host's tools, by name or described.

use chimera_interop::{self as interop, Vocabulary};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arguments::Many;
use crate::error::raised;

/// A tool of the host's own, such as `Tool("sh", "run", "Bash")`.
///
/// `kind` says what it can do. `stands_for` has the names that files use for it, which are Claude
/// Code's or `mcp__server__tool`. With several, an agent gets it only if it is granted them all.
#[pyclass(module = "chimera_interop", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Tool(interop::Tool);

#[pymethods]
impl Tool {
    #[new]
    #[pyo3(signature = (name, kind, stands_for = None))]
    fn new(
        py: Python<'_>,
        name: &str,
        kind: &str,
        stands_for: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Tool> {
        let names: Vec<String> = match stands_for {
            None => Vec::new(),
            Some(name) if name.is_instance_of::<PyString>() => vec![name.extract()?],
            Some(names) => names.extract::<Many<String>>()?.0,
        };
        interop::Tool::described(name, kind, names).map(Tool).map_err(|why| raised(py, why))
    }

    /// The host's name for it.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// What it can do.
    #[getter]
    fn kind(&self) -> &str {
        self.0.kind().as_str()
    }

    /// The names that files use for it.
    #[getter]
    fn stands_for(&self) -> &[String] {
        self.0.canonical_names()
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }

    fn __repr__(&self) -> String {
        format!("Tool({:?}, {:?}, {:?})", self.name(), self.kind(), self.stands_for())
    }
}

/// The tools that are named, and then those that are described.
pub(crate) fn offered(
    items: Many<Bound<'_, PyAny>>,
    vocabulary: Vocabulary,
) -> PyResult<Vec<interop::Tool>> {
    let (mut names, mut described) = (Vec::<String>::new(), Vec::new());
    for item in items.0 {
        match item.cast::<Tool>() {
            Ok(tool) => described.push(tool.get().0.clone()),
            Err(_) => names.push(item.extract()?),
        }
    }
    Ok([vocabulary.tools(names), described].concat())
}
