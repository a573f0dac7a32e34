//! The words for tools that only the harnesses' rows have.

use std::sync::LazyLock;

use super::CanonicalTool;
use crate::{Harness, Row};

/// Each of those words with a tool that it means.
///
/// A word that a vocabulary has keeps that meaning, or a denial of `Write` would take Edit too.
static FOREIGN: LazyLock<Vec<(&str, CanonicalTool)>> = LazyLock::new(|| {
    let mut pairs = Vec::new();
    for (words, tools) in Harness::ALL.iter().flat_map(|&harness| Row::of(harness).tool_names) {
        for word in words.iter().filter(|word| CanonicalTool::named(word).is_none()) {
            let tools = tools.iter().copied().filter_map(CanonicalTool::named);
            pairs.extend(tools.map(|tool| (*word, tool)));
        }
    }
    pairs
});

impl CanonicalTool {
    /// The words for it that other harnesses have and no [`Vocabulary`](super::Vocabulary) has.
    pub fn foreign_names(self) -> impl Iterator<Item = &'static str> {
        FOREIGN.iter().filter(move |(_, tool)| *tool == self).map(|(word, _)| *word)
    }

    /// Whether `name`, in any case, is a tool's in some vocabulary or harness.
    pub fn is_named_anywhere(name: &str) -> bool {
        CanonicalTool::named(name).is_some()
            || CanonicalTool::named_elsewhere(name).next().is_some()
    }

    /// The tools that have `name`, in any case, among their [`foreign_names`](Self::foreign_names).
    pub fn named_elsewhere(name: &str) -> impl Iterator<Item = CanonicalTool> {
        FOREIGN.iter().filter(|(word, _)| word.eq_ignore_ascii_case(name)).map(|(_, tool)| *tool)
    }
}
