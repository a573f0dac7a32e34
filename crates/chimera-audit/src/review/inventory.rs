//! All that third parties have put within reach, whatever is switched on.

use camino::Utf8Path;
use chimera_config::{Settings, all_sources};
use chimera_discovery::steps::{self, Findings, Layout, Located, Part, Scanner, Site};
use chimera_discovery::{Candidate, Discovery, Root};
use chimera_fs::parallel;
use chimera_model::text::windows;
use chimera_model::{Code, Diagnostic, Harness, Review, Scope};
use foldhash::HashSet;

use super::elsewhere::{self, ReviewedFile, Search};
use super::found::Found;
use super::repository::Repository;
use crate::audit::{with_all_agents, with_review};
use crate::survey::Survey;

/// The problems of a scan that leave files unread.
const GAPS: [Code; 7] = [
    Code::ScanLimit,
    Code::PluginPathRefused,
    Code::EntryLimit,
    Code::DepthLimit,
    Code::Unreadable,
    Code::LinkRefused,
    Code::PluginNameClash,
];

/// How much a review takes in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Project,
    ProjectAndHome,
}

/// What there is to review.
#[derive(Default)]
pub(super) struct Inventory {
    pub(super) definitions: Vec<Found>,
    pub(super) files: Vec<ReviewedFile>,
    /// The error of a walk that ran out of its budget, so that definitions are missing here.
    pub(super) cut_short: Option<Diagnostic>,
}

impl Inventory {
    /// Reads and hashes all that a scan would find with every source on, and all that the project
    /// ships besides, such as a marketplace's plugins.
    ///
    /// The home and the project are walked apart, so the project's part is the same in any `extent`.
    pub(super) fn of(
        discovery: &Discovery,
        scanner: &Scanner<'_>,
        settings: &Settings,
        extent: Extent,
    ) -> Inventory {
        let (layout, texts) = (scanner.layout(), scanner.texts());
        let all =
            with_all_agents(&with_review(settings, Review::Required)).overriding(all_sources());

        // The first way to a file labels it, so one keeps the source that the owner's settings give.
        let (mut of_home, mut located) = (Findings::default(), Vec::new());
        for settings in [settings, &all] {
            let plan = scanner.plan(settings);
            located.extend(Located::all(&plan, &Part::ALL, layout, settings, &mut of_home));
        }
        let (mut in_project, mut in_home): (Vec<_>, Vec<_>) =
            located.into_iter().partition(|located| is_projects(located, layout));
        let mut inventory = Inventory::default();
        let mut gaps = Vec::from_iter(layout.problem.clone());
        let in_top =
            |gap: &&Diagnostic| gap.path().is_some_and(|path| path.starts_with(&layout.top));
        gaps.extend(of_home.diagnostics.iter().filter(|gap| is_gap(gap)).filter(in_top).cloned());

        if extent == Extent::ProjectAndHome {
            in_home.extend(steps::asked_for_by_repository(layout).into_iter().map(Located::Site));
            let converted =
                Harness::ALL.iter().flat_map(|&by| steps::converted_commands(by, layout));
            in_home.extend(converted.map(Located::Site));
            for located in &mut in_home {
                // What the owner links to in the project is read there, and need not be read twice.
                if let Located::Site(site) = located
                    && !site.origin.is_third_party()
                {
                    site.yields = layout.own_top().map(Into::into);
                }
            }
            scanner.walk(in_home, &all, &mut of_home);
            gaps.extend(settings.diagnostics().iter().filter(|gap| is_gap(gap)).cloned());
            let mut search = inventory.add(&mut of_home, scanner, settings, &mut gaps);
            search.in_home(&of_home.consulted);
            inventory.files = search.finish();
        }

        let repository = layout.own_top().map(|top| Repository::list(layout.fs, top));
        if let Some(Repository { top, tree, .. }) = &repository {
            let roots = scanner.standard_roots(&all);
            let survey = Survey::of_listed(top, tree, layout, discovery.file_system(), texts);
            gaps.extend(survey.diagnostics.into_iter().filter(is_gap));
            gaps.extend_from_slice(&tree.diagnostics);
            let planned = project_sites(&in_project, layout);
            let shipped =
                survey.groups.into_values().flatten().map(|site| as_shipped(site, &roots, layout));
            in_project.extend(shipped.filter(|site| !planned.contains(site)).map(Located::Site));
        }
        let mut of_project = Findings::default();
        scanner.walk(in_project, &all, &mut of_project);
        let mut search = inventory.add(&mut of_project, scanner, settings, &mut gaps);
        search.in_project(repository.as_ref());
        inventory.files.extend(search.finish());
        inventory.files.extend(elsewhere::of_gaps(&gaps, layout, texts));
        inventory.cut_short = gaps.into_iter().find(|gap| gap.code() == Code::ScanLimit);
        inventory
    }

