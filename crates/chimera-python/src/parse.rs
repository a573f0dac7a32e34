//! Parsing, for a host whose files are not on this disk.

use chimera_interop::frontmatter::{self, Parsed};
use chimera_interop::view::Refusal;
use chimera_interop::{Cause, Dialect};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arguments::{Path, Text};
use crate::definition::{Agent, Skill, in_memory};
use crate::diagnostic::log;
use crate::error::{detached, invalid, raised};

/// A file's content, as `bytes` or as `str`.
pub(crate) struct Content(Vec<u8>);

impl FromPyObject<'_, '_> for Content {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Content> {
        match object.cast::<PyBytes>() {
            Ok(bytes) => Ok(Content(bytes.as_bytes().to_vec())),
            Err(_) => Ok(Content(object.extract::<Text>()?.0.into_bytes())),
        }
    }
}

/// Parses the content of a `SKILL.md`. `folder_name` names a skill whose header does not.
///
/// The skill is trusted no more than a repository's. `source` is as for `Skill`, but is `"unknown"`
/// unless it is given. Warnings go to the log, and a text that is no skill raises `InteropError`.
#[pyfunction]
#[pyo3(signature = (text, folder_name, *, source = None))]
pub(crate) fn parse_skill(
    py: Python<'_>,
    text: Content,
    folder_name: Text,
    source: Option<Text>,
) -> PyResult<Py<Skill>> {
    let parsed =
        detached(py, || Ok(frontmatter::parse_skill(&text.0, &folder_name.0, in_memory(source))))?;
    Skill::object(py, &accepted(py, &folder_name.0, parsed)?)
}

/// Parses the content of an agent's file, in the format of the harness that `dialect` names.
///
/// Its trust, its `source` and its problems are as for `parse_skill`.
#[pyfunction]
#[pyo3(signature = (text, file_name, dialect = "claude", *, source = None))]
pub(crate) fn parse_agent(
    py: Python<'_>,
    text: Content,
    file_name: Path,
    dialect: &str,
    source: Option<Text>,
) -> PyResult<Py<Agent>> {
    let dialect = Dialect::named(dialect).map_err(|error| invalid(py, error))?;
    let parsed = detached(py, || {
        Ok(frontmatter::parse_agent(&text.0, dialect, &file_name.0, in_memory(source)))
    })?;
    Agent::object(py, &accepted(py, file_name.0.as_str(), parsed)?)
}

/// A text has no path, so its diagnostics are given the `name` that came with it.
fn accepted<T>(py: Python<'_>, name: &str, parsed: Parsed<T>) -> PyResult<T> {
    let named = |problem: chimera_interop::Diagnostic| problem.with_path(Some(name.into()));
    let problems: Vec<_> = parsed.diagnostics().iter().cloned().map(named).collect();
    let definition = parsed
        .into_result()
        .map_err(|why| raised(py, Refusal::new(Cause::Rejected, named(why))))?;
    log(py, &problems)?;
    Ok(definition)
}
