//! A problem, drawn as rustc draws one.

use std::io;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use chimera_interop::{Diagnostic, Severity};
use chimera_model::text;

use crate::screen::Screen;
use crate::words::wrap;

pub(super) fn draw(screen: &mut Screen<'_>, diagnostic: &Diagnostic) -> io::Result<()> {
    let level = match diagnostic.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let (width, code) = (screen.width(), diagnostic.code().as_str());
    let wrapped = |message: &str, indent: usize| {
        wrap(&screen.shorten(message), width.saturating_sub(indent)).join("\n")
    };
    let title = wrapped(diagnostic.problem(), format!("{}[{code}]: ", diagnostic.severity()).len());
    let mut group = Group::with_title(level.secondary_title(title).id(code));

    let path = diagnostic.path().map(|path| text::one_line(&screen.shorten(path)));
    group = match (path, diagnostic.location()) {
        (path, Some(at)) => {
            let snippet = Snippet::source(at.excerpt()).line_start(at.line()).path(path);
            group.element(snippet.annotation(AnnotationKind::Primary.span(at.highlight())))
        }
        (Some(path), None) => group.element(Origin::path(path)),
        (None, None) => group,
    };
    if let Some(remedy) = diagnostic.remedy() {
        group = group.element(Level::HELP.message(wrapped(remedy, "0000 = help: ".len())));
    }
    screen.drawing(|color| {
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        let drawing = renderer.term_width(width).render(&[group]) + "\n\n";
        // The renderer counts the column in the excerpt, which may be shortened or escaped.
        let Some(at) = diagnostic.location() else { return drawing };
        let position = |column| format!(":{}:{column}\n", at.line());
        drawing.replacen(
            &position(at.excerpt()[..at.highlight().start].chars().count() + 1),
            &position(at.column()),
            1,
        )
    })
}
