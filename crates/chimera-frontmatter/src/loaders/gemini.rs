//! Gemini CLI wants two strings. If YAML does not give both, it picks them out line by line.

use std::borrow::Cow;

use chimera_model::{Diagnostic, Node};

use super::js_yaml;
use super::source::{SkillFile, strings};

const KEYS: [&str; 2] = ["name", "description"];

pub(super) fn fields<'a>(file: &SkillFile<'a>) -> Result<Cow<'a, Node>, Diagnostic> {
    let is_fence = |line: &str| line.trim_end_matches([' ', '\t']) == "---";
    let header = file.header(
        // It passes over a second byte-order mark too.
        |line| is_fence(line.trim_start_matches('\u{FEFF}')),
        |index, line| index > 0 && is_fence(line),
    )?;
    match js_yaml::parse(file, &header) {
        Ok(fields) if KEYS.iter().all(|key| fields.get(key).and_then(Node::as_text).is_some()) => {
            Ok(fields)
        }
        _ => Ok(Cow::Owned(by_line(&header))),
    }
}

/// The last line for each key wins, in any case and at any depth.
fn by_line(header: &str) -> Node {
    let fields = header.lines().rev().filter_map(|line| {
        let (written, value) = line.split_once(':')?;
        let key = KEYS.iter().find(|key| written.trim().eq_ignore_ascii_case(key))?;
        let value = value.trim();
        let unquoted =
            ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
        Some((*key, unquoted.unwrap_or(value)))
    });
    strings(fields)
}

pub(super) fn listed_name(name: &str) -> String {
    name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-")
}
