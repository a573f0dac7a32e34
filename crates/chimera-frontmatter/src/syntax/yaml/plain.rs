//! A shortcut for the headers that nearly every file has: one-line scalars and single paragraphs.
//!
//! `serde_yaml` takes longer over such a header than the system takes to read the file. It stays
//! the authority: anything in doubt goes to it, and a property test holds the two together.

use std::ops::Range;
use std::sync::Arc;

use chimera_model::{Node, ScalarKind};

use crate::syntax::line::{Line, lines};

/// Well below the length at which YAML stops seeing a key.
const LONGEST_KEY: usize = 64;

/// Parses `span` of `file` if it is plainly a mapping of such scalars, or of flat lists and maps of them.
pub(super) fn parse(file: &Arc<str>, span: Range<usize>) -> Option<Node> {
    if has_odd_character(&file[span.clone()]) {
        return None;
    }
    let mut lines = lines(file, span.clone()).filter(|line| !line.text.is_empty()).peekable();
    let mut pairs = Vec::new();
    while let Some(line) = lines.next() {
        let Some(&first) = lines.peek().filter(|next| next.text.starts_with(' ')) else {
            pairs.push(pair(file, line.start..line.end())?);
            continue;
        };
        let (key, style) = split_key(file, line.start..line.end())?;
        let (margin, rest) = first.text.split_at(first.text.find(|c| c != ' ')?);
        let block: Vec<Line<'_>> =
            std::iter::from_fn(|| lines.next_if(|line| line.text.starts_with(' '))).collect();
        let below = line.end() + 1..block.last()?.end();
        let inside = |line: &Line<'_>| after(file, line.start..line.end(), margin);
        let value = match &file[style] {
            "" if rest.starts_with('-') => {
                let item = |line| scalar(file, after(file, inside(line)?, "- ")?);
                Node::list(block.iter().map(item).collect::<Option<_>>()?, below)
            }
            "" => {
                let pairs = block.iter().map(|line| pair(file, inside(line)?));
                Node::map(pairs.collect::<Option<_>>()?, below)
            }
            style => {
                let line_end = if below.end < span.end { "\n" } else { "" };
                let text = paragraph(style, margin, &file[below.clone()], line_end)?;
                Node::scalar(ScalarKind::Text, &text, below)
            }
        };
        pairs.push((key, value));
    }
    Some(Node::map(pairs, span))
}

/// Whether `text` has a character that YAML refuses, or takes for a line end or a space.
fn has_odd_character(text: &str) -> bool {
    let is_odd_byte = |byte: u8| (byte < b' ' && byte != b'\n') || byte == 0x7F;
    let is_odd = |c: char| {
        matches!(
            c,
            '\u{80}'..='\u{9F}' | '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
    };
    // A fold has no early exit, so the compiler can vectorise it.
    let (odd, may_be_odd) = text.bytes().fold((false, false), |(odd, may_be_odd), byte| {
        (odd | is_odd_byte(byte), may_be_odd | matches!(byte, 0xC2 | 0xA8 | 0xA9 | 0xEF))
    });
    odd || (may_be_odd && text.contains(is_odd))
}

/// The rest of `span`, if it starts with `prefix`.
fn after(file: &str, span: Range<usize>, prefix: &str) -> Option<Range<usize>> {
    file[span.clone()].starts_with(prefix).then(|| span.start + prefix.len()..span.end)
}

/// The block scalar of the lines in `text`, if each of them starts at `margin`.
fn paragraph(style: &str, margin: &str, text: &str, line_end: &str) -> Option<String> {
    let (joint, end) = match style {
        " >" => (" ", line_end),
        " |" => ("\n", line_end),
        " >-" => (" ", ""),
        " |-" => ("\n", ""),
        _ => return None,
    };
    let lines = text
        .split('\n')
        .map(|line| line.strip_prefix(margin).filter(|rest| rest.starts_with(|c| c != ' ')));
    Some(lines.collect::<Option<Vec<_>>>()?.join(joint) + end)
}

/// The key that `span` starts with, and what follows its colon.
fn split_key(file: &Arc<str>, span: Range<usize>) -> Option<(Node, Range<usize>)> {
    let line = &file[span.clone()];
    let is_in_key = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    let (key, rest) = line.split_at(line.bytes().position(|byte| !is_in_key(byte))?);
    let is_plain = key.len() <= LONGEST_KEY
        && key.starts_with(|c: char| c.is_ascii_alphabetic())
        && rest.starts_with(':');
    let colon = span.start + key.len();
    is_plain.then(|| (Node::slice(kind_of(key), file, span.start..colon), colon + 1..span.end))
}

fn pair(file: &Arc<str>, span: Range<usize>) -> Option<(Node, Node)> {
    let (key, rest) = split_key(file, span)?;
    let value = after(file, rest, " ")?;
    let is_list = file[value.clone()].starts_with('[');
    Some((key, if is_list { words(file, value)? } else { scalar(file, value)? }))
}

/// A `[…]` whose items are words, bare or in quotes.
fn words(file: &Arc<str>, span: Range<usize>) -> Option<Node> {
    let is_word = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "-_./ ".contains(c));
    let (mut items, mut start) = (Vec::new(), span.start + 1);
    for item in file[start..span.end].strip_suffix(']')?.split(',') {
        items.push(scalar(file, start..start + item.len()).filter(|item| is_word(item.written()))?);
        start += item.len() + 1;
    }
    Some(Node::list(items, span))
}

