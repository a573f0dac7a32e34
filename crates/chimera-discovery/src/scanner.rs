//! The three steps of a scan, put together.

use std::cell::RefCell;
use std::sync::Arc;

use chimera_config::{ApprovedSet, Settings};
use chimera_model::{Diagnostic, Kind, Review, Scope, Source};

use crate::catalog::Catalog;
use crate::catalog::candidate::Candidate;
use crate::catalog::findings::Findings;
use crate::catalog::place::Place;
use crate::discovery::Discovery;
use crate::files::layout::Layout;
use crate::files::nested;
use crate::files::texts::Texts;
use crate::format::Part;
use crate::plan::locate::{Located, Locator};
use crate::plan::root::Root;
use crate::plan::{self, standard};
use crate::rank::{self, Ranker};
use crate::walk::Walker;
use crate::walk::records::Records;

impl Discovery {
    /// The roots that a scan would search, highest-ranked first. This looks for the repository root.
    pub fn roots(&self, settings: &Settings) -> Vec<Root> {
        Scanner::new(self).plan(settings)
    }

    /// Finds skills and agents. This blocks on the disk.
    pub fn scan(&self, settings: &Settings) -> Catalog {
        Scanner::for_loading(self).scan(&Part::ALL, settings)
    }

    /// Finds one kind of definition.
    ///
    /// It touches no folder of the other kind, unless an agent names skills or a plugin may lie
    /// among them.
    pub fn scan_only(&self, kind: Kind, settings: &Settings) -> Catalog {
        Scanner::for_loading(self).scan(Part::of(kind), settings)
    }

    /// Finds other harnesses' skills alone, so that no native skill shadows them.
    pub fn scan_foreign_skills(&self, settings: &Settings) -> Catalog {
        Scanner::new(self).scan_where(Part::of(Kind::Skill), settings, |root, part| {
            let is_foreign = root.source().is_some_and(Source::is_foreign);
            root.has(part) && (is_foreign || root.scope() == Some(Scope::Plugin))
        })
    }
}

/// What the owner has approved by now. The record is parsed again only if it has changed.
pub fn approvals(discovery: &Discovery) -> Result<Arc<ApprovedSet>, Diagnostic> {
    match ApprovedSet::path(&discovery.host, &discovery.environment) {
        Some(path) => discovery.approvals.read(&*discovery.fs, &path),
        None => Ok(Arc::default()),
    }
}

/// The same discovery, but its scans also have what waits in the nested folders that are not touched.
///
/// This lists the project's folders. The warning says that there were too many.
pub fn foreseeing(discovery: &Discovery, settings: &Settings) -> (Discovery, Option<Diagnostic>) {
    let layout = discovery.layout();
    let roots = standard::table(&layout, settings, &discovery.sources).concat();
    let markers = roots.iter().filter_map(|root| plan::nested::folder_of(root)?.iter().next());
    let (foreseen, warning) = nested::search(&layout, &markers.collect());
    let mut discovery = discovery.clone();
    discovery.foreseen = foreseen;
    (discovery, warning)
}

/// One look at a project, which may take several scans.
#[derive(Debug)]
pub struct Scanner<'a> {
    discovery: &'a Discovery,
    layout: Layout<'a>,
    records: RefCell<Records>,
    texts: Texts<'a>,
    /// An audit takes an exported file for what it holds, since a stamp can be forged.
    skips_exports: bool,
}

impl<'a> Scanner<'a> {
    /// Finds where the project of `discovery` ends. This blocks on the disk, as every step does.
    pub fn new(discovery: &'a Discovery) -> Scanner<'a> {
        let mut layout = discovery.layout();
        layout.touched = discovery.touched.as_ref().map(|touched| touched.locate(&layout));
        layout.nested = nested::folders(&layout, &discovery.foreseen);
        let mut texts = Texts::new(layout.fs);
        texts.record_dir = layout.environment.host_dir(layout.host);
        Scanner { discovery, texts, layout, records: RefCell::default(), skips_exports: false }
    }

    fn for_loading(discovery: &'a Discovery) -> Scanner<'a> {
        Scanner { skips_exports: true, ..Scanner::new(discovery) }
    }

    /// The project and the home.
    pub fn layout(&self) -> &Layout<'a> {
        &self.layout
    }

    /// The files that are kept whole for as long as this lives.
    pub fn texts(&self) -> &Texts<'a> {
        &self.texts
    }

    /// Keeps the files of `candidates`, which were found in `places`, so that no later walk opens them.
    pub fn remember(&self, candidates: &[Candidate], places: &[Place]) {
        self.records.borrow_mut().extend(candidates, places);
    }

    /// Takes all three steps for each of `parts`.
    pub fn scan(&self, parts: &[Part], settings: &Settings) -> Catalog {
        self.scan_where(parts, settings, Root::has)
    }

