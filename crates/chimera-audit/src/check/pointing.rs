//! Finding where a header has a value, once parsing has forgotten.

use chimera_model::{Diagnostic, Location};

/// Locating a warning searches the file, so one check gives no more than this for one file.
pub(super) const MOST_WARNINGS: usize = 20;

/// Points `warning` at the first whole `value` below a key that ends in `key`.
pub(super) fn at_value(warning: Diagnostic, text: &str, key: &str, value: &str) -> Diagnostic {
    let has_key = |line: &str| {
        let written = line.split([':', '=']).next().unwrap_or_default().trim_end();
        let written = written.trim_matches(['"', '\'']).to_ascii_lowercase();
        written.ends_with(key) && !written.contains(char::is_whitespace)
    };
    let above: usize = text.split_inclusive('\n').take_while(|it| !has_key(it)).map(str::len).sum();
    // A header in JSON has its keys indented, or all on one line.
    let from = if above == text.len() { 0 } else { above };
    let in_word = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let mut places = text[from..].match_indices(value).map(|(at, _)| from + at);
    let place = places.find(|&at| {
        !text[..at].ends_with(in_word) && !text[at + value.len()..].starts_with(in_word)
    });
    let location = place.map(|at| Location::new(text, at..at + value.len()));
    location.into_iter().fold(warning, Diagnostic::with_location)
}
