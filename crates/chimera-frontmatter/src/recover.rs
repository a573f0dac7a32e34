//! Reading a header that is not valid YAML, one key at a time.

use std::ops::Range;

use chimera_model::{ToolRule, Value};

use crate::entry::Entry;
use crate::line::{KeyLine, Line, lines};
use crate::schema::{Key, Schema, Shape, same_key};
use crate::yaml;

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
) -> Result<Vec<Entry>, yaml::Error> {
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
        let lost_colon = || {
            let written = line.key_without_colon()?;
            let restricts = schema.keys().any(|key| key.restricts() && key.name == written.key);
            (restricts && (names_only_tools(written.value) || written.value == "plan"))
                .then_some(written)
        };
        let written = line.key().or_else(lost_colon)?;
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
    /// `tools: whichever fit the job` and `Tool: Bash runs it` are sentences.
    pub(crate) fn restricts_amid_prose(&self, margin: usize) -> bool {
        let KeyLine { key, value, .. } = self.written;
        let at_margin = self.line.indent() <= margin && !self.line.is_list_item();
        let is_terse = || {
            value
                .split(',')
                .all(|item| !item.split('(').next().unwrap_or_default().trim().contains(' '))
        };
        let names_a_tool =
            || ToolRule::parse_list(value).is_ok_and(|rules| rules.iter().any(ToolRule::is_known));
        self.restricts()
            && (names_only_tools(value)
                || match (key.starts_with(char::is_uppercase), self.shape()) {
                    (false, Some(Shape::Denial)) => true,
                    (false, _) => {
                        at_margin
                            || is_terse()
                            || value.contains(|c: char| c.is_uppercase() || "_[(*".contains(c))
                    }
                    (true, Some(Shape::Denial)) => is_terse(),
                    (true, _) => is_terse() && (names_a_tool() || (at_margin && value.is_empty())),
                })
    }

    /// Whether `next` is a real key, rather than more of this block's value.
    fn ends_before(&self, next: &Block<'_>, last_example_end: usize) -> bool {
        let in_prose = self.shape() == Some(Shape::Prose);
        let margin = self.line.indent();
        if next.line.indent() > margin || next.line.is_list_item() {
            // Indented keys belong to a key that has no value of its own.
            let value = self.written.value;
            let has_value = !value.is_empty() && !value.starts_with(['|', '>', '&', '#', '{', '[']);
            return has_value
                && if in_prose { next.restricts_amid_prose(margin) } else { next.key.is_some() };
        }
        let word = next.written.key;
        let is_capitalised = |key: &str| key.starts_with(char::is_uppercase);
        match next.key {
            _ if !in_prose => true,
            Some(_) if next.restricts() => next.restricts_amid_prose(margin),
            _ if self.open_examples > 0 && next.line.start < last_example_end => false,
            Some(_) if !is_capitalised(word) || is_capitalised(self.written.key) => true,
            Some(_) => word != "Context" && !next.written.value.contains(' '),
            None if self.open_examples > 0 => false,
            None => {
                !word.starts_with(|c: char| c.is_uppercase() || c.is_numeric() || !c.is_ascii())
                    && !word.contains(' ')
                    && !SPEAKERS.iter().any(|speaker| same_key(speaker, word))
            }
        }
    }

    /// Reads the block as YAML if it is YAML, and as plain text if not.
    pub(crate) fn read(&self) -> Result<Entry, yaml::Error> {
        let mut source = format!("{}key: {}\n", " ".repeat(self.line.indent()), self.written.value);
        for line in &self.rest {
            let indent = line.text[..line.indent()].replace('\t', "  ");
            source.extend([&indent, line.text.trim_start(), "\n"]);
        }
        let (value, recovered) = match yaml::parse(&source).map(<[_; 1]>::try_from) {
            Ok(Ok([(_, value)])) => (value, false),
            Err(yaml::Error::TooComplex) => return Err(yaml::Error::TooComplex),
            _ => (Value::Text(self.plain_text()), true),
        };
        let written = self.written.key.to_owned();
        Ok(Entry { written, key: self.key, value, span: self.line.span(), recovered })
    }

    fn plain_text(&self) -> String {
        let first = self.written.value;
        let mark = first.split(" #").next().unwrap_or_default().trim_end();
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
            parts.iter_mut().for_each(|part| *part = part.split(" #").next().unwrap_or_default());
        }
        unquote(parts.join("\n").trim())
    }
}

fn names_only_tools(value: &str) -> bool {
    ToolRule::parse_list(value)
        .is_ok_and(|rules| !rules.is_empty() && rules.iter().all(ToolRule::is_known))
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
