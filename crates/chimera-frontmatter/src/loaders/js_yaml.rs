//! `js-yaml`, as `serde_yaml` with the differences that a header written by hand can meet.

use super::source::indent;
use crate::header::yaml::{Error, Fields, Yaml, parse_strict};

/// The keys of `header`, or none if it is not a mapping.
pub(super) fn parse(header: &str) -> Result<Fields, Error> {
    let yaml = parse_strict(&format!("{header}\n"))?;
    if has_tag(&yaml) {
        return Err(Error::Invalid { at: 0, cause: "a value starts with `!`".to_owned() });
    }
    let Yaml::Mapping(mut fields) = yaml else { return Ok(Fields::new()) };
    for line in header.lines() {
        if let Some((key, value)) = line.split_once(": ")
            && is_date_or_number(value.trim())
        {
            fields.entry(key.into()).and_modify(|value| *value = 0.into());
        }
    }
    Ok(fields)
}

/// Version 3 also accepts some text that is not YAML.
pub(super) fn parse_version_3(header: &str) -> Result<Fields, Error> {
    parse(header).or_else(|error| {
        let lines: Vec<_> = header.lines().map(as_version_3_reads).collect();
        parse(&lines.join("\n")).map_err(|_| error)
    })
}

fn has_tag(yaml: &Yaml) -> bool {
    match yaml {
        Yaml::Tagged(_) => true,
        Yaml::Sequence(items) => items.iter().any(has_tag),
        Yaml::Mapping(fields) => fields.values().any(has_tag),
        _ => false,
    }
}

/// Whether it is like `2024-01-15`, `017` or `1_000`, which are strings to `serde_yaml`.
fn is_date_or_number(value: &str) -> bool {
    let shape = value.replace(|c: char| c.is_ascii_digit(), "0");
    shape == "0000-00-00" || (shape.starts_with('0') && shape.chars().all(|c| "0_".contains(c)))
}

fn as_version_3_reads(line: &str) -> String {
    // A tab adds nothing to the indentation, and only `\n` ends a line.
    let margin = &line[..indent(line)];
    let rest = line.trim_start_matches([' ', '\t']);
    if rest.starts_with("- ") {
        return line.to_owned();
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
