//! A skill's or command's header that lies below a title, or lacks a fence.
//!
//! Prose can look like such a header, so it needs a telling key, and it stays in the body too.

use chimera_model::Diagnostic;
use chimera_model::limits::HEADER_BYTES;

use super::schema::{Key, Schema, Shape};
use super::split::{Document, is_code, is_fence, past_comment, skip_preamble, too_large};
use crate::syntax::line::{Line, lines};

impl Document {
    /// Like [`split`](Self::split), for a skill or command.
    pub(crate) fn split_titled(text: &str, schema: Schema) -> Result<Document, Diagnostic> {
        let plain = Document::split(text)?;
        if plain.header.is_some() {
            return Ok(plain);
        }
        let start =
            skip_preamble(text, |at| past_comment(text, at).or_else(|| past_title(text, at)))?;
        let mut rest = lines(text, start..text.len()).skip_while(Line::is_blank).peekable();
        let Some(&first) = rest.peek() else { return Ok(plain) };
        let is_opened = lines(text, 0..start).any(|line| is_fence(&line));
        if !is_opened && first.key().is_none_or(|written| written.key.contains(' ')) {
            return Ok(plain);
        }

        let rest = rest.take_while(|line| line.start - first.start <= HEADER_BYTES);
        let opening = rest.clone().take_while(|line| !line.is_blank() && !is_fence(line));
        let opening_end = opening.clone().last().map_or(first.end(), |line| line.end());
        // Without an opening fence, a `---` after a blank line is a rule in the body.
        let close = (rest.clone())
            .find(|line| is_fence(line) || line.start > opening_end && is_code(line))
            .filter(|line| is_fence(line) && (is_opened || !text[..line.start].ends_with("\n\n")));
        let header = first.start..close.map_or(opening_end, |line| line.start);

        let key = |line: Line<'_>| known_key(&line, first.indent(), schema);
        let mut opening_keys = opening.filter_map(key).peekable();
        let restricts = opening_keys.peek().is_some()
            && (rest.take_while(|line| line.start < header.end).filter_map(key))
                .any(|key| key.shape == Shape::Denial);
        // `Author` and `Version` are as common in prose.
        let is_telling = |key: &Key| key.name == "description" || key.name.contains('-');
        let is_announced = is_opened && opening_keys.any(is_telling);
        if (restricts || is_announced) && header.len() > HEADER_BYTES {
            return Err(too_large(text, &first));
        }
        if restricts || (is_announced && close.is_some()) {
            Ok(Document { header: Some(header), preamble: Some(0..start), ..plain })
        } else {
            Ok(plain)
        }
    }
}

/// The end of the heading or rule that comes next after `start`.
fn past_title(text: &str, start: usize) -> Option<usize> {
    let is_rule = |line: &Line<'_>| is_fence(line) || line.text.starts_with("===");
    let mut lines = lines(text, start..text.len()).skip_while(Line::is_blank);
    let line = lines.next()?;
    let could_be_title = line.key().is_none() && !line.text.trim_end().ends_with(['.', ':']);
    let is_underlined = could_be_title && lines.next().is_some_and(|next| is_rule(&next));
    let shares_line_with_comment = start > 0 && line.start == start;
    (line.is_blank_or_comment() || is_rule(&line) || is_underlined || shares_line_with_comment)
        .then(|| line.end())
}

/// The key that `line` starts with, unless it is quoted as code, bulleted or nested.
fn known_key(line: &Line<'_>, margin: usize, schema: Schema) -> Option<&'static Key> {
    let is_plain = |c: char| c.is_alphabetic() || "\"'".contains(c);
    let is_text = line.indent() < margin + 4 && line.text.trim_start().starts_with(is_plain);
    schema.find(line.key().filter(|written| is_text && !written.key.contains(' '))?.key)
}
