//! `js-yaml`, as `serde_yaml` with the differences that a header written by hand can meet.

use std::borrow::Cow;
use std::collections::HashSet;

use chimera_model::{Node, ScalarKind};

use super::file::{SkillFile, indent};
use crate::syntax::yaml::strict::{self, Strict, Tags};
use crate::syntax::{Fault, SyntaxError};

/// Parses `header`, which is that of `file` or a repair of it.
pub(crate) fn parse<'a>(file: &SkillFile<'a>, header: &str) -> Result<Cow<'a, Node>, SyntaxError> {
    let tree = match file.known(header) {
        Some(tree) => Cow::Borrowed(tree),
        None => match strict::parse(&format!("{header}\n"))? {
            Strict { node, tags: Tags::None } => Cow::Owned(node),
            _ => return Err(SyntaxError::new(Fault::Malformed, 0..0, "a value starts with `!`")),
        },
    };
    let lines = header.lines().filter_map(|line| line.split_once(": "));
    let numbers: HashSet<&str> =
        lines.filter(|(_, value)| is_date_or_number(value.trim())).map(|(key, _)| key).collect();
    if numbers.is_empty() {
        return Ok(tree);
    }
    let mut pairs = tree.as_map().unwrap_or_default().to_vec();
    for (key, value) in &mut pairs {
        if let Some(text) = value.as_text().filter(|_| numbers.contains(key.written())) {
            let digits = String::from_iter(text.chars().filter(char::is_ascii_digit));
            *value = Node::scalar(ScalarKind::Integer, &digits, value.span());
        }
    }
    Ok(Cow::Owned(Node::map(pairs, tree.span())))
}

/// Version 3 also accepts some text that is not YAML.
pub(crate) fn parse_version_3<'a>(
    file: &SkillFile<'a>,
    header: &str,
) -> Result<Cow<'a, Node>, SyntaxError> {
    parse(file, header).or_else(|error| {
        // A tab may indent the first item of a list, but no further one.
        let is_tabbed_item =
            |line: &str| line.starts_with('\t') && line.trim_start().starts_with("- ");
        if header
            .lines()
            .zip(header.lines().skip(1))
            .any(|(one, next)| is_tabbed_item(one) && is_tabbed_item(next))
        {
            return Err(error);
        }
        let lines: Vec<_> = header.lines().map(as_version_3_reads).collect();
        parse(file, &lines.join("\n")).map_err(|_| error)
    })
}

/// Whether it is like `2024-01-15`, `017` or `1_000`, which are strings to `serde_yaml`.
fn is_date_or_number(value: &str) -> bool {
    let shape = value.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    let is_number =
        shape.clone().next() == Some(b'0') && shape.clone().all(|byte| b"0_".contains(&byte));
    is_number || shape.eq(*b"0000-00-00")
}

fn as_version_3_reads(line: &str) -> String {
    // A tab adds nothing to the indentation, and only `\n` ends a line.
    let margin = &line[..indent(line)];
    let rest = line.trim_start_matches([' ', '\t']);
    if rest.starts_with("- ") {
        return format!("{margin}{rest}");
    }
    let line = rest.replace(['\u{85}', '\u{2028}', '\u{2029}'], " ");

    // A new key may follow a closed value on its line, as in `a: "Say" this: now`.
    let (mut rest, mut read) = (line.as_str(), margin.to_owned());
    while let Some(end) = end_of_closed_value(rest) {
        let (entry, after) = rest.split_at(end);
        // Quotes may hold control characters, and escapes for the halves of an emoji.
        read += &entry
            .replace(|c| matches!(c, '\u{7F}'..='\u{9F}'), "?")
            .replace("\\ud", "\\u0")
            .replace("\\uD", "\\u0");
        read += "\n";
        // The margin is repeated for each key, so a hostile one must not multiply.
        read += &margin[..margin.len().min(32)];
        rest = after.trim_start();
    }
    read + rest
}

/// Where the value of `key: "text"`, `key: 'text'` or `key: [list]` ends.
fn end_of_closed_value(line: &str) -> Option<usize> {
    let (key, value) = line.split_once(": ").filter(|_| !line.starts_with('#'))?;
    let mut chars = value.char_indices().skip_while(|&(_, c)| c == ' ').peekable();
    let open = chars.next()?.1;
    let close = match open {
        '"' | '\'' => open,
        '[' => ']',
        _ => return None,
    };
    while let Some((at, c)) = chars.next() {
        let is_escape = match open {
            '"' => c == '\\',
            '\'' => c == '\'' && chars.peek().is_some_and(|&(_, next)| next == '\''),
            _ => false,
        };
        if is_escape {
            chars.next();
        } else if c == close {
            return Some(key.len() + ": ".len() + at + 1);
        }
    }
    None
}
