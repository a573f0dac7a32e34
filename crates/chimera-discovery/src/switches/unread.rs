//! Notes for the definitions that a harness keeps where no scan reads them.

use camino::Utf8Path;
use chimera_fs::FileKind;
use chimera_model::{Code, Diagnostic, Form};

use super::document::Setting;
use crate::catalog::place::Place;
use crate::files::layout::Layout;
use crate::files::tree::{Lister, is_clutter};

/// A note if Gemini CLI has any extension.
pub(super) fn gemini_extensions(layout: &Layout<'_>) -> Option<Diagnostic> {
    let dir = layout.environment.expand("~/.gemini/extensions")?;
    let is_extension = |name: &str, kind| kind != FileKind::File && !is_clutter(name);
    let extensions = Lister::new(layout.fs, &dir).list(&dir, is_extension);
    let problem = "the skills, commands and agents of Gemini CLI's extensions are not read";
    let remedy = "link those that you use into Gemini CLI's own folders";
    (!extensions.is_empty()).then(|| note(&dir, problem, remedy))
}

/// A note if OpenCode's `settings` define what `place` is searched for.
pub(super) fn opencode_table(
    settings: &Setting<'_>,
    file: &Utf8Path,
    place: &Place,
) -> Option<Diagnostic> {
    let (tables, folder): (&[&str], _) = match place.form() {
        Some(Form::Command) => (&["command", "commands"], "commands"),
        Some(_) => return None,
        None => (&["agent"], "agents"),
    };
    let is_more_than_a_switch = |(_, entry): &(&str, Setting<'_>)| {
        entry.fields().is_ok_and(|fields| fields.iter().any(|(key, _)| *key != "disable"))
    };
    let table = tables.iter().find(|table| {
        let entries = settings.get(table).and_then(|table| table.fields());
        entries.is_ok_and(|entries| entries.iter().any(is_more_than_a_switch))
    })?;
    let problem = format!("what the `{table}` table defines is not read");
    Some(note(
        file,
        &problem,
        &format!("move each entry to a file in OpenCode's `{folder}` folder"),
    ))
}

fn note(path: &Utf8Path, problem: &str, remedy: &str) -> Diagnostic {
    Diagnostic::new(Code::SourceNotRead, problem).with_remedy(remedy).with_path(path)
}
