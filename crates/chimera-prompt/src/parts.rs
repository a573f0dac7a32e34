//! Cutting a long text into parts that a client takes whole.

use crate::defuse;

/// However much a frame takes, a part has this many bytes of text, so that the parts come to an end.
const FEWEST_BYTES: usize = 1000;

/// The most that one part may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartSize {
    /// Bytes of UTF-8.
    pub bytes: usize,
    /// Line breaks.
    pub lines: usize,
}

impl PartSize {
    /// Cuts `text` into at least one part, at the ends of lines where it can. They join to `text`.
    ///
    /// ```
    /// let size = chimera_prompt::PartSize { bytes: 6, lines: 2 };
    /// assert_eq!(size.split("a\nb\nc\nééééé"), ["a\nb\n", "c\néé", "ééé"]);
    /// ```
    pub fn split(self, mut text: &str) -> Vec<&str> {
        let mut parts = Vec::new();
        loop {
            let (part, rest) = text.split_at(self.first_end(text));
            parts.push(part);
            if rest.is_empty() {
                return parts;
            }
            text = rest;
        }
    }

    /// Like [`split`](Self::split) for defused text, with each part between `open` and `close`.
    pub(crate) fn split_between(self, open: &str, mut text: &str, close: &str) -> Vec<String> {
        let room = self.without(open).without(close);
        let mut parts = Vec::new();
        while !text.is_empty() {
            // A cut can leave a control token, as it does in the middle of `</system_log>`. Defusing that
            // adds bytes, so the part may have to be cut again.
            let mut size = room;
            let (end, part) = loop {
                let end = size.first_end(text);
                let part = defuse::block(&text[..end]);
                if part.len() <= room.bytes {
                    break (end, part);
                }
                size.bytes /= 2;
            };
            parts.push([open, &part, close].concat());
            text = &text[end..];
        }
        parts
    }

    pub(crate) fn holds(self, text: &str) -> bool {
        self.first_end(text) == text.len()
    }

    /// The room that is left beside `frame`.
    pub(crate) fn without(self, frame: &str) -> PartSize {
        PartSize {
            bytes: self.bytes.saturating_sub(frame.len()).max(FEWEST_BYTES),
            lines: self.lines.saturating_sub(frame.matches('\n').count()),
        }
    }

    /// Where the first part of `text` ends. It has at least one character, if there is one.
    fn first_end(self, text: &str) -> usize {
        let most = self.bytes.max(char::MAX.len_utf8()).min(text.len());
        let most = (0..=most).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        let line_ends = text[..most].match_indices('\n').map(|(at, _)| at + 1);
        match (1..).zip(line_ends).take(self.lines.max(1)).last() {
            Some((lines, end)) if lines >= self.lines => end,
            // To stop earlier for the sake of a long line would only make more parts.
            Some((_, end)) if most < text.len() && end > most / 2 => end,
            _ => most,
        }
    }
}
