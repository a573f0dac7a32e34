//! Warnings of a scan that a closer look clears, which only a check can afford.

use std::collections::HashSet;

use camino::Utf8Path;
use chimera_discovery::Catalog;
use chimera_fs::{FileSystem, is_clutter};
use chimera_model::{Code, Diagnostic, Form, Kind, is_skill_file};

use crate::compare::{Roles, Way};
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
    let roles = Roles::default();
    let is_described = |way: &Way<'_>| roles.of(*way, fs).is_some_and(|role| role.has_description);
    Way::all_in(catalog).filter(is_described).map(Way::path).collect()
}
