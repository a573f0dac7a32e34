//! Loading for a host that wants only a loader, and has no name or settings to give.

use std::path::Path;

use camino::Utf8Path;
use chimera_config::{Environment, Settings};
use chimera_fs::not_utf8;
use chimera_model::{Code, Diagnostic, Host, SKILL_FILE, Skill, skill_folder};

use crate::{Catalog, Discovery, Outcome, Root, read_skill};

/// Finds the skills and agents in `roots`, of which the first to have a name wins it.
///
/// A root that is relative, or that lies in `project`, holds repository files. No settings are
/// read, and `~` is this process's home. A [`Discovery`] takes another home or file system, and
/// keeps a cache. This blocks on the disk.
pub fn scan_roots(project: impl AsRef<Path>, roots: impl IntoIterator<Item = Root>) -> Catalog {
    let host = Host::default();
    let settings = Settings::new(&host);
    let project = project.as_ref();
    let mut discovery =
        Discovery::new(&*project.to_string_lossy(), host, Environment::from_process());
    discovery.unusable_project = project.to_str().is_none().then(|| not_utf8(project));
    discovery.heeds_switches = false;
    discovery.with_plan(roots).scan(&settings)
}

/// Reads one skill, with its body. `path` is its folder or its `SKILL.md`.
///
/// The path is taken as [`scan_roots`] takes a root, so a link in `project` may not lead out of
/// it. This blocks on the disk.
pub fn read_skill_at(
    project: impl AsRef<Path>,
    path: impl AsRef<Path>,
) -> Result<Skill, Diagnostic> {
    let path = Utf8Path::from_path(path.as_ref()).ok_or_else(|| not_utf8(&path))?;
    let dir = skill_folder(path).unwrap_or(path);
    let catalog = scan_roots(project, [Root::skills(dir).with_depth(0)]);
    if let Some(skill) = catalog.skills().first() {
        return read_skill(skill);
    }
    if let Some(Outcome::Rejected(reason)) =
        catalog.candidates().first().map(|first| first.outcome())
    {
        return Err(reason.clone());
    }
    // Skills further down draw a warning, but they are not why this one is missing.
    let cause = catalog.diagnostics().iter().find(|problem| problem.code() != Code::DepthLimit);
    Err(cause.cloned().unwrap_or_else(|| {
        Diagnostic::new(Code::Unreadable, "there is no skill here")
            .with_remedy(format!("give the path of a `{SKILL_FILE}`, or of its folder"))
            .with_path(path)
    }))
}
