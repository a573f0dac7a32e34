//! Reading a header that is not valid YAML, one key at a time.

use std::ops::Range;

use chimera_model::{Node, ScalarKind};

use super::wording::{has_phrase, is_capitalised, is_restriction_value, without_comment};
use crate::header::entry::Entry;
use crate::header::schema::{Key, Schema, Shape, same_key};
use crate::syntax::line::{KeyLine, Line, lines};
use crate::syntax::{SyntaxError, yaml};

/// Words that start the lines of a dialogue in a description. They are not keys.
const SPEAKERS: [&str; 7] =
    ["user", "assistant", "human", "commentary", "example", "examples", "note"];

/// A key's line and the lines that continue it.
pub(crate) struct Block<'a> {
    line: Line<'a>,
    written: KeyLine<'a>,
    key: Option<&'static Key>,
    rest: Vec<Line<'a>>,
    /// `<example>` tags opened and not yet closed.
    open_examples: usize,
}

/// Splits the header into blocks and reads each alone.
pub(crate) fn entries(
    text: &str,
    span: Range<usize>,
    schema: Schema,
) -> Result<Vec<Entry>, SyntaxError> {
    let mut blocks: Vec<Block<'_>> = Vec::new();
    let last_example_end = text[span.clone()].rfind("</example").map_or(0, |at| span.start + at);
    for line in lines(text, span) {
        match (Block::start(line, schema), blocks.last_mut()) {
            (Some(next), Some(current)) if current.ends_before(&next, last_example_end) => {
                blocks.push(next)
            }
            (Some(first), None) => blocks.push(first),
            (_, Some(current)) => current.extend(line),
            (None, None) => {}
        }
    }
    blocks.iter().map(Block::read).collect()
}

impl<'a> Block<'a> {
    pub(crate) fn start(line: Line<'a>, schema: Schema) -> Option<Block<'a>> {
        // `disallowed-tools Bash`, or `tools` above a list.
        let lost_its_colon = |written: &KeyLine<'_>| {
            schema.find(written.key).is_some_and(Key::restricts)
                && (written.value.is_empty() || is_restriction_value(written.value))
        };
        let written = line.key_without_colon().filter(lost_its_colon).or_else(|| line.key())?;
        let key = schema.find(written.key);
        let mut block = Block { line, written, key, rest: Vec::new(), open_examples: 0 };
        block.count_examples(line);
        let is_key =
            written.well_formed || key.is_some_and(|key| key.restricts() || !line.is_list_item());
        is_key.then_some(block)
    }

    pub(crate) fn extend(&mut self, line: Line<'a>) {
        self.count_examples(line);
        self.rest.push(line);
    }

    fn count_examples(&mut self, line: Line<'_>) {
        let opened = self.open_examples + line.text.matches("<example").count();
        self.open_examples = opened.saturating_sub(line.text.matches("</example").count());
    }

    fn shape(&self) -> Option<Shape> {
        self.key.map(|key| key.shape)
    }

    pub(crate) fn restricts(&self) -> bool {
        self.key.is_some_and(Key::restricts)
    }

    /// Whether this is a restriction even though it stands among prose whose key is at `margin`.
    ///
    /// `Tools: Read` is one. `Tool: Bash runs it` and an indented `tools: any that fit` are not.
    pub(crate) fn restricts_amid_prose(&self, margin: usize) -> bool {
        let KeyLine { key, value, .. } = self.written;
        let is_written_as_key = if is_capitalised(key) {
            self.line.is_at(margin) && without_comment(value).is_empty()
        } else {
            self.line.is_at(margin) || !has_phrase(value) || self.shape() == Some(Shape::Denial)
        };
        self.restricts() && (is_written_as_key || is_restriction_value(value))
    }

    /// Whether `next` is a real key, rather than more of this block's value.
    fn ends_before(&self, next: &Block<'_>, last_example_end: usize) -> bool {
        let in_prose = self.shape() == Some(Shape::Prose);
        let margin = self.line.indent();
        if !next.line.is_at(margin) {
            // Indented keys belong to a key that has no value of its own.
            let value = self.written.value;
            let has_value = !value.is_empty() && !value.starts_with(['|', '>', '&', '#', '{', '[']);
            return has_value
                && if in_prose { next.restricts_amid_prose(margin) } else { next.key.is_some() };
        }
        let word = next.written.key;
        match next.key {
            _ if !in_prose => true,
            Some(_) if next.restricts() => next.restricts_amid_prose(margin),
            // `memory: project` inside an `<example>` that is closed further down.
            _ if self.open_examples > 0 && next.line.start < last_example_end => false,
            Some(_) if !is_capitalised(word) || is_capitalised(self.written.key) => true,
            // `Model: opus` is a key, but `Model: the big one` is a sentence.
            Some(_) => word != "Context" && !next.written.value.contains(' '),
            None if self.open_examples > 0 => false,
            None => is_unknown_key(word),
        }
    }

