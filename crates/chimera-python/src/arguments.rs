//! The kinds of argument that several functions take.

use std::fmt::Display;
use std::str::FromStr;

use chimera_interop::model::text::one_line;
use chimera_interop::{Environment, Utf8PathBuf};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyString};

use crate::error::invalid;

/// A string that a file or a model may have chosen, and that may thus hold a lone surrogate.
#[derive(Default)]
pub(crate) struct Text(pub(crate) String);

impl FromPyObject<'_, '_> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Text> {
        match object.cast::<PyString>()?.to_str() {
            Ok(text) => Ok(Text(text.to_owned())),
            Err(_) => Err(invalid(
                object.py(),
                "a text or a path is not valid Unicode; retype or rename it",
            )),
        }
    }
}

/// A string or an `os.PathLike`.
pub(crate) struct Path(pub(crate) Utf8PathBuf);

impl Path {
    pub(crate) fn current() -> Path {
        Path(".".into())
    }

    /// Expands `~`, and ties it to the working directory of this moment, which the host may change.
    pub(crate) fn absolute(
        &self,
        py: Python<'_>,
        environment: &Environment,
    ) -> PyResult<Utf8PathBuf> {
        let problem = |why: &dyn Display| invalid(py, format!("`{}`: {why}", self.0));
        let path =
            environment.expand(self.0.as_str()).ok_or_else(|| problem(&"no home is known"))?;
        let path = std::path::absolute(std::path::Path::new(".").join(path));
        path.map_err(|error| problem(&error))?.try_into().map_err(|error| problem(&error))
    }
}

impl FromPyObject<'_, '_> for Path {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Path> {
        Ok(Path(fsdecode(&object)?.extract::<Text>()?.0.into()))
    }
}

/// The text of a string or of an `os.PathLike`.
pub(crate) fn fsdecode<'py>(path: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyString>> {
    static FSDECODE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(FSDECODE.import(path.py(), "os", "fsdecode")?.call1((path,))?.cast_into()?)
}

/// Any iterable but a string, whose items would be its characters.
pub(crate) struct Many<T>(pub(crate) Vec<T>);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Many<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Many<T>> {
        if object.is_instance_of::<PyString>() || object.is_instance_of::<PyBytes>() {
            return Err(PyTypeError::new_err("expected several items; put a single one in a list"));
        }
        let items = object.try_iter()?.map(|item| item?.extract::<T>().map_err(Into::into));
        items.collect::<PyResult<_>>().map(Many)
    }
}

/// Reads `word`, which was passed as `argument`.
pub(crate) fn keyword<T: FromStr<Err: Display>>(
    py: Python<'_>,
    argument: &str,
    word: &str,
) -> PyResult<T> {
    word.parse()
        .map_err(|error| invalid(py, format!("`{}` is no {argument}: {error}", one_line(word))))
}
