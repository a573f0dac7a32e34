//! A path that is given holds someone's source, which is judged by what it becomes when installed.

use std::collections::HashSet;

use camino::Utf8Path;
use chimera_discovery::steps::{Layout, PluginFiles, Site};
use chimera_discovery::{Candidate, Catalog, Outcome};
use chimera_model::{Code, Diagnostic, Harness, Kind, Origin};

/// What only this library does with a file, or what depends on where the file ends up.
const OUR_POLICY: [Code; 8] = [
    Code::FieldIgnored,
    Code::PermissionModeIgnored,
    Code::ScopeDropped,
    Code::DenialWidened,
    Code::RemoteAgent,
    Code::UserMemoryIgnored,
    Code::MemoryDisabled,
    Code::PreloadSkipped,
];

/// Lets a plugin's links lead anywhere in its marketplace, since Claude Code installs copies of those.
pub(super) fn open_marketplace(site: &mut Site, layout: &Layout<'_>) {
    let Some(dir) = site.origin.plugin().map(|plugin| plugin.dir()) else { return };
    let top = layout.repository_of(dir);
    let mut above = dir.ancestors().take_while(|dir| top.is_none_or(|top| dir.starts_with(top)));
    if let Some(root) = above.find(|dir| !layout.fs.is_missing(&dir.join(PluginFiles::MARKETPLACE)))
    {
        site.origin = site.origin.clone().with_boundary(root);
    }
}

/// Leaves out of `found` what the author of `catalogs` has no need to mend.
pub(super) fn sift(found: &mut Vec<Diagnostic>, catalogs: &[Catalog]) {
    found.retain(|problem| match problem.code() {
        Code::PlaceholderInCode => !problem.path().is_some_and(is_never_claudes),
        code => !OUR_POLICY.contains(&code),
    });
    let candidates = catalogs.iter().flat_map(Catalog::candidates);
    let variants = candidates.filter(|candidate| is_variant(candidate));
    let variants: HashSet<_> = variants.map(|variant| variant.origin().path()).collect();
    for problem in found {
        if problem.code() == Code::NameClash && variants.contains(&problem.path()) {
            *problem = Diagnostic::new(Code::Shadowed, problem.problem()).with_path(problem.path());
        }
    }
}

/// Whether `file` is among another harness's own skills, where no argument replaces a `$1`.
///
/// The skills in `.agents` are meant for all, and are often linked into Claude Code's folder.
fn is_never_claudes(file: &Utf8Path) -> bool {
    let shared = Harness::Claude.project_dirs(Kind::Skill);
    let dirs = Harness::ALL.iter().flat_map(|harness| harness.project_dirs(Kind::Skill));
    dirs.filter(|dir| !shared.contains(dir) && !dir.starts_with(".agents/"))
        .any(|dir| file.ancestors().any(|above| above.ends_with(dir)))
}

/// Whether a skill's namesake is in another group, as with `en/pdf` and `zh/pdf`, or `archive/pdf`.
///
/// Such skills are installed one at a time, and Claude Code does not look into a group.
fn is_variant(candidate: &Candidate) -> bool {
    fn group(origin: &Origin) -> Option<&Utf8Path> {
        origin.path()?.ancestors().nth(2)
    }
    let Outcome::Shadowed(winner) = candidate.outcome() else { return false };
    candidate.record().is_skill_folder() && group(candidate.origin()) != group(winner)
}
