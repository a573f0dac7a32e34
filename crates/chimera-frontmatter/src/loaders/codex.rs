//! Codex reads three keys with `serde_yaml`. If that fails, it quotes doubtful values and retries.

use chimera_model::Diagnostic;
use serde::Deserialize;

use super::source::{header, indent, invalid};
use crate::header::yaml::{Fields, Yaml, parse_strict};

/// Other keys may repeat and hold anything. Any scalar counts as a string.
#[derive(Deserialize)]
#[serde(expecting = "`key: value` lines")]
struct Known {
    name: Option<String>,
    description: Option<String>,
    #[serde(default, rename = "metadata")]
    _metadata: Metadata,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "indented `key: value` lines")]
struct Metadata {
    #[serde(rename = "short-description")]
    _short_description: Option<String>,
}

pub(super) fn fields(text: &str) -> Result<Fields, Diagnostic> {
    let is_fence = |line: &str| line.trim() == "---";
    let header = header(text, is_fence, |_, line| is_fence(line))?;
    let known: Known = parse_strict(&header)
        .or_else(|error| parse_strict(&with_quotes(&header)).map_err(|_| error))
        .map_err(|error| invalid(&header, error))?;
    let fields = [("name", known.name), ("description", known.description)].into_iter();
    let fields = fields.filter_map(|(key, text)| {
        let text = text?.split_whitespace().collect::<Vec<_>>().join(" ");
        (!text.is_empty()).then(|| (key.into(), text.into()))
    });
    Ok(fields.collect())
}

/// Quotes each doubtful value that does not stand inside a block of text.
fn with_quotes(header: &str) -> String {
    let mut block_margin = None;
    let lines = header.lines().map(|line| {
        block_margin.take_if(|margin| indent(line) <= *margin && !line.trim().is_empty());
        match key_and_value(line).filter(|_| block_margin.is_none()) {
            Some((_, value)) if value.starts_with(['|', '>']) => block_margin = Some(indent(line)),
            Some((key, value)) if is_doubtful(value) => {
                return format!("{key}: '{}'", value.replace('\'', "''"));
            }
            _ => {}
        }
        line.to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Splits `key: value # comment`, and drops the comment.
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let mut hashes = rest.match_indices('#').map(|(at, _)| &rest[..at]);
    let value = hashes.find(|before| before.ends_with(char::is_whitespace)).unwrap_or(rest);
    (!key.trim().is_empty() && rest.starts_with(char::is_whitespace)).then(|| (key, value.trim()))
}

/// Whether it is like `Use when: asked` or `[file] [line]`.
fn is_doubtful(value: &str) -> bool {
    let has_colon = value.split(':').skip(1).any(|after| after.starts_with(char::is_whitespace));
    let starts_badly =
        || value.starts_with(['[', '{', '@', '`']) && parse_strict::<Yaml>(value).is_err();
    !value.starts_with(['"', '\'']) && (has_colon || starts_badly())
}
