//! Whether other harnesses would load the skills that a check meets.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::{Layout, Part};
use chimera_discovery::{Catalog, Outcome};
use chimera_model::{Harness, Kind};

use super::Check;
use crate::compare::{Comparison, Extent, compare, compare_with, drop_if_installed};

impl Check<'_> {
    /// Judges each skill of `scan` and of every harness.
    pub(super) fn add_drops_on_machine(&mut self, scan: &Catalog) {
        let (harnesses, fs) = (&self.options.harnesses, self.layout.fs);
        if harnesses.is_empty() {
            return;
        }
        for skill in compare_with(self.scanner, scan, Harness::ALL).skills() {
            self.count(skill.origin(), Some(Part::Skills));
            self.diagnostics.extend(harnesses.iter().filter_map(|&it| skill.drop_by(it, fs)));
        }
    }

    /// Judges the skills of `given`, without any harness's settings.
    ///
    /// `compared` keeps the comparison of each home or project for the next call.
    pub(super) fn add_drops_at_paths(
        &mut self,
        given: &Catalog,
        compared: &mut HashMap<(Extent, Utf8PathBuf), Comparison>,
    ) {
        let (harnesses, layout) = (&self.options.harnesses, &self.layout);
        if harnesses.is_empty() {
            return;
        }
        let skills = given.candidates().iter().filter(|it| it.record().is_skill_folder());
        for skill in skills.filter(|it| !matches!(it.outcome(), Outcome::SameFile(_))) {
            let base = skill.origin().path().and_then(|path| base_of(path, layout));
            let compared = base.and_then(|(extent, dir)| {
                let comparison = compared.entry((extent, dir.into())).or_insert_with(|| {
                    let there = layout.at(dir);
                    compare(self.scanner, Harness::ALL, &there, self.settings, extent, &[])
                });
                comparison.find(skill.origin())
            });
            // A skill that is only linked into a harness's folder is published some other way.
            let lives_there =
                skill.origin().real_path().and_then(|it| base_of(it, layout)).is_some();
            self.diagnostics.extend(harnesses.iter().filter_map(|&harness| match compared {
                Some(compared) if lives_there || compared.is_met_by(harness) => {
                    compared.drop_by(harness, layout.fs)
                }
                _ => drop_if_installed(skill, harness, layout.fs),
            }));
        }
    }
}

/// The home or project that has `path` in some harness's folder of skills.
fn base_of<'a>(path: &'a Utf8Path, layout: &'a Layout<'_>) -> Option<(Extent, &'a Utf8Path)> {
    let in_home = Harness::ALL.iter().flat_map(|harness| harness.user_dirs(Kind::Skill));
    if in_home.filter_map(|dir| layout.environment.expand(dir)).any(|dir| path.starts_with(dir)) {
        return Some((Extent::Home, &layout.project));
    }
    path.ancestors().find_map(|above| {
        let mut dirs = Harness::ALL.iter().flat_map(|harness| harness.project_dirs(Kind::Skill));
        let dir = Utf8Path::new(dirs.find(|dir| above.ends_with(dir))?);
        Some((Extent::Project, above.ancestors().nth(dir.iter().count())?))
    })
}
