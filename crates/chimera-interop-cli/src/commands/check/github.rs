//! Problems as the workflow commands that GitHub Actions turns into annotations.

use std::io;

use chimera_interop::{Diagnostic, Severity, Utf8Path};
use chimera_model::text;

use crate::App;

pub(super) fn annotate(app: &mut App<'_>, diagnostics: &[Diagnostic]) -> io::Result<()> {
    // GitHub looks for a file from the top of the repository, wherever the step runs.
    let top = app.interop.project_root();
    // It shows only the first few of a step, so the gravest must not come last.
    let mut diagnostics = Vec::from_iter(diagnostics);
    diagnostics.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity()));
    for diagnostic in diagnostics {
        let message = app.screen.shorten(diagnostic.message());
        app.screen.document(&command(diagnostic, &message, top.as_deref()))?;
    }
    Ok(())
}

fn command(diagnostic: &Diagnostic, message: &str, top: Option<&Utf8Path>) -> String {
    let level = match diagnostic.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "notice",
    };
    let mut place = String::new();
    if let Some(path) = diagnostic.path() {
        let file = match top.and_then(|top| path.strip_prefix(top).ok()) {
            Some(below) if below.as_str().is_empty() => ".".to_owned(),
            Some(below) => Vec::from_iter(below).join("/"),
            None => path.to_string(),
        };
        place += &format!("file={},", escape(&file).replace(':', "%3A").replace(',', "%2C"));
    }
    if let Some(at) = diagnostic.location() {
        place += &format!("line={},col={},", at.line(), at.column());
    }
    format!("::{level} {place}title={}::{}", diagnostic.code(), escape(message))
}

fn escape(value: &str) -> String {
    text::reveal(&value.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}
