//! Diagnostics, as objects and as records of the log.

use std::path::Path;

use chimera_interop::{self as interop, Severity};
use pyo3::prelude::*;

/// A problem in a file or a setting. `str()` gives one line with its place and its remedy.
#[pyclass(module = "chimera_interop", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Diagnostic(pub(crate) interop::Diagnostic);

#[pymethods]
impl Diagnostic {
    /// A word that stays the same from release to release, such as `yaml-invalid`.
    #[getter]
    fn code(&self) -> &str {
        self.0.code().as_str()
    }

    /// How grave it is.
    #[getter]
    fn severity(&self) -> &str {
        self.0.severity().as_str()
    }

    /// What happened, and what to do.
    #[getter]
    fn message(&self) -> String {
        self.0.message()
    }

    /// The file or folder.
    #[getter]
    fn path(&self) -> Option<&Path> {
        self.0.path().map(AsRef::as_ref)
    }

    /// The line in the file, counted from 1.
    #[getter]
    fn line(&self) -> Option<usize> {
        self.0.location().map(|location| location.line())
    }

    /// The column in characters, counted from 1.
    #[getter]
    fn column(&self) -> Option<usize> {
        self.0.location().map(|location| location.column())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }

    fn __repr__(&self) -> String {
        format!("<Diagnostic {}: {}>", self.0.code(), self.0)
    }
}

/// Logs the diagnostics of a function whose result has no room for them.
pub(crate) fn log(py: Python<'_>, diagnostics: &[interop::Diagnostic]) -> PyResult<()> {
    let logger = py.import("logging")?.call_method1("getLogger", ("chimera_interop",))?;
    for diagnostic in diagnostics {
        let level = match diagnostic.severity() {
            Severity::Error => "error",
            Severity::Warning => "warning",
            _ => "info",
        };
        logger
            .call_method1(level, ("%s [%s]", diagnostic.to_string(), diagnostic.code().as_str()))?;
    }
    Ok(())
}
