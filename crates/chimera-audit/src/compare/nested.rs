//! What a harness makes of the skills and agents in a project's nested folders.

use std::sync::Arc;

use camino::Utf8Path;
use chimera_discovery::steps::{Layout, NestedFolder, Nesting, Site};
use chimera_fs::{links, with_slashes};
use chimera_model::{Code, Diagnostic, Harness, Kind, Name, Row, Scope, Source};
use foldhash::{HashMap, HashSet};

use super::hindrance::{Hindrance, HindranceKind};
use super::plan;
use super::verdicts::{Loading, Verdict};

/// The folders that `harness` would read if it were started in one of the nested folders.
pub(super) fn sites(harness: Harness, kind: Kind, layout: &Layout<'_>) -> Vec<Site> {
    let mut sites = Vec::new();
    for NestedFolder { dir: nested, .. } in &layout.nested {
        for (own, format) in plan::folders(harness, kind, |paths| paths.project) {
            let (label, dir) = (nested.join(own), layout.project.join(nested).join(own));
            let origin =
                layout.origin(Scope::Project, Source::foreign(&with_slashes(&label)), &dir);
            let mut site = Site::new(&dir, format, origin.with_nested_in(nested));
            site.rules.nesting = Nesting::Anywhere;
            sites.extend((!links::is_missing(layout.fs, &dir, &site.origin)).then_some(site));
        }
    }
    sites
}

/// Makes each nested file wait that `harness` does not have yet, and prefixes those with a namesake.
///
/// `verdicts` has what the harness would make of a file in each of `sites` if it were started there.
pub(super) fn settle<'a>(
    harness: Harness,
    folders: &[NestedFolder],
    sites: impl Iterator<Item = &'a Site> + Clone,
    verdicts: &mut [Verdict],
) {
    if folders.is_empty() {
        return;
    }
    let touched = folders.iter().filter(|folder| folder.is_touched);
    let touched: HashSet<&Utf8Path> = touched.map(|folder| folder.dir.as_path()).collect();
    // For each name, the nested folders that have it, and `None` for the project and the home.
    let mut holders = HashMap::<Arc<str>, HashSet<Option<&Utf8Path>>>::default();
    for (site, verdict) in sites.clone().zip(&mut *verdicts) {
        let (Ok(Loading { name, .. }), None) = (&*verdict, site.origin.plugin()) else { continue };
        let nested = site.origin.nested_in();
        match nested.and_then(|dir| waiting(harness, site, dir, touched.contains(dir))) {
            Some(why) => *verdict = Err(why),
            None => drop(holders.entry(Arc::clone(name)).or_default().insert(nested)),
        }
    }
    for (site, verdict) in sites.zip(verdicts) {
        if let (Ok(Loading { name, .. }), Some(dir)) = (verdict, site.origin.nested_in())
            && holders[name].len() > 1
        {
            *name = format!("{}:{name}", Name::of_folder(dir)).into();
        }
    }
}

fn waiting(harness: Harness, site: &Site, dir: &Utf8Path, is_touched: bool) -> Option<Hindrance> {
    let follows = Row::of(harness).nested_skills.iter().any(|skills| site.dir.ends_with(skills));
    let reason = match (follows, is_touched) {
        (true, true) => return None,
        (true, false) => format!("it is loaded once a file in {} is touched", with_slashes(dir)),
        (false, _) => {
            format!("it is loaded only by a session that starts in {}", with_slashes(dir))
        }
    };
    Some(Hindrance::new(HindranceKind::Waiting, Diagnostic::new(Code::HarnessRejects, reason)))
}
