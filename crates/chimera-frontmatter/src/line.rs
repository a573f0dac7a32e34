//! Lines of a file, and the key that a line seems to start with.

use std::ops::Range;

/// One line, without its line end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub(crate) start: usize,
    pub(crate) text: &'a str,
}

/// A line read as `key: value`, however badly it is punctuated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyLine<'a> {
    pub(crate) key: &'a str,
    pub(crate) value: &'a str,
    /// Whether YAML would see a key here too.
    pub(crate) well_formed: bool,
}

/// The lines of `text` within `span`.
pub(crate) fn lines(text: &str, span: Range<usize>) -> impl Iterator<Item = Line<'_>> + Clone {
    let (text, mut start) = (&text[..span.end], span.start);
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let line = Line { start, text: &rest[..length] };
        start += length + 1;
        Some(line)
    })
}

/// Drops the colour codes around a key that was copied from a terminal.
fn without_colour(mut key: &str) -> &str {
    while let Some((_, rest)) =
        key.trim_start().strip_prefix("\x1b[").and_then(|code| code.split_once('m'))
    {
        key = rest;
    }
    key.split('\x1b').next().unwrap_or(key)
}

impl<'a> Line<'a> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// The line without its indentation.
    pub(crate) fn span(&self) -> Range<usize> {
        self.start + self.indent()..self.end()
    }

    pub(crate) fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    pub(crate) fn is_blank_or_comment(&self) -> bool {
        let text = self.text.trim_start();
        text.is_empty() || text.starts_with('#')
    }

    pub(crate) fn is_list_item(&self) -> bool {
        self.text.trim_start().starts_with('-')
    }

    /// The first word and the rest, for a line that may have lost its colon.
    pub(crate) fn key_without_colon(&self) -> Option<KeyLine<'a>> {
        let (key, value) = self.text.trim().split_once(' ')?;
        Some(KeyLine { key, value: value.trim_start_matches([' ', '-']), well_formed: false })
    }

    pub(crate) fn key(&self) -> Option<KeyLine<'a>> {
        let text = self.text.trim();
        let (key, value) = text.split_once([':', '=', '：'])?;
        let spaced = value.is_empty() || value.starts_with([' ', '\t']);
        let well_formed = spaced && text[key.len()..].starts_with(':') && !self.is_list_item();
        // Dashes, stars and invisible characters come with text pasted from Markdown.
        let decoration = |c: char| c.is_whitespace() || "\"'`*-{\u{FEFF}\u{200B}".contains(c);
        let key = without_colour(key).trim_matches(decoration);
        let is_word = |c: char| c.is_alphanumeric() || "_-. ".contains(c);
        let is_key = key == "<<" || (!key.is_empty() && key.chars().all(is_word));
        is_key.then(|| KeyLine { key, value: value.trim(), well_formed })
    }
}
