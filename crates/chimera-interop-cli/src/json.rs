//! JSON shapes that several commands share. Keys are only ever added.

use chimera_interop::{Diagnostic, Utf8Path};
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct DiagnosticJson<'a> {
    code: &'static str,
    severity: &'static str,
    message: String,
    path: Option<&'a Utf8Path>,
    line: Option<usize>,
    column: Option<usize>,
}

pub(crate) fn diagnostics<'a>(
    all: impl IntoIterator<Item = &'a Diagnostic>,
) -> Vec<DiagnosticJson<'a>> {
    let one = |diagnostic: &'a Diagnostic| DiagnosticJson {
        code: diagnostic.code().as_str(),
        severity: diagnostic.severity().as_str(),
        message: diagnostic.message(),
        path: diagnostic.path(),
        line: diagnostic.location().map(|at| at.line()),
        column: diagnostic.location().map(|at| at.column()),
    };
    all.into_iter().map(one).collect()
}

/// A command's result, with the diagnostics beside it.
#[derive(Serialize)]
pub(crate) struct Document<'a, T> {
    #[serde(flatten)]
    body: T,
    diagnostics: Vec<DiagnosticJson<'a>>,
}

pub(crate) fn document<'a, T>(
    body: T,
    all: impl IntoIterator<Item = &'a Diagnostic>,
) -> Document<'a, T> {
    Document { body, diagnostics: diagnostics(all) }
}
