//! The one exception, and the one way into the library's work.

use std::panic::{AssertUnwindSafe, catch_unwind};

use chimera_interop::Cause;
use chimera_interop::view::Refusal;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(
    chimera_interop,
    InteropError,
    PyException,
    "Why something was not done. Its text is fit for a model, and `cause` is a word to match on."
);

/// The exception for `refusal`, with the `cause` that the command line's JSON would have.
pub(crate) fn raised(py: Python<'_>, refusal: Refusal) -> PyErr {
    let error = InteropError::new_err(refusal.message);
    let cause = pythonize::pythonize(py, &refusal.cause).map_err(PyErr::from);
    cause.and_then(|cause| error.value(py).setattr("cause", cause)).err().unwrap_or(error)
}

/// The exception for a value that an argument cannot take.
pub(crate) fn invalid(py: Python<'_>, problem: impl ToString) -> PyErr {
    raised(py, Refusal::new(Cause::InvalidValue, problem))
}

/// Does `work` while other Python threads run. All that reads a file or its text goes through here.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Refusal> + Send,
) -> PyResult<T> {
    // PyO3 would raise a `BaseException`, which passes a host's `except Exception` and ends it.
    let result = py.detach(|| catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|_| {
        Err(Refusal::new(Cause::File, "the library met a fault of its own; please report it"))
    });
    result.map_err(|refusal| raised(py, refusal))
}
