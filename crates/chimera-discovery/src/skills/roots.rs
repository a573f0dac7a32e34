//! Where skills are looked for, highest-ranked first.

use chimera_config::Key;
use chimera_model::{Code, Diagnostic, Kind, Origin, Scope, Source};

use crate::layout::Layout;
use crate::root::{Holds, Root};
use crate::scan::Scan;
use crate::{Discovery, bundled};

/// What `skills.scan-project` puts before the allowlist.
const PROJECT_DIRS: [&str; 3] = [".claude/skills", ".agents/skills", ".codex/skills"];

pub(crate) fn search_native(discovery: &Discovery, layout: &Layout, scan: &mut Scan<'_>) {
    let host = &discovery.host;
    let project = layout.at_each_level(&format!("{}/skills", host.folder()), &host.source());
    let user = discovery
        .environment
        .host_dir(host)
        .map(|dir| (dir.join("skills"), Origin::new(Scope::User, host.source())));
    for (dir, origin) in project.into_iter().chain(user) {
        scan.search(&Root { dir, holds: Holds::Skills, origin });
    }
    if scan.settings.bundled() {
        scan.in_memory(Kind::Skill, bundled::origin(), bundled::skills());
    } else {
        scan.off(Kind::Skill, bundled::origin(), vec![Key::Bundled]);
    }
}

pub(crate) fn search_foreign(discovery: &Discovery, layout: &Layout, scan: &mut Scan<'_>) {
    let settings = scan.settings;
    // The switches that are off, of `scan-foreign` and one more.
    let needs = |also: Option<(Key, bool)>| -> Vec<Key> {
        let switches = [(Key::ScanForeign, settings.scan_foreign())].into_iter().chain(also);
        switches.filter(|(_, on)| !on).map(|(key, _)| key).collect()
    };
    let in_project =
        PROJECT_DIRS.map(|entry| (entry, needs(Some((Key::ScanProject, settings.scan_project())))));
    let allowlist = settings.foreign_dirs().iter().map(|entry| (entry.as_str(), needs(None)));
    for (entry, needs) in in_project.into_iter().chain(allowlist) {
        if needs.is_empty() {
            search_entry(entry, discovery, layout, scan);
        } else {
            let scope = if is_relative(entry) { Scope::Project } else { Scope::User };
            scan.off(Kind::Skill, Origin::new(scope, Source::foreign(entry)), needs);
        }
    }
}

fn is_relative(entry: &str) -> bool {
    let path = camino::Utf8Path::new(entry);
    path.is_relative() && !path.starts_with("~")
}

fn search_entry(entry: &str, discovery: &Discovery, layout: &Layout, scan: &mut Scan<'_>) {
    let source = Source::foreign(entry);
    let places = if is_relative(entry) {
        layout.at_each_level(entry, &source)
    } else if let Some(dir) = discovery.environment.expand(entry) {
        let origin = layout.origin_of(&dir, source);
        vec![(dir, origin)]
    } else {
        let problem = format!("`{entry}` was not searched, because no home folder is known");
        return scan.diagnostics.push(Diagnostic::new(Code::HomeUnknown, problem));
    };
    for (dir, origin) in places {
        scan.search(&Root { dir, holds: Holds::Skills, origin });
    }
}
