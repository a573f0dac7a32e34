//! Lines that look like restrictions, but ended up inside another value or below the header.

use std::iter::Peekable;
use std::ops::Range;

use chimera_model::{Code, Diagnostic};

use super::block::Block;
use super::wording::{
    has_phrase, is_capitalised, is_restriction_value, mentions_tool, speaks_of_restriction,
};
use crate::header::entry::Entry;
use crate::header::schema::{Schema, Shape, fold};
use crate::parsed::Report;
use crate::syntax::SyntaxError;
use crate::syntax::line::{Line, lines};

/// Adds to `entries` each such line of the header whose meaning is plain, and returns the others.
pub(crate) fn in_header(
    entries: &mut Vec<Entry>,
    span: Range<usize>,
    schema: Schema,
    report: &mut Report<'_>,
) -> Result<Vec<Range<usize>>, SyntaxError> {
    let (mut strays, mut doubts) = (Vec::new(), Vec::new());
    let has_list = entries.iter().any(|entry| entry.is("tools"));
    let mut upcoming = entries.iter().peekable();
    let (mut owner, mut margin) = (None, 0);
    let mut lines =
        lines(report.text(), span).filter(|line| !line.is_blank_or_comment()).peekable();
    while let Some(line) = lines.next() {
        if let Some(entry) = upcoming.next_if(|entry| entry.span.start <= line.end()) {
            (owner, margin) = (Some(entry), line.indent());
            if entry.recovered && !has_list && has_lost_line_end(line.text) {
                doubts.push(line.span());
            }
            continue;
        } else if !line.is_at(margin) && owner.is_some_and(has_keys_of_its_own) {
            continue;
        }
        let in_prose =
            owner.is_some_and(|entry| entry.key.is_none_or(|key| key.shape == Shape::Prose));
        let applies = |block: &Block<'_>| {
            if in_prose { block.restricts_amid_prose(margin) } else { block.restricts() }
        };
        if let Some(block) = Block::start(line, schema).filter(applies) {
            let entry = read(block, line, &mut lines, schema)?;
            let problem =
                format!("this `{}` does not parse as a key, but it is applied", entry.written);
            report.add(&entry.span, Code::RestrictionMisplaced, problem);
            strays.push(entry);
        } else if is_doubtful(line, lines.peek(), margin, has_list) {
            doubts.push(line.span());
        }
    }
    entries.extend(strays);
    Ok(doubts)
}

/// As [`in_header`], for the start of the body, where Markdown and sentences do not count.
pub(crate) fn below_header(
    entries: &mut Vec<Entry>,
    span: Range<usize>,
    schema: Schema,
    report: &mut Report<'_>,
) -> Result<Vec<Range<usize>>, SyntaxError> {
    let mut doubts = Vec::new();
    let mut lines = lines(report.text(), span).peekable();
    while let Some(line) = lines.next() {
        let Some(written) = line.key().or_else(|| line.key_without_colon()) else { continue };
        let is_yaml = written.well_formed && line.text.starts_with(char::is_lowercase);
        let is_markdown = line.text.trim_start().starts_with(['*', '-', '`']);
        if !is_yaml && (is_markdown || !is_restriction_value(written.value)) {
            continue;
        }
        if let Some(block) = Block::start(line, schema).filter(Block::restricts) {
            let entry = read(block, line, &mut lines, schema)?;
            let problem = format!(
                "this `{}` comes after the header has ended, but it is applied",
                entry.written
            );
            let diagnostic = Diagnostic::new(Code::RestrictionMisplaced, problem);
            let remedy = "move it between the first two `---`, merged with any key of its name";
            report.push(&entry.span, diagnostic.with_remedy(remedy));
            entries.push(entry);
        } else if !written.key.contains(' ') && speaks_of_restriction(written.key) {
            doubts.push(line.span());
        }
    }
    Ok(doubts)
}

/// Whether the lines indented below `entry` are its data: `metadata` may have a `tools` too.
fn has_keys_of_its_own(entry: &Entry) -> bool {
    match entry.key.map(|key| key.shape) {
        None | Some(Shape::Nested) => entry.value.as_str().is_none(),
        Some(Shape::Allowance | Shape::Denial) => entry.value.as_map().is_some(),
        // `- tools:lint` under `skills` is a plugin's skill.
        Some(Shape::Word) => entry.value.as_list().is_some() && entry.items().is_some(),
        Some(Shape::Prose) => false,
        Some(Shape::Opaque) => !entry.recovered,
    }
}

/// Whether a restriction has run into the line above it, as in `model: opus tools: Read`.
fn has_lost_line_end(line: &str) -> bool {
    let Some((before, value)) = line.rsplit_once(": ") else { return false };
    let key = before.rsplit_once(' ').map_or("", |(_, key)| key);
    !is_capitalised(key) && speaks_of_restriction(key) && is_restriction_value(value)
}

/// Whether a line that was not applied still looks like a restriction, as `Sandbox: strict` does.
fn is_doubtful(line: Line<'_>, next: Option<&Line<'_>>, margin: usize, has_list: bool) -> bool {
    let below = next.filter(|next| {
        next.is_list_item() && (!line.is_list_item() || next.indent() > line.indent())
    });
    let colon = line.label();
    let readings = match colon {
        Some(reading) => vec![reading],
        None => vec![line.split_after(1), line.split_after(2)],
    };
    readings.into_iter().any(|(label, written)| {
        if label.starts_with('<') || !speaks_of_restriction(label) {
            return false;
        }
        let value = below.filter(|_| written.is_empty()).map_or(written, |item| item.text);
        let is_unindented = line.is_at(margin);
        let is_lower_case_key = colon.is_some() && !is_capitalised(label) && !line.is_list_item();
        let is_written_as_key =
            (is_unindented || is_lower_case_key) && !label.contains(' ') && !has_phrase(value);
        let names_tools = (is_unindented || colon.is_some()) && mentions_tool(value);
        // Beside a real `tools`, `Tool: Bash runs it` only describes one of them.
        let describes = has_list && is_capitalised(label) && fold(label).contains("tool");
        is_written_as_key || (!describes && (names_tools || is_restriction_value(value)))
    })
}

/// Reads `block`, which starts on `first`, with those of `lines` that continue it.
pub(super) fn read<'a>(
    mut block: Block<'a>,
    first: Line<'a>,
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
    schema: Schema,
) -> Result<Entry, SyntaxError> {
    let continues = |next: &Line<'_>| {
        !next.is_at(first.indent())
            && !next.text.trim_start().starts_with("---")
            && !Block::start(*next, schema).is_some_and(|next| next.restricts())
    };
    while let Some(next) = lines.next_if(continues) {
        block.extend(next);
    }
    block.read()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_keys_on_one_line_are_in_doubt() {
        assert!(has_lost_line_end("model: opus tools: Read"));
        assert!(!has_lost_line_end("description: Picks tools: any that fit"));
    }

    #[test]
    fn a_line_is_in_doubt_if_it_is_written_as_a_key_or_names_tools() {
        let doubtful = |text, has_list| is_doubtful(Line { start: 0, text }, None, 0, has_list);
        for text in [
            "Sandbox: strict",
            "  1. tools: all but Bash",
            "Banned tools Bash",
            "- sandbox true",
            "sandbox",
        ] {
            assert!(doubtful(text, false), "{text}");
        }
        for text in ["  tools: any that fit", "  Tools: make, docker", "  tools such as Bash"] {
            assert!(!doubtful(text, false), "{text}");
        }
        assert!(!doubtful("Tool: Bash runs it", true));
    }
}
