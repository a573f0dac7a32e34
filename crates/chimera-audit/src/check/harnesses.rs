//! Whether other harnesses would load the skills that a check meets.

use std::collections::HashMap;

use camino::Utf8Path;
use chimera_discovery::steps::{Layout, Part};
use chimera_discovery::{Catalog, Outcome};
use chimera_model::{Harness, Kind};

use super::Checker;
use crate::compare::{Extent, drop_if_installed};

impl Checker<'_> {
    /// Judges each skill of `scan` and of every harness.
    pub(super) fn add_drops_on_machine(&mut self, scan: &Catalog) {
        if self.options.harnesses.is_empty() {
            return;
        }
        for skill in self.comparer.on_machine(scan, None).skills() {
            self.count(skill.origin(), Some(Part::Skills));
            for &harness in &self.options.harnesses {
                self.diagnostics.extend(skill.drop_by(harness, &self.comparer.verdicts));
            }
        }
    }

    /// Judges the skills that were `given`, without any harness's settings.
    pub(super) fn add_drops_at_paths(&mut self, given: &[Catalog]) {
        let Checker { layout, settings, options, comparer, diagnostics, .. } = self;
        if options.harnesses.is_empty() {
            return;
        }
        let mut comparisons = HashMap::new();
        for skill in given.iter().flat_map(Catalog::candidates) {
            if !skill.record().is_skill_folder() || matches!(skill.outcome(), Outcome::SameFile(_))
            {
                continue;
            }
            let origin = skill.origin();
            let compared =
                origin.path().and_then(|path| base_of(path, layout)).and_then(|(extent, dir)| {
                    let compare = || comparer.in_folders(&layout.at(dir), settings, extent);
                    comparisons.entry((extent, dir)).or_insert_with(compare).find(origin)
                });
            // A skill that is only linked into a harness's folder is published some other way.
            let lives_there = origin.real_path().and_then(|real| base_of(real, layout)).is_some();
            for &harness in &options.harnesses {
                diagnostics.extend(match compared {
                    Some(compared) if lives_there || compared.is_met_by(harness) => {
                        compared.drop_by(harness, &comparer.verdicts)
                    }
                    _ => drop_if_installed(skill, harness, &comparer.verdicts),
                });
            }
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
