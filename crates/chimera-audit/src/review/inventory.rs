//! All that third parties have put within reach, whatever is switched on.

use camino::Utf8Path;
use chimera_config::{Settings, all_sources};
use chimera_discovery::steps::{self, Findings, Layout, Located, Part, Scanner, Site};
use chimera_discovery::{Candidate, Discovery, Outcome, Root};
use chimera_fs::links;
use chimera_model::{Code, Diagnostic, Fingerprint, PLUGIN_ROOT, Review, Scope, skill_folder};
use foldhash::HashSet;

use super::definition::refused_folder;
use super::elsewhere::{self, ReviewedFile, Search};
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

/// A third party's file that is, or was meant as, a definition.
pub(super) struct Found {
    pub(super) candidate: Candidate,
    /// Its files, or why it cannot be approved.
    pub(super) fingerprint: Result<Fingerprint, Diagnostic>,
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

        let mut of_homes_files = Vec::new();
        if extent == Extent::ProjectAndHome {
            in_home.extend(steps::asked_for_by_repository(layout).into_iter().map(Located::Site));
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
            let accounted = inventory.add(&mut of_home, &mut gaps, scanner);
            of_homes_files =
                Search::new(layout, texts, &of_home, accounted).in_home(&of_home.consulted);
        }

        let repository = layout.own_top().map(|top| Repository::list(layout.fs, top));
        if let Some(Repository { top, tree, .. }) = &repository {
            let roots = scanner.standard_roots(&all);
            let survey = Survey::of_listed(top, tree, layout, discovery.file_system(), texts);
            gaps.extend(
                survey.diagnostics.into_iter().filter(is_gap).chain(tree.diagnostics.clone()),
            );
            let planned = project_sites(&in_project, layout);
            let shipped =
                survey.groups.into_values().flatten().map(|site| as_shipped(site, &roots, layout));
            in_project.extend(shipped.filter(|site| !planned.contains(site)).map(Located::Site));
        }
        let mut of_project = Findings::default();
        scanner.walk(in_project, &all, &mut of_project);
        let accounted = inventory.add(&mut of_project, &mut gaps, scanner);
        inventory.files =
            Search::new(layout, texts, &of_project, accounted).in_project(repository.as_ref());
        inventory.files.extend(of_homes_files);
        inventory.files.extend(elsewhere::of_gaps(&gaps, layout, texts));
        inventory.cut_short = gaps.into_iter().find(|gap| gap.code() == Code::ScanLimit);
        inventory
    }

    /// Takes the third parties' definitions from `findings`, and adds what was not read to `gaps`.
    ///
    /// It gives the files and folders that are then accounted for.
    fn add(
        &mut self,
        findings: &mut Findings,
        gaps: &mut Vec<Diagnostic>,
        scanner: &Scanner<'_>,
    ) -> HashSet<String> {
        let (layout, mut accounted, mut in_memory) =
            (scanner.layout(), HashSet::default(), HashSet::default());
        gaps.extend(findings.diagnostics.iter().filter(|problem| is_gap(problem)).cloned());
        for candidate in std::mem::take(&mut findings.candidates) {
            let origin = candidate.origin();
            let is_refused =
                matches!(candidate.outcome(), Outcome::Rejected(_) | Outcome::Skipped(_));
            let fingerprint = match (candidate.fingerprint(), origin.path()) {
                (Some(fingerprint), _) => Some(fingerprint.cloned().map_err(Clone::clone)),
                // Another harness may load what is refused here.
                (None, Some(path))
                    if is_refused && origin.is_third_party() && candidate.record().was_read() =>
                {
                    let path = refused_folder(&candidate).unwrap_or(path);
                    Some(steps::fingerprint(layout.fs, scanner.texts(), origin, path))
                }
                _ => None,
            };
            gaps.extend(candidate.diagnostics().iter().filter(|problem| is_gap(problem)).cloned());
            let Some(fingerprint) = fingerprint else {
                if let Outcome::Rejected(reason) = candidate.outcome()
                    && origin.is_third_party()
                {
                    gaps.push(reason.clone());
                }
                continue;
            };
            // What is in memory comes with both plans, and has no file to tell that by.
            let identity = || (candidate.kind(), candidate.name().clone(), origin.source().clone());
            if origin.path().is_some() || in_memory.insert(identity()) {
                let found = Found { candidate, fingerprint };
                found.note_covered(layout, &mut accounted);
                self.definitions.push(found);
            }
        }
        accounted.extend(gaps.iter().filter_map(|gap| Some(gap.path()?.to_string())));
        accounted
    }
}

impl Found {
    /// Adds the real files and folders that its approval covers to `covered`.
    fn note_covered(&self, layout: &Layout<'_>, covered: &mut HashSet<String>) {
        let origin = self.candidate.origin();
        let Some((path, real)) = origin.path().zip(origin.real_path()) else { return };
        match skill_folder(path).filter(|_| self.candidate.record().is_skill_folder()) {
            Some(dir) if path.as_str() == real.as_str() => drop(covered.insert(dir.to_string())),
            Some(dir) => covered.extend(links::resolve(layout.fs, dir, origin).map(Into::into)),
            None => drop(covered.insert(real.to_string())),
        }
        if let Some((plugin, Ok(fingerprint))) = origin.plugin().zip(Some(&self.fingerprint)) {
            let keys = fingerprint.own_files().map(|(key, _)| key);
            let keys = keys.chain(fingerprint.shared_folders().map(|(key, _)| key));
            let named = keys.filter_map(|key| key.strip_prefix(PLUGIN_ROOT));
            covered.extend(named.map(|below| plugin.dir().join(below).into_string()));
        }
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
