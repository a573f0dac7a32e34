//! Codex reads three keys with `serde_yaml`. If that fails, it quotes doubtful values and retries.

use std::borrow::Cow;

use chimera_model::{Diagnostic, Node};
use serde::Deserialize;

use super::source::{SkillFile, indent, invalid, strings};
use crate::syntax::yaml::strict;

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

pub(super) fn fields<'a>(file: &SkillFile<'a>) -> Result<Cow<'a, Node>, Diagnostic> {
    let is_fence = |line: &str| line.trim() == "---";
    let header = file.header(is_fence, |_, line| is_fence(line))?;
    if let Some(tree) = file.known(&header).filter(|tree| fits_known(tree)) {
        let text = |key| tree.get(key).and_then(Node::as_str);
        return Ok(Cow::Owned(listed(text("name"), text("description"))));
    }
    let known: Known = strict::deserialize(&header)
        .or_else(|error| strict::deserialize(&with_quotes(&header)).map_err(|_| error))
        .map_err(|error| invalid(&header, error))?;
    Ok(Cow::Owned(listed(known.name.as_deref(), known.description.as_deref())))
}

/// Whether [`Known`] is sure to take `tree`.
fn fits_known(tree: &Node) -> bool {
    let is_scalar = |map: &Node, key| map.get(key).is_none_or(|value| value.kind().is_some());
    let fits_metadata =
        |metadata: &Node| metadata.as_map().is_some() && is_scalar(metadata, "short-description");
    is_scalar(tree, "name")
        && is_scalar(tree, "description")
        && tree.get("metadata").is_none_or(fits_metadata)
}

/// Codex puts each text on one line, and takes a blank one for none.
fn listed(name: Option<&str>, description: Option<&str>) -> Node {
    let [name, description] = [name, description]
        .map(|text| text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" "));
    let fields = [("name", name.as_str()), ("description", description.as_str())];
    strings(fields.into_iter().filter(|(_, text)| !text.is_empty()))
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
    let starts_badly = || value.starts_with(['[', '{', '@', '`']) && strict::parse(value).is_err();
    !value.starts_with(['"', '\'']) && (has_colon || starts_badly())
}
