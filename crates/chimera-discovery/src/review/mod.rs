//! All that third parties have put within reach, whatever is switched on, and what it asks for.
//!
//! `keys` reads the keys that ask for something, wherever they stand. `definition` applies it to a
//! skill or agent, and `elsewhere` to the settings files of a repository or plugin.

mod codex_rules;
mod definition;
mod elsewhere;
mod keys;

use std::collections::HashSet;

use camino::Utf8Path;
use chimera_config::{Key, SettingValue, Settings, all_sources};
use chimera_model::{Ask, AskKind, Code, Diagnostic, Review, Scope, Source};

use self::elsewhere::Elsewhere;
use crate::catalog::Catalog;
use crate::catalog::candidate::{Candidate, Outcome};
use crate::discovery::Discovery;
use crate::files::layout::{Layout, is_relative};
use crate::plan::root::Root;
use crate::plan::standard;
use crate::site::Site;
use crate::survey::{Excluded, Survey};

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
#[derive(Clone, Debug)]
pub struct Inventory {
    candidates: Vec<Candidate>,
    elsewhere: Vec<(Source, Ask)>,
    cut_short: Option<Diagnostic>,
}

impl Inventory {
    /// The error of a scan that ran out of its budget, so that definitions are missing here.
    pub fn cut_short(&self) -> Option<&Diagnostic> {
        self.cut_short.as_ref()
    }

    /// Each third-party definition that parsed, with its [fingerprint](Candidate::fingerprint).
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// What files other than those ask of other harnesses, each with its plugin or file as a label.
    pub fn elsewhere(&self) -> &[(Source, Ask)] {
        &self.elsewhere
    }
}

impl Discovery {
    /// Finds what there is to review. This reads and hashes every such file, and blocks.
    ///
    /// That is all that a scan would find with every source on, and all that the project ships
    /// besides, such as a marketplace's plugins.
    pub fn inventory(&self, settings: &Settings) -> Inventory {
        let layout = self.layout();
        let own = settings.clone().overriding([(Key::Review, Review::Required.as_str().into())]);
        let all = own.clone().overriding(all_sources());
        let all = all.overriding([(Key::MaxAgentFiles, SettingValue::Number(u32::MAX.into()))]);
        let mut catalogs = vec![self.scan(&own), self.scan(&all)];
        let mut gaps = Vec::new();
        if let Some(top) = layout.own_top() {
            let roots = standard::table(&layout, &all, &self.sources).concat();
            let survey = Survey::of(top, None, &Excluded::nothing(), &layout, &self.fs);
            gaps.extend(survey.diagnostics.into_iter().filter(is_gap));
            for sites in survey.groups.into_values() {
                let sites = sites.into_iter().map(|site| as_shipped(site, &roots, &layout));
                catalogs.push(self.scan_sites(&Vec::from_iter(sites), &layout, &all));
            }
        }

        let mut elsewhere = Elsewhere::search(&layout, &catalogs);
        let (mut candidates, mut seen) = (Vec::new(), HashSet::new());
        for catalog in &catalogs {
            // A file keeps the source under which the owner's own settings reach it.
            let unseen = third_parties(catalog).filter(|it| !seen.contains(&identity(it)));
            for candidate in unseen {
                match candidate.outcome() {
                    Outcome::Rejected(reason) => gaps.push(reason.clone()),
                    _ if candidate.fingerprint().is_some() => candidates.push(candidate.clone()),
                    _ => {}
                }
            }
            let is_read = |it: &&Candidate| !matches!(it.outcome(), Outcome::Skipped(_));
            seen.extend(third_parties(catalog).filter(is_read).map(identity));
            gaps.extend(catalog.diagnostics().iter().filter(|it| is_gap(it)).cloned());
        }
        let mut seen = HashSet::new();
        for gap in gaps.iter().filter(|gap| seen.insert(gap.path())) {
            let ask = Ask::new(AskKind::Unread, gap.problem(), gap.path());
            elsewhere.push((Source::foreign("unread"), ask));
        }
        let cut_short = gaps.into_iter().find(|gap| gap.code() == Code::ScanLimit);
        Inventory { candidates, elsewhere, cut_short }
    }

    /// What the header and files of one of an [`Inventory`]'s candidates ask for. This blocks.
    ///
    /// Shell snippets and the tier of a model are for the layers that know them.
    pub fn asks(&self, candidate: &Candidate) -> Vec<Ask> {
        definition::asks(&*self.fs, candidate)
    }
}

fn is_gap(diagnostic: &Diagnostic) -> bool {
    GAPS.contains(&diagnostic.code())
}

fn third_parties(catalog: &Catalog) -> impl Iterator<Item = &Candidate> {
    catalog.candidates().iter().filter(|it| it.origin().is_third_party())
}

/// Its real file, or else its name.
fn identity(candidate: &Candidate) -> &str {
    candidate.origin().real_path().map_or(candidate.name().as_str(), Utf8Path::as_str)
}

/// Gives `site` the label that a scan from its own folder would, so that an approval holds there.
fn as_shipped(site: Site, roots: &[Root], layout: &Layout<'_>) -> Site {
    if site.origin.plugin().is_some() {
        return site;
    }
    let is_its = |dir: &Utf8Path| is_relative(dir) && site.dir.ends_with(dir);
    let source = match roots.iter().find(|root| root.dir().is_some_and(is_its)) {
        Some(root) => root.source().cloned().unwrap_or_else(|| layout.host.source()),
        None => elsewhere::label(&site.dir, layout),
    };
    Site { origin: layout.origin(Scope::Project, source, &site.dir), ..site }
}
