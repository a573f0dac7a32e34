//! OpenCode reads a skill with `gray-matter`. If that fails, it takes values with a colon as text.

use std::borrow::Cow;

use chimera_model::{Diagnostic, Node};

use crate::loaders::{SkillFile, bounded, invalid, js_yaml, no_header};

pub(super) fn skill_fields<'a>(file: &SkillFile<'a>) -> Result<Cow<'a, Node>, Diagnostic> {
    let mut lines = file.text().lines();
    let first = lines.next().unwrap_or_default();
    if !matches!(first.strip_prefix("---").map(str::trim), Some("" | "yaml" | "yml")) {
        return Err(no_header());
    }
    // A header that is never closed runs to the end of the file.
    let header = bounded(lines.take_while(|line| !line.starts_with("---")))?;
    js_yaml::parse_version_3(file, &header).or_else(|error| {
        let retries =
            first == "---" && file.decoded.mark().is_none() && file.text().contains("\n---");
        if retries && let Ok(fields) = js_yaml::parse_version_3(file, &with_blocks(&header)) {
            return Ok(fields);
        }
        Err(invalid(&header, error))
    })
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
