//! Lines that were meant as restrictions, but ended up inside another value.

use std::ops::Range;

use chimera_model::{Code, Value};

use crate::entry::Entry;
use crate::line::{Line, lines};
use crate::parsed::Report;
use crate::recover::Block;
use crate::schema::{Schema, Shape};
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
        let Some(mut block) =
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
        let continues = |next: &Line<'_>| {
            (next.indent() > line.indent() || next.is_list_item())
                && !Block::start(*next, schema).is_some_and(|next| next.restricts())
        };
        while let Some(next) = lines.next_if(continues) {
            block.extend(next);
        }
        let entry = block.read()?;
        let problem =
            format!("this `{}` does not parse as a key, but it is applied", entry.written);
        report.add(&entry.span, Code::RestrictionMisplaced, problem);
        strays.push(entry);
    }
    Ok(strays)
}
