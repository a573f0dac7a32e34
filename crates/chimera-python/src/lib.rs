//! The native part of the Python package `chimera-interop`. It binds the facade, and has no rule of its own.
//!
//! The doc comments of what Python sees are its docstrings.
#![cfg(feature = "module")]

#[cfg(panic = "abort")]
compile_error!(
    "a panic would end the host's process; build without --release or with --profile wheel"
);

mod arguments;
mod caller;
mod catalog;
mod decision;
mod definition;
mod diagnostic;
mod error;
mod parse;
mod scan;
mod session;
mod skills;
mod tool;

/// Import these names from `chimera_interop`.
#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        caller::{Caller, Run},
        catalog::{Candidate, Catalog},
        decision::Decision,
        definition::{Agent, Definition, Skill},
        diagnostic::Diagnostic,
        error::InteropError,
        parse::{parse_agent, parse_skill},
        scan::scan,
        session::{Session, memory_pathspecs},
        skills::{
            default_foreign_skill_dirs, discover_all_skills, discover_foreign_skills,
            format_skills_for_prompt, resolve_foreign_config,
        },
        tool::Tool,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's convention names it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line as this process, which must end afterwards.
    #[pyfunction]
    fn _run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| chimera_interop_cli::main(arguments))
    }
}