    /// Takes the third parties' definitions from `findings`, and adds what was not read to `gaps`.
    ///
    /// It gives a search for the other files, which knows what these account for and what they run.
    fn add<'s>(
        &mut self,
        findings: &mut Findings,
        scanner: &'s Scanner<'_>,
        settings: &Settings,
        gaps: &mut Vec<Diagnostic>,
    ) -> Search<'s> {
        let (layout, candidates) = (scanner.layout(), std::mem::take(&mut findings.candidates));
        let problems =
            findings.diagnostics.iter().chain(candidates.iter().flat_map(Candidate::diagnostics));
        gaps.extend(problems.filter(|problem| is_gap(problem)).cloned());
        let mut definitions = Found::among(candidates, scanner, settings, gaps);

        let covered =
            parallel::map(&definitions, |found| found.covered(layout)).into_iter().flatten();
        let unread = gaps.iter().filter_map(|gap| Some(windows::plain(gap.path()?).into_string()));
        let mut search =
            Search::new(layout, scanner.texts(), findings, covered.chain(unread).collect());
        for found in &mut definitions {
            found.named = search.run_by(found.candidate.origin(), &found.asks);
        }
        self.definitions.append(&mut definitions);
        search
    }
}

/// Whether `located` is a folder of the project's, or a third party's that lies in the project.
fn is_projects(located: &Located, layout: &Layout<'_>) -> bool {
    let Located::Site(Site { origin, dir, .. }) = located else { return false };
    let is_inside = layout.own_top().is_some_and(|top| dir.starts_with(top));
    origin.scope() == Scope::Project || is_inside && origin.is_third_party()
}

/// The project's sites among `located`, each as [`as_shipped`] would give it.
fn project_sites(located: &[Located], layout: &Layout<'_>) -> HashSet<Site> {
    let mut sites = HashSet::default();
    for located in located {
        if let Located::Site(site) = located
            && site.origin.scope() == Scope::Project
        {
            let origin = layout.origin(Scope::Project, site.origin.source().clone(), &site.dir);
            sites.insert(Site { origin, ..site.clone() });
        }
    }
    sites
}

fn is_gap(diagnostic: &Diagnostic) -> bool {
    GAPS.contains(&diagnostic.code())
}

/// Gives `site` the label that a scan from its own folder would, so that an approval holds there.
fn as_shipped(site: Site, roots: &[Root], layout: &Layout<'_>) -> Site {
    if site.origin.plugin().is_some() {
        return site;
    }
    let is_its = |dir: &Utf8Path| dir.is_relative() && site.dir.ends_with(dir);
    let source = match roots.iter().find(|root| root.dir().is_some_and(is_its)) {
        Some(root) => root.source().cloned().unwrap_or_else(|| layout.host.source()),
        None => elsewhere::label(&site.dir, layout),
    };
    Site { origin: layout.origin(Scope::Project, source, &site.dir), ..site }
}
