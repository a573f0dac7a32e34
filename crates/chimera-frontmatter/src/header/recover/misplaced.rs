//! Restrictions that were meant for a header, and lie where none is read.
//!
//! A file that has a header is searched just below it, and any other from its start. The same line
//! further down, or in an example, only explains the key.

use std::ops::Range;

use chimera_model::limits::HEADER_BYTES;
use chimera_model::{Code, Diagnostic, text};

use super::block::Block;
use super::stray;
use super::wording::without_comment;
use crate::header::entry::Entry;
use crate::header::schema::{Schema, Shape};
use crate::header::split::{Document, is_code, is_fence};
use crate::parsed::Report;
use crate::syntax::SyntaxError;
use crate::syntax::line::{KeyLine, Line, lines};

/// Whether a kind of file is whole without a header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HeaderNeed {
    /// A skill that has none may have been pasted with the prose and the code fence around it.
    Required,
    Optional,
}

/// The denials of `schema` that lie outside the header, but for those that `known` has already.
pub(crate) fn denials(
    document: &Document,
    searched: &Searched,
    need: HeaderNeed,
    known: &[Entry],
    schema: Schema,
    report: &mut Report<'_>,
) -> Result<Vec<Entry>, SyntaxError> {
    let text = report.text();
    if searched.end_of_denials(text, schema).is_none() {
        return Ok(Vec::new());
    }
    let mut lines = lines(text, searched.span.clone()).peekable();
    let known: Vec<&Entry> =
        known.iter().filter(|entry| entry.span.start > document.header_end()).collect();
    let mut context = LinesAbove::default();
    let mut found = Vec::new();
    while let Some(line) = lines.next() {
        context.advance(&line);
        if !sets_denial(&line, schema) || context.is_example(&line, need) {
            continue;
        }
        let Some(block) = Block::start(line, schema) else { continue };
        let entry = stray::read(block, line, &mut lines, schema)?;
        if !known.iter().any(|other| other.span == entry.span) {
            let problem = format!("this `{}` is not in a header, but it is applied", entry.written);
            let warning = Diagnostic::new(Code::RestrictionMisplaced, problem);
            let remedy = "move it into a header, between a `---` on the first line and the next";
            report.push(&entry.span, warning.with_remedy(remedy));
            found.push(entry);
        }
    }
    Ok(found)
}

/// `line` as a key of one word, unless it is quoted as code, bulleted or otherwise marked up.
fn plain_key<'a>(line: &Line<'a>) -> Option<KeyLine<'a>> {
    let is_unseen = |c: char| c.is_whitespace() || text::is_zero_width(c);
    let is_plain = |c: char| c.is_alphabetic() || "\"'".contains(c);
    let text = line.text.trim_start_matches(is_unseen);
    if !text.starts_with(is_plain) {
        return None;
    }
    // Most lines are prose, which shows by the start of the second word.
    let after_word = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    if matches!(after_word.as_bytes(), [b' ', next, ..] if next.is_ascii_alphanumeric()) {
        return None;
    }
    line.key().filter(|written| !written.key.contains(' '))
}

/// Whether `line` gives a denial any value but false.
fn sets_denial(line: &Line<'_>, schema: Schema) -> bool {
    plain_key(line).is_some_and(|written| {
        text::switch(without_comment(written.value)) != Some(false)
            && schema.find(written.key).is_some_and(|key| key.shape == Shape::Denial)
    })
}

/// Whether `line` starts with a word that is spelled as keys are, which `Example:` is not.
fn starts_with_key(line: &Line<'_>) -> bool {
    plain_key(line)
        .is_some_and(|KeyLine { key, .. }| key.starts_with(char::is_lowercase) || key.contains('-'))
}

/// Whether `line` is blank, a comment or a fence, any of which may stand around a header's keys.
fn is_filler(line: &Line<'_>) -> bool {
    let text = line.text.trim();
    line.is_blank_or_comment() || text.chars().all(|c| "-+".contains(c)) || text.starts_with("<!--")
}

/// What the lines so far say about the next one.
#[derive(Default)]
struct LinesAbove {
    follows_prose: bool,
    in_code: bool,
    /// Whether a `name` or a `description` has come since the last code fence.
    in_whole_header: bool,
}

impl LinesAbove {
    fn advance(&mut self, line: &Line<'_>) {
        if is_code(&Line { text: line.text.trim_start(), ..*line }) {
            self.in_code = !self.in_code;
            // A file has one header, so a block after its description is an example too.
            self.follows_prose |= std::mem::take(&mut self.in_whole_header);
        } else if plain_key(line)
            .is_some_and(|written| matches!(written.key, "name" | "description"))
        {
            self.in_whole_header = true;
        } else if !self.in_code
            && !self.in_whole_header
            && !is_filler(line)
            && !starts_with_key(line)
        {
            self.follows_prose = true;
        }
    }

    /// Whether `line` is in a block of code that prose introduces.
    fn is_example(&self, line: &Line<'_>, need: HeaderNeed) -> bool {
        let is_own_header = self.in_whole_header && (need == HeaderNeed::Required || !self.in_code);
        self.follows_prose && (self.in_code || line.indent() >= 4) && !is_own_header
    }
}

/// The part of a file that is searched.
pub(crate) struct Searched {
    pub(crate) span: Range<usize>,
    /// Whether it ends before the text does, so that more text could not change it.
    pub(crate) is_complete: bool,
}

impl Searched {
    pub(crate) fn of(document: &Document, text: &str) -> Searched {
        let header = document.header.clone().unwrap_or_default();
        let has_header = lines(text, header.clone()).any(|line| line.key().is_some());
        let mut span = header.end..header.end;
        let (mut in_prose, mut in_keys) = (false, false);
        for line in lines(text, header.end..text.len()) {
            let is_in_body = is_code(&line) || (in_prose && line.is_blank());
            if line.end() - span.start > HEADER_BYTES || (has_header && is_in_body) {
                return Searched { span, is_complete: true };
            }
            in_keys = starts_with_key(&line) || (in_keys && !line.is_at(0));
            // Prose that a fence follows may be the rest of a header that was closed too early.
            in_prose = !is_fence(&line) && (in_prose || !(in_keys || is_filler(&line)));
            if !(has_header && in_prose) {
                span.end = line.end();
            }
        }
        Searched { span, is_complete: false }
    }

    /// Where it ends, if any of its lines may be a denial of `schema`.
    pub(crate) fn end_of_denials(&self, text: &str, schema: Schema) -> Option<usize> {
        lines(text, self.span.clone())
            .any(|line| sets_denial(&line, schema))
            .then_some(self.span.end)
    }
}
