//! The folders that each harness reads, and all that lies in them.

use std::collections::{BTreeSet, HashMap};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::Settings;
use chimera_discovery::steps::{
    Findings, IdlePlugin, Layout, Located, Part, Scanner, Site, Switches, converted_commands,
};
use chimera_discovery::{Candidate, ScanStats};
use chimera_model::{Diagnostic, Harness, Kind, Review, is_skill_file};
use foldhash::HashSet;

use super::nested;
use super::plan::{self, Extent};
use super::way::Way;
use crate::audit::{with_all_agents, with_review};
use crate::check::manifests::loading::refusal;

/// A site with every file in it that some harness might take for a skill or an agent.
pub(super) struct WalkedSite {
    pub(super) site: Site,
    pub(super) candidates: Vec<Candidate>,
    /// The folders that hold a skill.
    skill_dirs: HashSet<Box<str>>,
}

impl WalkedSite {
    pub(super) fn ways(&self) -> impl Iterator<Item = Way<'_>> {
        let (dir, dialect) = (&*self.site.dir, self.site.format.dialect());
        self.candidates.iter().map(move |candidate| Way { candidate, dir, dialect })
    }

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
    /// By their folders, the plugins that it has on, each with any reason that it refuses it.
    pub(super) refusals: HashMap<Utf8PathBuf, Option<Diagnostic>>,
    /// Its settings are read only for the whole machine, and only if it has any file.
    pub(super) switches: Switches,
}

/// The folders of one kind that some harnesses have. Each is walked once, however many of them read it.
pub(super) struct Folders {
    pub(super) kind: Kind,
    pub(super) routes: Vec<Route>,
    pub(super) walked: Vec<WalkedSite>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Folders {
    /// Walks the folders of `kind`. Those of the other `planned` kinds are only searched for plugins.
    pub(super) fn walk(
        scanner: &Scanner<'_>,
        harnesses: &[Harness],
        kind: Kind,
        planned: &[Kind],
        layout: &Layout<'_>,
        settings: &Settings,
        extent: Extent,
    ) -> Folders {
        let settings = &with_all_agents(&with_review(settings, Review::Off));
        let diagnostics = layout.problem.iter().cloned().collect();
        let mut folders = Folders { kind, routes: Vec::new(), walked: Vec::new(), diagnostics };
        let part = if kind == Kind::Skill { Part::Skills } else { Part::Agents };
        let mut positions = HashMap::new();
        for &harness in harnesses {
            let roots = |&kind| plan::roots(harness, kind, layout, extent);
            let (plan, mut findings) =
                (Vec::from_iter(planned.iter().flat_map(roots)), Findings::default());
            let located = Located::all(&plan, &[part], layout, settings, &mut findings);
            let (sites, plugins, refusals, switches) = Default::default();
            let mut route =
                Route { harness, sites, plugins, idle: findings.idle_plugins, refusals, switches };
            let nested = nested::sites(harness, kind, layout);
            let converted = (extent == Extent::Machine && kind == Kind::Skill)
                .then(|| converted_commands(harness, layout));
            let sites = located.into_iter().filter_map(|located| match located {
                Located::Site(site) => Some(site),
                Located::Settled(..) => None,
            });
            for mut site in sites.chain(converted.unwrap_or_default()).chain(nested) {
                match site.origin.plugin() {
                    // The host's own plugins come with Claude Code's.
                    Some(plugin) if plugin.installer().is_none() => continue,
                    Some(plugin) => {
                        let judge = || refusal(harness, layout.fs, &site.origin);
                        route.refusals.entry(plugin.dir().to_owned()).or_insert_with(judge);
                    }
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
            let has_files = |&site: &usize| !folders.walked[site].candidates.is_empty();
            if extent == Extent::Machine && route.sites.iter().any(has_files) {
                route.switches =
                    Switches::read(harness, layout, &mut folders.diagnostics, &mut Vec::new());
            }
            folders.routes.push(route);
        }
        folders
    }

    /// Each way to a file in them.
    pub(super) fn ways(&self) -> impl Iterator<Item = Way<'_>> {
        self.walked.iter().flat_map(WalkedSite::ways)
    }

    /// Walks `site` by itself, so that a file of an earlier site is no mere alias here.
    fn add(&mut self, scanner: &Scanner<'_>, site: &Site, settings: &Settings) -> usize {
        let mut findings = Findings::default();
        scanner.walk(vec![Located::Site(site.clone())], settings, &mut findings);
        if findings.stats != ScanStats::default() {
            scanner.remember(&findings.candidates, &findings.places);
        }
        let Findings { mut candidates, diagnostics, .. } = findings;

        let files =
            candidates.iter().filter(|file| file.kind() == Kind::Skill && file.record().was_read());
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
