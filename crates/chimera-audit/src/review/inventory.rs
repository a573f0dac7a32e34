//! All that third parties have put within reach, whatever is switched on.

use std::collections::HashSet;

use camino::Utf8Path;
use chimera_config::{Settings, all_sources};
use chimera_discovery::steps::{Findings, Layout, Located, Part, Scanner, Site};
use chimera_discovery::{Candidate, Discovery, Outcome, Root};
use chimera_model::{Ask, AskKind, Code, Diagnostic, Review, Scope, Source};

use super::elsewhere::{self, Elsewhere};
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

/// What there is to review.
pub(super) struct Inventory {
    /// Each third-party definition that parsed, with its fingerprint.
    pub(super) candidates: Vec<Candidate>,
    /// What other files ask of other harnesses, each with its plugin or file as a label.
    pub(super) elsewhere: Vec<(Source, Ask)>,
    /// The error of a walk that ran out of its budget, so that definitions are missing here.
    pub(super) cut_short: Option<Diagnostic>,
}

impl Inventory {
    /// Reads and hashes all that a scan would find with every source on, and all that the project
    /// ships besides, such as a marketplace's plugins.
    pub(super) fn of(
        discovery: &Discovery,
        scanner: &Scanner<'_>,
        settings: &Settings,
    ) -> Inventory {
        let layout = scanner.layout();
        let all =
            with_all_agents(&with_review(settings, Review::Required)).overriding(all_sources());

        // The first way to a file labels it, so one keeps the source that the owner's settings give.
        let (mut findings, mut located) = (Findings::default(), Vec::new());
        for settings in [settings, &all] {
            located.extend(Located::all(
                &scanner.plan(settings),
                &Part::ALL,
                layout,
                settings,
                &mut findings,
            ));
        }
        let mut gaps = Vec::new();
        let repository = layout.own_top().map(|top| Repository::list(layout.fs, top));
        if let Some(Repository { top, tree, .. }) = &repository {
            let roots = scanner.standard_roots(&all);
            let survey =
                Survey::of_listed(top, tree, layout, discovery.file_system(), scanner.texts());
            gaps.extend(survey.diagnostics.into_iter().filter(is_gap));

            // The owner's link to a file of the project does not take it out of the next clone.
            for located in &mut located {
                if let Located::Site(site) = located
                    && !site.origin.is_third_party()
                {
                    site.yields = Some(top.to_path_buf());
                }
            }
            let planned = project_sites(&located, layout);
            let shipped =
                survey.groups.into_values().flatten().map(|site| as_shipped(site, &roots, layout));
            located.extend(shipped.filter(|site| !planned.contains(site)).map(Located::Site));
        }
        scanner.walk(located, &all, &mut findings);

        let mut elsewhere = Elsewhere::search(layout, repository.as_ref(), &findings);
        let (mut candidates, mut in_memory) = (Vec::new(), HashSet::new());
        for candidate in findings.candidates {
            let origin = candidate.origin();
            if let Outcome::Rejected(reason) = candidate.outcome()
                && origin.is_third_party()
            {
                gaps.push(reason.clone());
            }
            gaps.extend(candidate.diagnostics().iter().filter(|problem| is_gap(problem)).cloned());
            // What is in memory comes with both plans, and has no file to tell that by.
            let is_repeat = origin.path().is_none()
                && !in_memory.insert((
                    candidate.kind(),
                    candidate.name().clone(),
                    origin.source().clone(),
                ));
            if candidate.fingerprint().is_some() && !is_repeat {
                candidates.push(candidate);
            }
        }
        let of_setup = settings.diagnostics().iter().chain(&layout.problem).cloned();
        gaps.extend(of_setup.chain(findings.diagnostics).filter(is_gap));

        let mut seen = HashSet::new();
        for gap in gaps.iter().filter(|gap| seen.insert(gap.path())) {
            let ask = Ask::new(AskKind::Unread, gap.problem(), gap.path());
            elsewhere.push((Source::foreign("unread"), ask));
        }
        let cut_short = gaps.into_iter().find(|gap| gap.code() == Code::ScanLimit);
        Inventory { candidates, elsewhere, cut_short }
    }
}

/// The project's sites among `located`, each as [`as_shipped`] would give it.
fn project_sites(located: &[Located], layout: &Layout<'_>) -> HashSet<Site> {
    let mut sites = HashSet::new();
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
