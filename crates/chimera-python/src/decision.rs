//! The answer to a call, which cannot be mistaken for a yes.

use chimera_interop as interop;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

/// The answer to `Caller.authorize`. Read its `kind`: a test for truth raises `TypeError`, and so does
/// a comparison with a string.
#[pyclass(module = "chimera_interop", frozen)]
pub(crate) struct Decision(pub(crate) interop::Decision);

fn misread() -> PyErr {
    PyTypeError::new_err(r#"compare the decision's `kind` with "allow", "ask" or "deny""#)
}

#[pymethods]
impl Decision {
    /// Whether to run the call, to ask the owner first, or to refuse it.
    #[getter]
    fn kind(&self) -> &str {
        self.0.as_str()
    }

    /// Why, in one line that is safe to show to the owner or to the model.
    #[getter]
    fn reason(&self) -> &str {
        self.0.reason()
    }

    fn __bool__(&self) -> PyResult<bool> {
        Err(misread())
    }

    // Otherwise `decision != "deny"` would be true for a denial.
    fn __eq__(&self, other: &Bound<'_, PyAny>) -> PyResult<bool> {
        if other.is_instance_of::<PyString>() {
            return Err(misread());
        }
        Ok(other.cast::<Decision>().is_ok_and(|other| self.0 == other.get().0))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Decision {}>", self.0)
    }
}
