//! One-call functions for a host that wants only a list of skills.

use chimera_interop::{self as interop, DiscoverOptions, Environment};
use pyo3::prelude::*;

use crate::arguments::{Many, Path};
use crate::definition::Skill;
use crate::diagnostic::log;
use crate::error::detached;

/// Read `environment` under the interpreter's lock, so that no other thread is setting a variable.
fn options(environment: Environment, foreign_dirs: Option<Many<Path>>) -> DiscoverOptions {
    let options = DiscoverOptions::new().environment(environment);
    match foreign_dirs {
        Some(dirs) => options.foreign_dirs(dirs.0.into_iter().map(|dir| dir.0)),
        None => options,
    }
}

/// Chimera's own skills, and other harnesses' if the owner has switched those on.
///
/// `include_foreign` and `foreign_dirs` each take the place of the owner's setting. Diagnostics go to
/// the log.
#[pyfunction]
#[pyo3(signature = (workdir = Path::current(), *, include_foreign = None, foreign_dirs = None))]
#[pyo3(text_signature = "(workdir='.', *, include_foreign=None, foreign_dirs=None)")]
pub(crate) fn discover_all_skills(
    py: Python<'_>,
    workdir: Path,
    include_foreign: Option<bool>,
    foreign_dirs: Option<Many<Path>>,
) -> PyResult<Vec<Py<Skill>>> {
    let environment = Environment::from_process();
    let project = workdir.absolute(py, &environment)?;
    let mut options = options(environment, foreign_dirs);
    if let Some(include) = include_foreign {
        options = options.include_foreign(include);
    }
    let catalog = detached(py, || Ok(interop::discover_all_skills(project, &options)))?;
    log(py, catalog.diagnostics())?;
    Skill::list(py, catalog.skills())
}

/// Other harnesses' skills alone, from `dirs` or else from the owner's allowlist.
///
/// Calling this is the opt-in. The first folder to have a name wins it. Diagnostics go to the log.
#[pyfunction]
#[pyo3(signature = (dirs = None))]
pub(crate) fn discover_foreign_skills(
    py: Python<'_>,
    dirs: Option<Many<Path>>,
) -> PyResult<Vec<Py<Skill>>> {
    let options = options(Environment::from_process(), dirs);
    let catalog = detached(py, || Ok(interop::discover_foreign_skills(".", &options)))?;
    log(py, catalog.diagnostics())?;
    Skill::list(py, catalog.skills())
}

/// Whether the owner has switched on other harnesses' skills, and the folders that they allow.
#[pyfunction]
pub(crate) fn resolve_foreign_config(py: Python<'_>) -> PyResult<(bool, Vec<String>)> {
    let options = options(Environment::from_process(), None);
    let config = detached(py, || Ok(interop::resolve_foreign_config(&options)))?;
    log(py, config.diagnostics())?;
    Ok((config.enabled(), config.dirs().to_vec()))
}

/// The folders that are allowed unless the owner lists others.
#[pyfunction]
pub(crate) fn default_foreign_skill_dirs() -> &'static [&'static str] {
    interop::default_foreign_skill_dirs()
}

/// The section of a prompt that lists `skills`, with each foreign one labelled by its source.
///
/// This records no taint. A host with a session calls its `skills_prompt`.
#[pyfunction]
pub(crate) fn format_skills_for_prompt(py: Python<'_>, skills: Many<Skill>) -> PyResult<String> {
    detached(py, || Ok(interop::format_skills_for_prompt(skills.0.iter().map(|skill| &skill.0))))
}
