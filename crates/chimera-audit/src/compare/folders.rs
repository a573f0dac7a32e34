//! The folders that each harness reads, and all that lies in them.

use std::collections::{BTreeSet, HashMap};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_discovery::steps::{
    Findings, IdlePlugin, Layout, Located, Part, Scanner, Site, converted_commands,
};
use chimera_discovery::{Candidate, Root, ScanStats};
use chimera_model::{Diagnostic, Harness, Kind, Review, Row, Source, is_skill_file};
use foldhash::HashSet;

use super::nested;
use crate::audit::with_review;

/// How much a comparison reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    /// The project's folders and the home's, with plugins and each harness's settings.
    Machine,
    /// The project's folders alone.
    Project,
    /// The home's folders alone.
    Home,
}

/// A site with every file in it that some harness might take for a skill.
pub(super) struct WalkedSite {
    pub(super) site: Site,
    pub(super) candidates: Vec<Candidate>,
    /// The folders that hold a skill.
    skill_dirs: HashSet<Box<str>>,
}

impl WalkedSite {
    /// Whether `dir`, which is relative to the site, holds a skill.
    pub(super) fn has_skill_in(&self, dir: &Utf8Path) -> bool {
        let mut whole = self.site.dir.clone();
        whole.extend(dir);
        self.skill_dirs.contains(whole.as_str())
    }
}

/// All that one harness looks through.
pub(super) struct Route {
    pub(super) harness: Harness,
    /// Positions among the [walked sites](Folders::walked), highest-ranked first.
    pub(super) sites: Vec<usize>,
    /// The real folders among its skills that it takes for plugins.
    pub(super) plugins: BTreeSet<Utf8PathBuf>,
    /// The plugins that it knows of and does not load.
    pub(super) idle: Vec<IdlePlugin>,
}

/// The folders of some harnesses. Each is walked once, however many of them read it.
pub(super) struct Folders {
    pub(super) routes: Vec<Route>,
    pub(super) walked: Vec<WalkedSite>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Folders {
    pub(super) fn walk(
        scanner: &Scanner<'_>,
        harnesses: &[Harness],
        layout: &Layout<'_>,
        settings: &Settings,
        extent: Extent,
    ) -> Folders {
        let settings = &with_review(settings, Review::Off);
        let diagnostics = layout.problem.iter().cloned().collect();
        let mut folders = Folders { routes: Vec::new(), walked: Vec::new(), diagnostics };
        let mut positions = HashMap::new();
        for &harness in harnesses {
            let (plan, mut findings) = (plan(harness, layout, extent), Findings::default());
            let located = Located::all(&plan, &[Part::Skills], layout, settings, &mut findings);
            let (sites, plugins) = Default::default();
            let mut route = Route { harness, sites, plugins, idle: findings.idle_plugins };
            let nested = nested::sites(harness, layout);
            let converted =
                (extent == Extent::Machine).then(|| converted_commands(harness, layout));
            let sites = located.into_iter().filter_map(|located| match located {
                Located::Site(site) => Some(site),
                Located::Settled(..) => None,
            });
            for mut site in sites.chain(converted.unwrap_or_default()).chain(nested) {
                match site.origin.plugin() {
                    // The host's own plugins come with Claude Code's.
                    Some(plugin) if plugin.installer().is_none() => continue,
                    Some(_) => {}
                    None => {
                        route.plugins.append(&mut site.apart);
                        site.rules.enters_clutter = true;
                    }
                }
                let position = positions
                    .entry(site)
                    .or_insert_with_key(|site| folders.add(scanner, site, settings));
                route.sites.push(*position);
            }
            folders.diagnostics.append(&mut findings.diagnostics);
            folders.routes.push(route);
        }
        folders
    }

    /// Walks `site` by itself, so that a file of an earlier site is no mere alias here.
    fn add(&mut self, scanner: &Scanner<'_>, site: &Site, settings: &Settings) -> usize {
        let mut findings = Findings::default();
        scanner.walk(vec![Located::Site(site.clone())], settings, &mut findings);
        if findings.stats != ScanStats::default() {
            scanner.remember(&findings.candidates, &findings.places);
        }
        let Findings { mut candidates, diagnostics, .. } = findings;

        let files = candidates.iter().filter(|candidate| candidate.record().was_read());
        let skill_dirs: HashSet<Box<str>> = files
            .filter_map(|file| Some(file.origin().path()?.parent()?.as_str().into()))
            .collect();
        // A deep folder or a broken link among a skill's resources is no news of any skill.
        let is_resource = |path: Option<&Utf8Path>| {
            let above = path.into_iter().flat_map(Utf8Path::ancestors).skip(1);
            above.take_while(|dir| *dir != site.dir).any(|dir| skill_dirs.contains(dir.as_str()))
        };
        self.diagnostics
            .extend(diagnostics.into_iter().filter(|problem| !is_resource(problem.path())));
        candidates.retain(|candidate| {
            let path = candidate.origin().path();
            path.and_then(Utf8Path::file_name).is_some_and(is_skill_file) || !is_resource(path)
        });
        self.walked.push(WalkedSite { site: site.clone(), candidates, skill_dirs });
        self.walked.len() - 1
    }
}

/// The roots that `harness` searches by itself, highest-ranked first.
fn plan(harness: Harness, layout: &Layout<'_>, extent: Extent) -> Vec<Root> {
    let row = Row::of(harness);
    let root =
        |path: String| Root::skills(&path).with_source(Source::foreign(&path)).with_nested_skills();
    let levels = if extent == Extent::Home { 0 } else { layout.levels.len() };
    let levels = if row.reads_parent_folders { levels } else { levels.min(1) };
    // A root that is relative is a repository's, and is not borrowed from a main checkout.
    let in_project =
        row.skills.project.iter().flat_map(|dir| (0..levels).map(|up| "../".repeat(up) + dir));
    let in_home =
        row.skills.user.iter().filter(|_| extent != Extent::Project).map(|dir| dir.to_string());
    let mut plan: Vec<Root> = if row.skill_precedence == chimera_model::Precedence::Home {
        in_home.chain(in_project).map(root).collect()
    } else {
        in_project.chain(in_home).map(root).collect()
    };
    if extent == Extent::Machine {
        plan.push(Root::plugins_of(harness, Kind::Skill).with_nested_skills());
    }
    plan
}