    /// Reads the block as YAML if it is YAML, and as plain text if not.
    pub(crate) fn read(&self) -> Result<Entry, SyntaxError> {
        let margin = " ".repeat(self.line.indent());
        let mut source = format!("{}\n", self.written.value);
        for line in &self.rest {
            let indent = line.text[..line.indent()].replace('\t', "  ");
            source.extend([&indent, line.text.trim_start(), "\n"]);
        }
        let parsed = match yaml::parse(&format!("{margin}key: {source}")) {
            Err(error) if error.is_too_complex() => return Err(error),
            parsed => parsed.unwrap_or_default(),
        };
        let (mut value, recovered) = match parsed.as_map() {
            Some([(_, value)]) => (value.clone(), false),
            _ => (Node::scalar(ScalarKind::Text, &self.plain_text(), 0..0), true),
        };
        let start = self.line.start + self.line.text.trim_end().len() - self.written.value.len();
        value.set_span(start..self.rest.last().unwrap_or(&self.line).end());
        let written = self.written.key.to_owned();
        Ok(Entry { written, key: self.key, value, span: self.line.span(), recovered })
    }

    fn plain_text(&self) -> String {
        let first = self.written.value;
        let mark = without_comment(first);
        let is_block_mark =
            mark.starts_with(['|', '>']) && mark[1..].chars().all(|c| "+-123456789".contains(c));
        let mut parts = vec![if is_block_mark { "" } else { first }];
        for line in &self.rest {
            let unindented = line.indent() <= self.line.indent();
            let keep = match self.shape() {
                Some(Shape::Prose) => !(unindented && line.text.trim_start().starts_with("# ")),
                Some(Shape::Denial) => true,
                // Stray text must not lengthen a name or a list of allowed tools.
                _ => {
                    !unindented
                        || line.is_list_item()
                        || parts.last().is_some_and(|last| last.ends_with(','))
                }
            };
            if keep {
                parts.push(line.text.trim());
            }
        }
        if self.shape() != Some(Shape::Prose) {
            parts.retain(|part| !part.starts_with('#'));
            parts.iter_mut().for_each(|part| *part = without_comment(part));
        }
        unquote(parts.join("\n").trim())
    }
}

/// Whether a word before a colon in prose is a key, as `owner` is and `user` and `Step 1` are not.
fn is_unknown_key(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase() || c.is_ascii_punctuation())
        && !word.contains(' ')
        && !SPEAKERS.iter().any(|speaker| same_key(speaker, word))
}

/// Removes the quotes around a whole value, and an opening quote that nothing closes.
fn unquote(text: &str) -> String {
    let Some(quote) = text.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
        return text.to_owned();
    };
    let inside = &text[1..];
    // In `"a" or "b"`, the first quote closes early, so the outer two are no pair.
    let closes_early = |inside: &str| {
        inside.split_once(quote).is_some_and(|(before, after)| {
            before.ends_with(char::is_alphanumeric) && after.starts_with([' ', ',']) && quote == '"'
        })
    };
    // A comma after the closing quote is left over from JSON.
    match inside.strip_suffix(',').unwrap_or(inside).strip_suffix(quote) {
        Some(inside) if closes_early(inside) => text.to_owned(),
        Some(inside) if quote == '"' => inside.replace("\\\"", "\""),
        Some(inside) => inside.replace("''", "'"),
        None if inside.contains(quote) => text.to_owned(),
        None => inside.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCHEMA: Schema = Schema(&[&[
        Key::new("description", Shape::Prose),
        Key::new("model", Shape::Word),
        Key::new("tools", Shape::Allowance),
    ]]);

    fn ends_a_description(line: &str) -> bool {
        let text = format!("description: Use: it\n{line}");
        entries(&text, 0..text.len(), SCHEMA).unwrap().len() == 2
    }

    #[test]
    fn a_key_ends_a_description() {
        for line in ["Tools: Read # only", "Tools: []", "tools", "• tools: Read", "tool Read"] {
            assert!(ends_a_description(line), "{line}");
        }
        assert!(ends_a_description("Model: opus") && ends_a_description("owner: me"));
    }

    #[test]
    fn a_sentence_does_not() {
        for line in ["Tool: Bash runs it", "  tools: any that fit", "  tools", "tools.", "<tools>"]
        {
            assert!(!ends_a_description(line), "{line}");
        }
        for line in
            ["Model: the big one", "user: hi", "Step 1: go", "<example>\nmodel: a\n</example>"]
        {
            assert!(!ends_a_description(line), "{line}");
        }
    }
}
