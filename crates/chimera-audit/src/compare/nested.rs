//! What a harness makes of the skills in a project's nested folders.

use std::sync::Arc;

use camino::Utf8Path;
use chimera_discovery::steps::{FileFormat, Layout, NestedFolder, Nesting, Site};
use chimera_fs::{links, with_slashes};
use chimera_model::{Code, Diagnostic, Harness, Name, Row, Scope, Source};
use foldhash::{HashMap, HashSet};

use super::hindrance::{Hindrance, HindranceKind};

/// The folders that `harness` would read if it were started in one of the nested folders.
pub(super) fn sites(harness: Harness, layout: &Layout<'_>) -> Vec<Site> {
    let mut sites = Vec::new();
    for NestedFolder { dir: nested, .. } in &layout.nested {
        for skills in Row::of(harness).skills.project {
            let (label, dir) = (nested.join(skills), layout.project.join(nested).join(skills));
            let origin =
                layout.origin(Scope::Project, Source::foreign(&with_slashes(&label)), &dir);
            let mut site = Site::new(&dir, FileFormat::Skills, origin.with_nested_in(nested));
            site.rules.nesting = Nesting::Anywhere;
            sites.extend((!links::is_missing(layout.fs, &dir, &site.origin)).then_some(site));
        }
    }
    sites
}

/// Makes each nested skill wait that `harness` does not have yet, and prefixes those with a namesake.
///
/// `names` has what the harness would call a file in each of `sites` if it were started there.
pub(super) fn settle<'a>(
    harness: Harness,
    folders: &[NestedFolder],
    sites: impl Iterator<Item = &'a Site> + Clone,
    names: &mut [Result<Arc<str>, Hindrance>],
) {
    if folders.is_empty() {
        return;
    }
    let touched = folders.iter().filter(|folder| folder.is_touched);
    let touched: HashSet<&Utf8Path> = touched.map(|folder| folder.dir.as_path()).collect();
    // For each name, the nested folders that have it, and `None` for the project and the home.
    let mut holders = HashMap::<Arc<str>, HashSet<Option<&Utf8Path>>>::default();
    for (site, verdict) in sites.clone().zip(&mut *names) {
        let (Ok(name), None) = (&*verdict, site.origin.plugin()) else { continue };
        let nested = site.origin.nested_in();
        match nested.and_then(|dir| waiting(harness, site, dir, touched.contains(dir))) {
            Some(why) => *verdict = Err(why),
            None => drop(holders.entry(Arc::clone(name)).or_default().insert(nested)),
        }
    }
    for (site, verdict) in sites.zip(names) {
        if let (Ok(name), Some(dir)) = (verdict, site.origin.nested_in())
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
