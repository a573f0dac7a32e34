//! Whether other harnesses would load the skills that a check meets.

use std::collections::HashMap;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_model::{Diagnostic, Harness, Kind, Origin};

use crate::catalog::Catalog;
use crate::catalog::candidate::{Candidate, Outcome};
use crate::compare::{ComparedSkill, Comparison, Extent, drop_if_installed};
use crate::discovery::Discovery;
use crate::files::layout::Layout;

/// The harnesses that a check is for. With none, it reads nothing.
pub(super) struct Targets<'a> {
    harnesses: &'a [Harness],
    discovery: &'a Discovery,
    layout: &'a Layout<'a>,
    settings: &'a Settings,
    compared: HashMap<(Extent, Utf8PathBuf), Comparison>,
}

impl<'a> Targets<'a> {
    pub(super) fn new(
        harnesses: &'a [Harness],
        discovery: &'a Discovery,
        layout: &'a Layout<'a>,
        settings: &'a Settings,
    ) -> Targets<'a> {
        Targets { harnesses, discovery, layout, settings, compared: HashMap::new() }
    }

    /// Each skill of `scan` and of every harness, with its errors.
    pub(super) fn on_machine(&self, scan: &Catalog) -> Vec<(Origin, Vec<Diagnostic>)> {
        let Targets { harnesses, discovery, layout, settings, .. } = *self;
        if harnesses.is_empty() {
            return Vec::new();
        }
        let comparison =
            discovery.compare(Harness::ALL, layout, settings, Extent::Machine, scan.candidates());
        let judge = |skill: &ComparedSkill| {
            let errors = harnesses.iter().filter_map(|&it| skill.drop_by(it, layout.fs));
            (skill.origin().clone(), errors.collect())
        };
        comparison.skills().iter().map(judge).collect()
    }

    /// The errors for the skills in `named`. No harness's settings have a say.
    pub(super) fn at_paths(&mut self, named: &Catalog) -> Vec<Diagnostic> {
        let Targets { harnesses, discovery, layout, settings, .. } = *self;
        let is_asked = |it: &&Candidate| {
            !harnesses.is_empty()
                && it.is_skill_folder()
                && !matches!(it.outcome(), Outcome::SameFile(_))
        };
        let mut errors = Vec::new();
        for skill in named.candidates().iter().filter(is_asked) {
            let base = skill.origin().path().and_then(|path| base_of(path, layout));
            let compared = base.and_then(|(extent, dir)| {
                let comparison = self.compared.entry((extent, dir.into())).or_insert_with(|| {
                    let there = Layout::new(layout.fs, layout.host, layout.environment, dir);
                    discovery.compare(Harness::ALL, &there, settings, extent, &[])
                });
                comparison.find(skill.origin())
            });
            // A skill that is only linked into a harness's folder is published some other way.
            let lives_there =
                skill.origin().real_path().and_then(|it| base_of(it, layout)).is_some();
            errors.extend(harnesses.iter().filter_map(|&harness| match compared {
                Some(compared) if lives_there || compared.is_met_by(harness) => {
                    compared.drop_by(harness, layout.fs)
                }
                _ => drop_if_installed(skill, harness, layout.fs),
            }));
        }
        errors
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
