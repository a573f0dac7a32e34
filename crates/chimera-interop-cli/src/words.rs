//! Counting things in words, and fitting words into columns.

use chimera_interop::model::text;
use chimera_interop::{Diagnostic, Severity};

/// Text is not wrapped narrower than this, whatever stands before it.
const NARROWEST: usize = 20;

/// `1 skill`, `2 skills`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `1 error, 2 notes`.
pub(crate) fn tally(diagnostics: &[Diagnostic]) -> String {
    let counts = Severity::ALL.iter().rev().filter_map(|&severity| {
        let number =
            diagnostics.iter().filter(|diagnostic| diagnostic.severity() == severity).count();
        (number > 0).then(|| count(number, severity.as_str()))
    });
    counts.collect::<Vec<_>>().join(", ")
}

/// The columns that `text` takes on a terminal.
pub(crate) fn columns(text: &str) -> usize {
    textwrap::core::display_width(&text::reveal(text))
}

/// Breaks `text` into printable lines of `width` columns.
pub(crate) fn wrap(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width.max(NARROWEST))
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&text::one_line(text), options).into_iter().map(Into::into).collect()
}

/// Pads `text` to `width` columns.
pub(crate) fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(columns(text))))
}

/// Cuts `text` to `width` columns.
pub(crate) fn cut(text: &str, width: usize) -> String {
    let fits = (0..=width)
        .rev()
        .map(|chars| text::shorten(text, chars))
        .find(|short| columns(short) <= width);
    fits.unwrap_or_default().into_owned()
}
