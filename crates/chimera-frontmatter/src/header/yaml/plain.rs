//! A shortcut for the headers that nearly every file has: one-line scalars and single paragraphs.
//!
//! `serde_yaml` takes longer over such a header than the system takes to read the file. It stays
//! the authority: anything in doubt goes to it, and a property test holds the two together.

use chimera_model::Value;

use super::full::Mapping;
use crate::header::line::{Line, lines};

/// Well below the length at which YAML stops seeing a key.
const LONGEST_KEY: usize = 64;

/// Parses `text` if it is plainly a mapping of such scalars, or of flat lists and maps of them.
pub(crate) fn parse<'a>(text: &'a str) -> Option<Mapping> {
    // YAML refuses these characters, or takes them for line ends or spaces.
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
    if odd || (may_be_odd && text.contains(is_odd)) {
        return None;
    }
    let mut lines = lines(text, 0..text.len()).filter(|line| !line.text.is_empty()).peekable();
    let mut mapping = Vec::new();
    while let Some(line) = lines.next() {
        let Some(first) = lines.peek().filter(|next| next.text.starts_with(' ')) else {
            mapping.push(pair(line.text)?);
            continue;
        };
        let (key, style) = line.text.split_once(':').filter(|(key, _)| is_key(key))?;
        let (margin, rest) = first.text.split_at(first.text.find(|c| c != ' ')?);
        let block = std::iter::from_fn(|| lines.next_if(|line| line.text.starts_with(' ')));
        let inside = |line: Line<'a>| line.text.strip_prefix(margin);
        let value = match style {
            "" if rest.starts_with('-') => {
                let item = |line| scalar(inside(line)?.strip_prefix("- ")?).map(Value::Text);
                Value::List(block.map(item).collect::<Option<_>>()?)
            }
            "" => Value::Map(block.map(|line| pair(inside(line)?)).collect::<Option<_>>()?),
            _ => {
                let rest = &text[line.end() + 1..];
                Value::Text(paragraph(style, margin, rest, block.last()?.end() - line.end() - 1)?)
            }
        };
        mapping.push((key.to_owned(), value));
    }
    Some(mapping)
}

/// The block scalar in the first `length` bytes of `text`, if each of its lines starts at `margin`.
fn paragraph(style: &str, margin: &str, text: &str, length: usize) -> Option<String> {
    let (joint, end) = match (style, text.get(length..=length).unwrap_or_default()) {
        (" >", line_end) => (" ", line_end),
        (" |", line_end) => ("\n", line_end),
        (" >-", _) => (" ", ""),
        (" |-", _) => ("\n", ""),
        _ => return None,
    };
    let lines = text[..length].split('\n');
    let lines =
        lines.map(|line| line.strip_prefix(margin).filter(|it| it.starts_with(|c| c != ' ')));
    Some([&lines.collect::<Option<Vec<_>>>()?.join(joint), end].concat())
}

fn is_key(key: &str) -> bool {
    key.len() <= LONGEST_KEY
        && key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
}

fn pair(line: &str) -> Option<(String, Value)> {
    let (key, value) = line.split_once(':').filter(|(key, _)| is_key(key))?;
    let value = value.strip_prefix(' ')?;
    let value = match value.strip_prefix('[') {
        Some(items) => words(items.strip_suffix(']')?)?,
        None => Value::Text(scalar(value)?),
    };
    Some((key.to_owned(), value))
}

/// The inside of a `[…]` whose items are words, bare or in quotes.
fn words(items: &str) -> Option<Value> {
    let is_word = |text: &String| text.chars().all(|c| c.is_alphanumeric() || "-_./ ".contains(c));
    let word = |item| scalar(item).filter(is_word).map(Value::Text);
    items.split(',').map(word).collect::<Option<_>>().map(Value::List)
}

fn scalar(written: &str) -> Option<String> {
    let written = written.trim_matches(' ');
    if let Some(inside) = written.strip_prefix('"') {
        // `\"` is the one escape that is common.
        let mut pieces = inside.strip_suffix('"')?.split('\\');
        let first = pieces.next().filter(|first| !first.contains('"'))?.to_owned();
        return pieces.try_fold(first, |text, piece| {
            (!piece.strip_prefix('"')?.contains('"')).then(|| text + piece)
        });
    }
    if let Some(inside) = written.strip_prefix('\'') {
        return inside
            .strip_suffix('\'')
            .filter(|inside| !inside.contains('\''))
            .map(str::to_owned);
    }
    let bytes = written.as_bytes();
    let is_syntax = |at: usize| match bytes[at] {
        b':' => bytes.get(at + 1).is_none_or(|next| *next == b' '),
        _ => bytes[..at].ends_with(b" "),
    };
    let is_plain = written.starts_with(char::is_alphanumeric)
        && !written.eq_ignore_ascii_case("null")
        && !memchr::memchr2_iter(b':', b'#', bytes).any(is_syntax);
    is_plain.then(|| written.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::TestRunner;

    #[test]
    fn whatever_it_accepts_serde_yaml_reads_the_same() {
        let piece = prop_oneof![
            6 => select(&["word", " ", "1.10", "true", "é技", "0x1F", ", "][..]).prop_map(str::to_owned),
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
            if let Some(mapping) = super::parse(&text).filter(|mapping| !mapping.is_empty()) {
                assert_eq!(crate::header::yaml::full::parse(&text).ok(), Some(mapping), "{text:?}");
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
