//! Copilot CLI reads the whole header with `serde_yaml`, and repairs nothing.

use chimera_model::Diagnostic;

use super::source::{header, invalid};
use crate::header::yaml::{Fields, Yaml, parse_strict};

pub(super) fn fields(text: &str) -> Result<Fields, Diagnostic> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let header = header(text, is_fence, |_, line| is_fence(line))?;
    match parse_strict(&header).map_err(|error| invalid(&header, error))? {
        Yaml::Mapping(fields) => Ok(fields),
        _ => Ok(Fields::new()),
    }
}

pub(super) fn listed_name(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join("-")
}
