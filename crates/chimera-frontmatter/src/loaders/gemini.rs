//! Gemini CLI wants two strings. If YAML does not give both, it picks them out line by line.

use chimera_model::Diagnostic;

use super::js_yaml;
use super::source::{MARK, header};
use crate::header::yaml::{Fields, Yaml};

const KEYS: [&str; 2] = ["name", "description"];

pub(super) fn fields(text: &str) -> Result<Fields, Diagnostic> {
    let is_fence = |line: &str| line.trim_end_matches([' ', '\t']) == "---";
    let header = header(
        text,
        |line| is_fence(line.trim_start_matches(MARK)),
        |index, line| index > 0 && is_fence(line),
    )?;
    let has_both = |all: &Fields| KEYS.iter().all(|key| all.get(key).is_some_and(Yaml::is_string));
    Ok(js_yaml::parse(&header).ok().filter(has_both).unwrap_or_else(|| by_line(&header)))
}

/// The last line for each key wins, in any case and at any depth.
fn by_line(header: &str) -> Fields {
    let pairs = header.lines().filter_map(|line| {
        let (written, value) = line.split_once(':')?;
        let key = KEYS.iter().find(|key| written.trim().eq_ignore_ascii_case(key))?;
        let value = value.trim();
        let unquoted =
            ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
        Some(((*key).into(), unquoted.unwrap_or(value).into()))
    });
    pairs.collect()
}

pub(super) fn listed_name(name: &str) -> String {
    name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-")
}
