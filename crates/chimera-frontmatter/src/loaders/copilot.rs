//! Copilot CLI reads the whole header with `serde_yaml`, and repairs nothing.

use std::borrow::Cow;

use chimera_model::{Diagnostic, Node};

use super::source::{SkillFile, invalid};

pub(super) fn fields<'a>(file: &SkillFile<'a>) -> Result<Cow<'a, Node>, Diagnostic> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let header = file.header(is_fence, |_, line| is_fence(line))?;
    file.parse(&header).map_err(|error| invalid(&header, error))
}

pub(super) fn listed_name(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join("-")
}
