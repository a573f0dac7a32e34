//! Where skills are looked for, highest-ranked first.

use chimera_config::Key;
use chimera_model::{Kind, Origin, Scope, Source};

use crate::candidate::Item;
use crate::discovery::Search;
use crate::folders::{Folder, is_relative};
use crate::root::Holds;
use crate::scan::Scan;
use crate::{bundled, plugins};

/// What `skills.scan-project` puts before the allowlist.
const PROJECT_DIRS: [&str; 3] = [".claude/skills", ".agents/skills", ".codex/skills"];

pub(crate) fn search_native(search: &Search<'_>, scan: &mut Scan<'_>) {
    let (host, sources) = (&search.discovery.host, &search.discovery.sources);
    scan.hosts_own(Kind::Skill, host, sources.skills.iter().cloned().map(Item::Skill));
    let added = sources.skill_dirs.iter().map(|dir| (dir.as_str(), Holds::Skills));
    search.folders(&search.native_folders("skills", Holds::Skills, added), scan);

    if scan.settings.bundled() {
        scan.in_memory(Kind::Skill, bundled::origin(), bundled::skills());
    } else if host.is_chimera() {
        scan.off(Kind::Skill, bundled::origin(), vec![Key::Bundled]);
    }
}

pub(crate) fn search_foreign(search: &Search<'_>, scan: &mut Scan<'_>) {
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
        let source = Source::foreign(entry);
        if needs.is_empty() {
            search
                .folders(&[Folder { entry: entry.to_owned(), holds: Holds::Skills, source }], scan);
        } else {
            let scope = if is_relative(entry) { Scope::Project } else { Scope::User };
            scan.off(Kind::Skill, Origin::new(scope, source), needs);
        }
    }

    let needs = needs(Some((Key::ScanPlugins, settings.scan_plugins())));
    if needs.is_empty() {
        search.plugins(Kind::Skill, scan);
    } else {
        scan.off(Kind::Skill, plugins::unsearched(), needs);
    }
}
