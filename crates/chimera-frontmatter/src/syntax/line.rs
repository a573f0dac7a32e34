//! Lines of a file, and the key that a line seems to start with.

use std::ops::Range;

use chimera_model::text::is_zero_width;

/// YAML's key for merging another map into this one.
pub(crate) const MERGE: &str = "<<";

/// What starts a list item, in YAML or in text pasted from a web page.
const BULLETS: [char; 5] = ['-', '•', '◦', '·', '–'];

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

    pub(crate) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub(crate) fn is_blank_or_comment(&self) -> bool {
        let text = self.text.trim_start();
        text.is_empty() || text.starts_with('#')
    }

    pub(crate) fn is_list_item(&self) -> bool {
        self.text.trim_start().starts_with(BULLETS)
    }

    /// Whether it starts where the keys at `margin` do.
    pub(crate) fn is_at(&self, margin: usize) -> bool {
        self.indent() <= margin && !self.is_list_item()
    }

    /// The few words before a colon, whatever they hold, and what follows it.
    pub(crate) fn label(&self) -> Option<(&'a str, &'a str)> {
        let (label, value) = self.text.split_once([':', '=', '：'])?;
        let label = label.trim_matches(|c: char| !c.is_alphabetic());
        (label.split(' ').count() <= 3).then(|| (label, value.trim()))
    }

    /// The first `count` words, without any bullet or number before them, and what follows.
    pub(crate) fn split_after(&self, count: usize) -> (&'a str, &'a str) {
        let text = self.text.trim_start_matches(|c: char| !c.is_alphabetic() && c != '<');
        let end = text.match_indices([' ', '\t']).nth(count - 1).map_or(text.len(), |(at, _)| at);
        (text[..end].trim(), text[end..].trim())
    }

    /// The first word and the rest, for a line that may have lost its colon.
    pub(crate) fn key_without_colon(&self) -> Option<KeyLine<'a>> {
        let text = self.text.trim();
        let (key, value) = text.split_once([' ', '\t']).unwrap_or((text, ""));
        // A word on its own is more likely the end of a wrapped sentence, unless it is unindented.
        let is_key = is_key(key) && !key.ends_with('.') && (!value.is_empty() || self.is_at(0));
        let value = value.trim_start_matches([' ', '-']);
        is_key.then_some(KeyLine { key, value, well_formed: false })
    }

    pub(crate) fn key(&self) -> Option<KeyLine<'a>> {
        let text = self.text.trim();
        let (key, value) = text.split_once([':', '=', '：'])?;
        let spaced = value.is_empty() || value.starts_with([' ', '\t']);
        let well_formed = spaced && text[key.len()..].starts_with(':') && !self.is_list_item();
        // Bullets, stars and invisible characters come with text pasted from Markdown.
        let value = value.strip_prefix("**").filter(|_| key.contains("**")).unwrap_or(value);
        let decoration = |c: char| {
            c.is_whitespace() || is_zero_width(c) || BULLETS.contains(&c) || "\"'`*{".contains(c)
        };
        let key = without_colour(key).trim_matches(decoration);
        (key == MERGE || is_key(key)).then(|| KeyLine { key, value: value.trim(), well_formed })
    }
}

fn is_key(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| !c.is_ascii_punctuation() || "_-.".contains(c))
}
