//! Warnings of a scan that a closer look clears, which only a check can afford.

use std::collections::{HashMap, HashSet};

use camino::Utf8Path;
use chimera_discovery::Catalog;
use chimera_discovery::steps::document;
use chimera_frontmatter::Dialect;
use chimera_fs::{FileSystem, is_clutter, join_plainly};
use chimera_model::{Code, Diagnostic, Form, Harness, Kind, Node, is_skill_file};

use crate::survey::DEEPEST;

/// The diagnostics of `catalog` that still stand.
pub(super) fn standing(catalog: &Catalog, fs: &dyn FileSystem) -> Vec<Diagnostic> {
    let described = described_in_settings(catalog, fs);
    let stands = |problem: &&Diagnostic| match (problem.code(), problem.path()) {
        (Code::DepthLimit, Some(dir)) => may_hide_definitions(dir, catalog, fs),
        (Code::DescriptionMissing, Some(file)) => !described.contains(&file),
        _ => true,
    };
    catalog.diagnostics().iter().filter(stands).cloned().collect()
}

/// Whether anything is lost where a walk has stopped at `dir`.
fn may_hide_definitions(dir: &Utf8Path, catalog: &Catalog, fs: &dyn FileSystem) -> bool {
    let is_among_skills = catalog.places().iter().any(|place| {
        place.kind() == Kind::Skill
            && place.form() != Some(Form::Command)
            && place.dir().is_some_and(|top| dir.starts_with(top))
    });
    !is_among_skills || {
        let tree = chimera_fs::list(fs, dir, DEEPEST, |_, name, _| !is_clutter(name));
        let mut names = tree.entries.iter().filter_map(|(path, _)| path.file_name());
        !tree.diagnostics.is_empty() || names.any(is_skill_file)
    }
}

/// Codex's agents whose description is in the `config.toml` that points to their file.
fn described_in_settings<'c>(catalog: &'c Catalog, fs: &dyn FileSystem) -> HashSet<&'c Utf8Path> {
    let (mut by_folder, mut described) = (HashMap::new(), HashSet::new());
    for candidate in catalog.candidates() {
        let (place, origin) = (catalog.place_of(candidate), candidate.origin());
        let is_codex = place.dialect() == Some(Dialect::of(Harness::Codex));
        let dir = place.dir().filter(|_| is_codex);
        // A file that is checked alone is a place of its own.
        let dir = dir.and_then(|dir| dir.ancestors().find(|dir| dir.ends_with("agents"))?.parent());
        let Some((dir, path)) = dir.zip(origin.path()) else { continue };
        let files: &HashSet<_> = by_folder.entry(dir).or_insert_with(|| {
            let settings = document::read(fs, &dir.join("config.toml"), origin, &mut Vec::new());
            let file_of = |(_, role): (_, &Node)| {
                role["description"].as_text()?;
                Some(join_plainly(dir, role["config_file"].as_text()?))
            };
            settings.unwrap_or_default()["agents"].fields().filter_map(file_of).collect()
        });
        described.extend(files.contains(path).then_some(path));
    }
    described
}
