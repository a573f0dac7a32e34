//! The kinds of argument that several functions take.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use chimera_interop::Utf8PathBuf;
use chimera_interop::model::text::one_line;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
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
            Err(_) => Err(invalid(object.py(), "the text has a lone surrogate; remove it")),
        }
    }
}

/// A string or an `os.PathLike`.
pub(crate) struct Path(pub(crate) Utf8PathBuf);

impl Path {
    pub(crate) fn current() -> Path {
        Path(".".into())
    }

    /// Ties it to the working directory of this moment, which the host may change later.
    pub(crate) fn absolute(self, py: Python<'_>) -> PyResult<Utf8PathBuf> {
        let problem = |why: &dyn Display| invalid(py, format!("`{}`: {why}", self.0));
        let path = std::path::absolute(&self.0).map_err(|error| problem(&error))?;
        path.try_into().map_err(|error| problem(&error))
    }
}

impl FromPyObject<'_, '_> for Path {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Path> {
        if object.is_instance_of::<PyString>() {
            return Ok(Path(object.extract::<Text>()?.0.into()));
        }
        Utf8PathBuf::from_path_buf(object.extract::<PathBuf>()?).map(Path).map_err(|path| {
            invalid(object.py(), format!("the path {} is not UTF-8; rename it", path.display()))
        })
    }
}

/// Any iterable but a string, whose items would be its characters.
pub(crate) struct Many<T>(pub(crate) Vec<T>);

impl<T> Default for Many<T> {
    fn default() -> Many<T> {
        Many(Vec::new())
    }
}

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
