//! OpenCode reads with `gray-matter`. If that fails, it takes values with a colon as text.

use chimera_model::Diagnostic;

use super::js_yaml;
use super::source::{MARK, bounded, invalid, no_header};
use crate::header::yaml::Fields;

pub(super) fn fields(text: &str) -> Result<Fields, Diagnostic> {
    let mut lines = text.strip_prefix(MARK).unwrap_or(text).lines();
    let language = lines.next().and_then(|line| line.strip_prefix("---")).map(str::trim);
    if !matches!(language, Some("" | "yaml" | "yml")) {
        return Err(no_header());
    }
    // A header that is never closed runs to the end of the file.
    let header = bounded(lines.take_while(|line| !line.starts_with("---")))?;
    let retries = text.lines().next() == Some("---") && text.contains("\n---");
    js_yaml::parse_version_3(&header)
        .or_else(|error| {
            let retried = retries.then(|| js_yaml::parse_version_3(&with_blocks(&header)).ok());
            retried.flatten().ok_or(error)
        })
        .map_err(|error| invalid(&header, error))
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