    /// Like [`scan`](Self::scan), in the roots that `keep` picks for each part.
    pub(crate) fn scan_where(
        &self,
        parts: &[Part],
        settings: &Settings,
        keep: fn(&Root, Part) -> bool,
    ) -> Catalog {
        tracing::debug!(project = ?self.discovery.project(), "scanning");
        let mut findings = Findings {
            diagnostics: settings
                .diagnostics()
                .iter()
                .chain(&self.layout.problem)
                .cloned()
                .collect(),
            consulted: settings
                .file()
                .into_iter()
                .chain(settings.env_file())
                .map(Into::into)
                .collect(),
            ..Findings::default()
        };
        let plan = self.plan(settings);
        let located =
            Locator::new(&self.layout, settings, &plan).locate_all(parts, keep, &mut findings);
        self.walk_roots(located, settings, &mut findings);
        let lacks_skills = parts.iter().all(|part| part.kind() != Kind::Skill)
            && rank::needs_skills(&findings.candidates);
        let skills = lacks_skills.then(|| self.scan(Part::of(Kind::Skill), settings));
        self.ranker(settings, &mut findings).rank(findings, skills.as_ref())
    }

    /// The roots that a scan would search, highest-ranked first.
    pub fn plan(&self, settings: &Settings) -> Vec<Root> {
        self.discovery
            .plan
            .roots(|| standard::roots(&self.layout, settings, &self.discovery.sources))
    }

    /// The standard roots, whatever the host's plan, with a project's still as they are written.
    pub fn standard_roots(&self, settings: &Settings) -> Vec<Root> {
        standard::table(&self.layout, settings, &self.discovery.sources).concat()
    }

    /// Adds what `located` hold to `findings`, in their order, with each file read once.
    pub fn walk(&self, located: Vec<Located>, settings: &Settings, findings: &mut Findings) {
        self.walk_roots(located.into_iter().enumerate().collect(), settings, findings);
    }

    /// Like [`walk`](Self::walk), where each comes with the index of its root.
    fn walk_roots(
        &self,
        located: Vec<(usize, Located)>,
        settings: &Settings,
        findings: &mut Findings,
    ) {
        let (roots, located): (Vec<usize>, Vec<Located>) = located.into_iter().unzip();
        let Discovery { fs, cache, .. } = self.discovery;
        let records = self.records.borrow();
        let walker = Walker::new(
            fs,
            cache,
            &records,
            &self.texts,
            settings.max_agent_files(),
            settings.review(),
            self.layout.environment.home(),
        );
        let mut walked: Vec<Findings> = located.iter().map(|_| Findings::default()).collect();
        let mut sites = Vec::new();
        for (rank, located) in located.into_iter().enumerate() {
            match located {
                Located::Site(site) => sites.push((rank, site)),
                Located::Settled(place, records) => walked[rank].add(place, records),
            }
        }
        // The owner's come first, so that a repository cannot spend their budget.
        sites.sort_by_key(|(_, site)| {
            let scope = site.origin.scope();
            let is_in_repository = scope == Scope::Project
                || self.layout.own_top().is_some_and(|top| site.dir.starts_with(top));
            (!scope.is_trusted(), is_in_repository)
        });
        for (rank, site) in sites {
            walked[rank] = walker.walk(&site, rank);
        }
        findings.candidates.reserve(walked.iter().map(|walked| walked.candidates.len()).sum());
        for (walked, root) in walked.into_iter().zip(roots) {
            findings.append(walked, root);
        }
        walker.finish(findings);
    }

    /// Ranks `findings` by themselves, without any harness's settings.
    pub fn rank_apart(&self, mut findings: Findings, settings: &Settings) -> Catalog {
        let ranker = self.ranker(settings, &mut findings);
        Ranker { heeds_switches: false, ..ranker }.rank(findings, None)
    }

    pub(crate) fn ranker<'s>(
        &'s self,
        settings: &'s Settings,
        findings: &mut Findings,
    ) -> Ranker<'s> {
        let Discovery { heeds_switches, client, .. } = *self.discovery;
        let approvals = (settings.review() == Review::Required).then(|| self.approvals(findings));
        let memory_anchor = self.discovery.memory_anchor.as_deref();
        let Scanner { ref layout, skips_exports, .. } = *self;
        Ranker { settings, layout, memory_anchor, heeds_switches, skips_exports, client, approvals }
    }

    /// A record that cannot be read approves nothing.
    fn approvals(&self, findings: &mut Findings) -> Arc<ApprovedSet> {
        findings.consulted.extend(ApprovedSet::path(self.layout.host, self.layout.environment));
        approvals(self.discovery).unwrap_or_else(|reason| {
            findings.diagnostics.push(reason);
            Arc::default()
        })
    }
}
