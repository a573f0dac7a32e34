//! Patterns of paths, as a `.gitignore` and a skill's `paths` have them.

use camino::Utf8Path;
use chimera_fs::FileKind;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// Braces nest, and the depth of the matcher's stack goes with theirs.
const LONGEST_PATTERN: usize = 1024;

/// Whether capitals and small letters differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    Matters,
    Ignored,
}

/// A list of patterns, of which the last that matches decides.
pub(crate) struct Patterns {
    globs: GlobSet,
    rules: Vec<Rule>,
}

struct Rule {
    is_negated: bool,
    is_for_folders: bool,
}

impl Patterns {
    /// A broken pattern matches nothing, and so does a list that is too large to compile.
    pub(crate) fn new<'a>(lines: impl Iterator<Item = &'a str>, case: Case) -> Patterns {
        let (mut globs, mut rules) = (GlobSetBuilder::new(), Vec::new());
        for line in lines.map(str::trim_end) {
            if line.is_empty() || line.starts_with('#') || line.len() > LONGEST_PATTERN {
                continue;
            }
            let rule =
                Rule { is_negated: line.starts_with('!'), is_for_folders: line.ends_with('/') };
            let pattern = line.strip_prefix('!').unwrap_or(line).trim_end_matches('/');
            // A pattern with a slash starts at the top, and any other is a name at any depth.
            let glob = if pattern.contains('/') {
                pattern.trim_start_matches("./").trim_start_matches('/').to_owned()
            } else {
                format!("**/{pattern}")
            };
            let glob = GlobBuilder::new(&glob)
                .literal_separator(true)
                .backslash_escape(true)
                .empty_alternates(true)
                .case_insensitive(case == Case::Ignored)
                .build();
            if let Ok(glob) = glob {
                globs.add(glob);
                rules.push(rule);
            }
        }
        Patterns { globs: globs.build().unwrap_or_default(), rules }
    }

    /// Whether they take `relative` or leave it out, if any of them speaks of that very path.
    pub(crate) fn verdict(&self, relative: &Utf8Path, kind: FileKind) -> Option<bool> {
        let mut matching = self.globs.matches(relative).into_iter().map(|at| &self.rules[at]);
        let last = matching.rfind(|rule| kind == FileKind::Folder || !rule.is_for_folders)?;
        Some(!last.is_negated)
    }
}