fn scalar(file: &Arc<str>, span: Range<usize>) -> Option<Node> {
    let start = span.end - file[span.clone()].trim_start_matches(' ').len();
    let written = file[start..span.end].trim_end_matches(' ');
    let span = start..start + written.len();
    if let Some(quote) = written.chars().next().filter(|c| matches!(c, '"' | '\'')) {
        let inside = written[1..].strip_suffix(quote)?;
        let span = span.start + 1..span.end - 1;
        if quote == '"' && inside.contains('\\') {
            return Some(Node::scalar(ScalarKind::Text, &unescape(inside)?, span));
        }
        return (!inside.contains(quote)).then(|| Node::slice(ScalarKind::Text, file, span));
    }
    let bytes = written.as_bytes();
    let is_syntax = |at: usize| match bytes[at] {
        b':' => bytes.get(at + 1).is_none_or(|next| *next == b' '),
        _ => bytes[..at].ends_with(b" "),
    };
    let is_plain = written.starts_with(char::is_alphanumeric)
        && !memchr::memchr2_iter(b':', b'#', bytes).any(is_syntax);
    is_plain.then(|| Node::slice(kind_of(written), file, span))
}

/// The inside of double quotes, if its only escape is `\"`, the one that is common.
fn unescape(inside: &str) -> Option<String> {
    let pieces: Vec<&str> = inside.split("\\\"").collect();
    pieces.iter().all(|piece| !piece.contains(['"', '\\'])).then(|| pieces.join("\""))
}

/// The type of an unquoted scalar that starts with a letter or a digit.
fn kind_of(text: &str) -> ScalarKind {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return match text {
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => ScalarKind::Bool,
            "null" | "Null" | "NULL" => ScalarKind::Null,
            _ => ScalarKind::Text,
        };
    }
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, text),
    };
    let is_whole = digits.chars().all(|c| c.is_digit(radix));
    if is_whole && radix == 10 && text.len() > 1 && text.starts_with('0') {
        // YAML 1.2 has no number `007`.
        ScalarKind::Text
    } else if is_whole && u128::from_str_radix(digits, radix).is_ok() {
        ScalarKind::Integer
    } else if text.parse().is_ok_and(f64::is_finite) {
        ScalarKind::Float
    } else {
        ScalarKind::Text
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::TestRunner;

    use crate::syntax::yaml::full;

    #[test]
    fn versions_numbers_and_switches_take_the_shortcut() {
        let text = "a: 1.2.0\nb: 1.0\nc: true\nd: [7, '7']\n";
        assert_eq!(
            format!("{:?}", super::parse(&text.into(), 0..text.len()).unwrap()),
            r#"{Text("a"): Text("1.2.0"), Text("b"): Float("1.0"), Text("c"): Bool("true"), Text("d"): [Integer("7"), Text("7")]}"#
        );
    }

    #[test]
    fn whatever_it_accepts_serde_yaml_reads_the_same() {
        let piece = prop_oneof![
            6 => select(&["word", " ", "1.10", "true", "é技", "0x1F", ", ", "0", "7", "e9", "0o", "0b", "NULL", "99999999999999999999"][..]).prop_map(str::to_owned),
            3 => select(&[":", "#", "\"", "'", "\\", "\\\"", "null", "~", "[", "]", ",", "*", "-", ".", "\t", "\n", "\u{85}", "\u{A0}", "\u{2028}", "\u{FEFF}"][..]).prop_map(str::to_owned),
            1 => any::<char>().prop_map(String::from),
        ];
        let line = (
            select(
                &[
                    "name:",
                    "a-b_1:",
                    "true:",
                    "null:",
                    "a b:",
                    "m:\n  x:",
                    "l:\n  -",
                    "l:\n-",
                    "  y:",
                    " y:",
                    "   y:",
                    "  -",
                    "m:\nx:",
                    "p: >\n ",
                    "p: >-\n a \n",
                    "p: |\n  a\n ",
                    "p: |-\n",
                    "p: >\n\n",
                    "p: |+\n",
                    " ",
                    "",
                    "\n",
                ][..],
            ),
            select(
                &[("", ""), ("", ""), ("\"", "\""), ("'", "'"), ("[", "]"), ("['", "', a]")][..],
            ),
            proptest::collection::vec(piece, 0..5),
        );
        let header = proptest::collection::vec(
            line.prop_map(|(key, (open, close), pieces)| {
                format!("{key} {open}{}{close}\n", pieces.concat())
            }),
            0..3,
        );
        let mut runner = TestRunner::deterministic();
        let (mut accepted, mut with_lists, mut with_paragraphs) = (0, 0, 0);
        for round in 0..50_000 {
            let mut text = header.new_tree(&mut runner).unwrap().current().concat();
            if round % 4 == 0 {
                text.pop();
            }
            if let Some(map) = super::parse(&text.as_str().into(), 0..text.len())
                && map.fields().next().is_some()
            {
                assert_eq!(full::parse(&text, 0..text.len()).ok(), Some(map), "{text:?}");
                accepted += 1;
                with_lists += usize::from(text.contains(": ["));
                with_paragraphs += usize::from(text.contains("p: "));
            }
        }
        assert!(
            accepted > 2000 && with_lists > 200 && with_paragraphs > 1000,
            "only {accepted}, {with_lists} and {with_paragraphs} took the shortcut"
        );
    }
}
