//! The skills that chimera-run finds and a scan passes over.
//!
//! Looking for them means listing every skill's folder, which only a check can afford.

use std::collections::HashSet;

use chimera_discovery::Catalog;
use chimera_fs::FileSystem;
use chimera_model::limits::SKILL_DEPTH;
use chimera_model::{Code, Diagnostic, SKILL_FILE};

use crate::survey::SKIPPED;

/// Warns of each `SKILL.md` in Chimera's own folders that lies in a skill or in a dot folder.
pub(super) fn passed_over(catalog: &Catalog, fs: &dyn FileSystem) -> Vec<Diagnostic> {
    // A scan that was cut short has passed over ordinary skills too.
    let is_whole = catalog.diagnostics().iter().all(|problem| problem.code() != Code::ScanLimit);
    let places =
        catalog.places().iter().filter(|place| place.conventions().has_nested_skills && is_whole);
    let met: HashSet<_> =
        catalog.candidates().iter().filter_map(|candidate| candidate.origin().path()).collect();
    let files = places.filter_map(|place| place.dir()).flat_map(|dir| {
        let tree = chimera_fs::list(fs, dir, SKILL_DEPTH, |_, name, _| !SKIPPED.contains(&name));
        let files = tree.entries.into_iter().filter(|(path, _)| path.ends_with(SKILL_FILE));
        files.map(|(path, _)| dir.join(path))
    });
    let problem =
        "Chimera loads a skill in a dot folder or in another skill, but it is not loaded here";
    let warning = Diagnostic::new(Code::ChimeraDiffers, problem)
        .with_remedy("if it is meant as a skill, move its folder beside the others");
    files
        .filter(|path| !met.contains(&**path))
        .map(|path| warning.clone().with_path(&*path))
        .collect()
}
