//! Keeping out of the list what waits for a file to be touched.

use std::collections::HashSet;

use camino::Utf8Path;
use chimera_fs::with_slashes;
use chimera_model::{Scope, Skill, text};

use crate::catalog::candidate::{Candidate, Outcome};
use crate::files::layout::Layout;
use crate::files::patterns::{Case, Patterns};

const LONGEST_QUOTE: usize = 200;

/// Marks each loaded candidate whose folder is not touched, or whose `paths` match nothing that is.
pub(super) fn hold_back(candidates: &mut [Candidate], layout: &Layout<'_>) {
    let untouched = layout.nested.iter().filter(|nested| !nested.is_touched);
    let untouched: HashSet<&Utf8Path> = untouched.map(|nested| nested.dir.as_path()).collect();
    for candidate in candidates.iter_mut().filter(|found| found.outcome == Outcome::Loaded) {
        let folder = candidate.origin().nested_in().filter(|dir| untouched.contains(dir));
        let folder = folder.map(|dir| format!("a file in {}", with_slashes(dir)));
        let file = candidate.record.as_skill().and_then(|skill| awaited_file(skill, layout));
        let awaited = Vec::from_iter(folder.into_iter().chain(file)).join(", and ");
        if !awaited.is_empty() {
            let reason = format!("it is listed once the conversation has touched {awaited}");
            candidate.outcome = Outcome::Waiting(text::one_line(&reason));
        }
    }
}

/// What the `paths` of `skill` wait for, in words, unless they have it.
fn awaited_file(skill: &Skill, layout: &Layout<'_>) -> Option<String> {
    let (touched, written) = (layout.touched.as_ref()?, skill.paths());
    // Claude Code reads `src/**` as `src`, which is a folder of that name at any depth.
    let patterns = written.iter().map(|pattern| pattern.strip_suffix("/**").unwrap_or(pattern));
    if patterns.clone().all(|pattern| pattern == "**") {
        return None;
    }
    let patterns = Patterns::new(patterns, Case::Ignored);
    let matches_below = |start: &Utf8Path| {
        let inside = touched.range(start.to_owned()..);
        let mut inside =
            inside.map_while(|(path, &kind)| Some((path.strip_prefix(start).ok()?, kind)));
        inside.any(|(path, kind)| path != "" && patterns.verdict(path, kind) == Some(true))
    };
    // The author of a repository's skill cannot know in which of its folders a host starts.
    let origin = skill.origin();
    let nested = origin.nested_in().map(|dir| layout.project.join(dir));
    let file = origin.path().filter(|_| origin.scope() == Scope::Project);
    let level = layout.levels.iter().find(|level| file.is_some_and(|file| file.starts_with(level)));
    let own = nested.as_ref().or(level).filter(|own| **own != layout.project);
    if own.into_iter().chain([&layout.project]).any(|start| matches_below(start)) {
        return None;
    }
    let list = written.join(", ");
    Some(format!("a file that matches its `paths` ({})", text::shorten(&list, LONGEST_QUOTE)))
}
