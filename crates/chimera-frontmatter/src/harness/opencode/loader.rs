//! OpenCode reads a header with `gray-matter`. If that fails, it takes values with a colon as text.

use std::borrow::Cow;

use chimera_model::{Diagnostic, Node};

use crate::loaders::{SkillFile, as_object, bounded, invalid, js_yaml, no_header};
use crate::syntax::SyntaxError;

pub(super) fn skill_fields<'a>(file: &SkillFile<'a>) -> Result<Cow<'a, Node>, Diagnostic> {
    let header = header(file)?.ok_or_else(no_header)?;
    parse(file, &header).map_err(|error| invalid(&header, error))
}

/// The keys of an agent, which needs none: without a header, all of the file is its prompt.
///
/// `gray-matter` remembers a text that it has failed on as one with no header. So a broken header
/// drops the file only if the second try is on another text. Otherwise the fault comes with no keys.
pub(super) fn agent_fields(file: &SkillFile<'_>) -> Result<(Node, Option<Diagnostic>), Diagnostic> {
    let header = header(file)?.filter(|_| file.require_not_utf16().is_ok()).unwrap_or_default();
    match parse(file, &header) {
        Ok(fields) => Ok((as_object(&fields), None)),
        Err(error) if error.is_too_complex() || rewritten(file, &header).is_some() => {
            Err(invalid(&header, error))
        }
        Err(error) => Ok((Node::default(), Some(invalid(&header, error)))),
    }
}

fn header(file: &SkillFile<'_>) -> Result<Option<String>, Diagnostic> {
    let mut lines = file.text().lines();
    let first = lines.next().unwrap_or_default();
    if !matches!(first.strip_prefix("---").map(str::trim), Some("" | "yaml" | "yml")) {
        return Ok(None);
    }
    // A header that is never closed runs to the end of the file.
    bounded(lines.take_while(|line| !line.starts_with("---"))).map(Some)
}

fn parse<'a>(file: &SkillFile<'a>, header: &str) -> Result<Cow<'a, Node>, SyntaxError> {
    js_yaml::parse_version_3(file, header).or_else(|error| {
        let second =
            rewritten(file, header).and_then(|header| js_yaml::parse_version_3(file, &header).ok());
        second.ok_or(error)
    })
}

/// The header of the second try, if that changes the file, even if only its line ends.
fn rewritten(file: &SkillFile<'_>, header: &str) -> Option<String> {
    let text = file.text();
    let is_fenced = text.lines().next() == Some("---")
        && file.decoded.mark().is_none()
        && text.contains("\n---");
    let second = with_blocks(header);
    (is_fenced && !text.contains(&second)).then_some(second)
}

/// Keys that are indented or have a hyphen, such as `argument-hint`, are left as they are.
fn with_blocks(header: &str) -> String {
    let is_word = |key: &str| {
        key.starts_with(|c: char| !c.is_ascii_digit())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let lines = header.lines().map(|line| {
        match line.split_once(':').map(|(key, value)| (key.trim_end(), value.trim())) {
            Some((key, value))
                if is_word(key) && value.contains(':') && !value.starts_with(['"', '\'']) =>
            {
                format!("{key}: |-\n  {value}")
            }
            _ => line.to_owned(),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}
