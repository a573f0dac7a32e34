//! Lines that were meant as restrictions, but ended up inside another value or below the header.

use std::iter::Peekable;
use std::ops::Range;

use chimera_model::{Code, Diagnostic, Value};

use crate::entry::Entry;
use crate::line::{Line, lines};
use crate::parsed::Report;
use crate::recover::Block;
use crate::schema::{Key, Schema, Shape};
use crate::yaml;

/// Reads and reports each such line within `span`.
pub(crate) fn restrictions(
    entries: &[Entry],
    span: Range<usize>,
    schema: Schema,
    report: &mut Report<'_>,
) -> Result<Vec<Entry>, yaml::Error> {
    let mut strays = Vec::new();
    let mut upcoming = entries.iter().peekable();
    let mut owner: Option<(&Entry, usize)> = None;
    let mut lines =
        lines(report.text(), span).filter(|line| !line.is_blank_or_comment()).peekable();
    while let Some(line) = lines.next() {
        if let Some(entry) = upcoming.next_if(|entry| entry.span.start <= line.end()) {
            owner = Some((entry, line.indent()));
            if entry.key.is_some() {
                continue;
            }
        }
        let nested_in = owner.filter(|(_, margin)| line.indent() > *margin).map(|(entry, _)| entry);
        let is_nested_data = nested_in.is_some_and(|entry| match entry.key.map(|key| key.shape) {
            // `metadata` and its kind may have a `tools` of their own.
            None | Some(Shape::Nested) => entry.value.as_str().is_none(),
            Some(Shape::Allowance | Shape::Denial) => matches!(entry.value, Value::Map(_)),
            Some(Shape::Prose | Shape::Word) => false,
        });
        let Some(block) =
            Block::start(line, schema).filter(|block| block.restricts() && !is_nested_data)
        else {
            continue;
        };
        // A line that is itself an unknown key, such as `tools:Bash(a: b)`, stands among no prose.
        let prose = owner.filter(|(entry, _)| {
            entry.span.end < line.start && entry.key.is_none_or(|key| key.shape == Shape::Prose)
        });
        if prose.is_some_and(|(_, margin)| !block.restricts_amid_prose(margin)) {
            continue;
        }
        let entry = read(block, line, &mut lines, schema)?;
        let problem =
            format!("this `{}` does not parse as a key, but it is applied", entry.written);
        report.add(&entry.span, Code::RestrictionMisplaced, problem);
        strays.push(entry);
    }
    Ok(strays)
}

/// Reads and reports the restrictions in `span`, just below the header, that `entries` lack.
///
/// This is the body, so only what is written exactly as a header's line counts.
pub(crate) fn below_header(
    entries: &[Entry],
    span: Range<usize>,
    schema: Schema,
    report: &mut Report<'_>,
) -> Result<Vec<Entry>, yaml::Error> {
    let lacking: Vec<&Key> = schema
        .keys()
        .filter(|key| key.restricts() && !entries.iter().any(|entry| entry.is(key.name)))
        .collect();
    let is_lacking = |written: &str| schema.find(written).is_some_and(|key| lacking.contains(&key));
    let mut strays = Vec::new();
    let mut lines = lines(report.text(), span).peekable();
    while let Some(line) = lines.next() {
        let is_stray = line.text.starts_with(char::is_lowercase)
            && line.key().is_some_and(|line| line.well_formed && is_lacking(line.key));
        let Some(block) = Block::start(line, schema).filter(|_| is_stray) else { continue };
        let entry = read(block, line, &mut lines, schema)?;
        let problem =
            format!("this `{}` comes after the header has ended, but it is applied", entry.written);
        let diagnostic = Diagnostic::new(Code::RestrictionMisplaced, problem);
        report.push(&entry.span, diagnostic.with_remedy("move it between the first two `---`"));
        strays.push(entry);
    }
    Ok(strays)
}

/// Reads `block`, which starts on `first`, with those of `lines` that continue it.
fn read<'a>(
    mut block: Block<'a>,
    first: Line<'a>,
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
    schema: Schema,
) -> Result<Entry, yaml::Error> {
    let continues = |next: &Line<'_>| {
        (next.indent() > first.indent() || next.is_list_item())
            && !Block::start(*next, schema).is_some_and(|next| next.restricts())
    };
    while let Some(next) = lines.next_if(continues) {
        block.extend(next);
    }
    block.read()
}
